package wowpacket

import "github.com/maplewire/maplewire/maple/wire"

// Some of the bits of [Movement.UpdateFlags].
const (
	UpdateSelf       = 0x01  // the object is the player's own character
	UpdateLiving     = 0x20  // all of MoveInfo and the speeds are there
	UpdateStationary = 0x40  // only Position and Orientation are
	UpdateRelative   = 0x100 // in 3.3.5a, those two and Transport are
)

// Movement is the part of a [Block] that places an object.
type Movement struct {
	UpdateFlags uint16
	MoveInfo
	// Speeds are in yards a second, and rates in radians a second.
	WalkSpeed, RunSpeed, RunBackSpeed, SwimSpeed, SwimBackSpeed, TurnRate float32

	FlySpeed, FlyBackSpeed float32 // from 2.4.3 on
	PitchRate              float32 // 3.3.5a
	Spline                 *Spline
	Victim                 GUID    // with flag 0x04
	PathProgress           uint32  // with flag 0x02
	VehicleID              uint32  // 3.3.5a, with flag 0x80
	VehicleOrientation     float32 // likewise
	Rotation               uint64  // 3.3.5a, with flag 0x200

	orientation2   float32
	extra1, extra2 uint32
}

// HasPosition reports whether Position and Orientation are set. Items have none.
func (p *Movement) HasPosition() bool {
	return p.UpdateFlags&(UpdateLiving|UpdateStationary|UpdateRelative) != 0
}

func (p *Movement) layout(c codec) {
	wire.Int(c.Codec, pick(c, wire.U8, wire.U8, wire.U16), "update_flags", &p.UpdateFlags)
	has := func(flag uint16) bool { return p.UpdateFlags&flag != 0 }
	switch {
	case has(UpdateLiving):
		p.living(c)
	case has(UpdateRelative):
		transport := part(c, &p.Transport)
		c.pguid("transport", &transport.GUID)
		c.vec3("position", &p.Position)
		c.vec3("offset", &transport.Offset)
		c.F32("orientation", &p.Orientation)
		c.F32("orientation2", &p.orientation2)
	case has(UpdateStationary):
		c.vec3("position", &p.Position)
		c.F32("orientation", &p.Orientation)
	}
	// Either extra can be half of the GUID.
	if has(0x08) {
		wire.Int(c.Private(), wire.U32, "extra1", &p.extra1)
	}
	if has(0x10) {
		wire.Int(c.Private(), wire.U32, "extra2", &p.extra2)
	}
	if has(0x04) {
		c.pguid("victim", &p.Victim)
	}
	if has(0x02) {
		c.u32("path_progress", &p.PathProgress)
	}
	if c.in(wrath) && has(0x80) {
		c.u32("vehicle_id", &p.VehicleID)
		c.F32("vehicle_orientation", &p.VehicleOrientation)
	}
	if has(0x200) {
		wire.Int(c.Codec, wire.U64, "rotation", &p.Rotation)
	}
}

func (p *Movement) living(c codec) {
	p.MoveInfo.layout(c)
	c.F32("walk_speed", &p.WalkSpeed)
	c.F32("run_speed", &p.RunSpeed)
	c.F32("run_back_speed", &p.RunBackSpeed)
	c.F32("swim_speed", &p.SwimSpeed)
	c.F32("swim_back_speed", &p.SwimBackSpeed)
	if c.in(tbc | wrath) {
		c.F32("fly_speed", &p.FlySpeed)
		c.F32("fly_back_speed", &p.FlyBackSpeed)
	}
	c.F32("turn_rate", &p.TurnRate)
	if c.in(wrath) {
		c.F32("pitch_rate", &p.PitchRate)
	}
	if p.Flags&pick[uint32](c, 0x00400000, 0x08000000, 0x08000000) != 0 {
		c.Group("spline", func() { part(c, &p.Spline).layout(c) })
	}
}
