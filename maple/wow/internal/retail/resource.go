package retail

import "github.com/maplewire/maplewire/maple/wire"

// HealthUpdate sets a unit's health.
type HealthUpdate struct {
	wire.FromServer
	GUID   GUID
	Health int64
}

func (p *HealthUpdate) layout(c codec) {
	c.guid("guid", &p.GUID)
	wire.Int(c.Codec, wire.I64, "health", &p.Health)
}

// PowerUpdate sets some of a unit's powers.
type PowerUpdate struct {
	wire.FromServer
	GUID   GUID
	Powers []Power
}

// A Power is the value of mana or of another power.
type Power struct {
	Type  uint8
	Value int32
}

func (p *PowerUpdate) layout(c codec) {
	c.guid("guid", &p.GUID)
	counted(c, "count", "powers", &p.Powers, func(power *Power, c codec) {
		c.u8("power_type", &power.Type)
		c.i32("value", &power.Value)
	})
}
