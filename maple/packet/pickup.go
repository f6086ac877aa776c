package packet

import "github.com/maplewire/maplewire/maple/wire"

// Pickup is sent by the client to take a drop, and again every 3 seconds in protocol
// 300 until it is answered. The server changes the inventory or the mesos, and then
// sends a [Notice] and a [DropRemove].
type Pickup struct {
	wire.FromClient
	// Extended picks protocol 300's "pickup" over "pickup_compact". V83 has one form.
	Extended bool
	// FieldKey repeats the key, or epoch, that the server gave the map.
	FieldKey int
	Tick     uint32
	Position Point
	Drop     DropID

	control, token uint32
	noToken        bool
	extra          []byte
}

// Exit returns the reason of the [DropRemove] that completes this request.
func (p *Pickup) Exit() DropExit {
	if p.Extended {
		return DropTakenByPet
	}
	return DropTaken
}

func (p *Pickup) classic(c *wire.Codec) {
	wire.Int(c, wire.U8, "field_epoch", &p.FieldKey)
	wire.Int(c, wire.U32, "client_tick", &p.Tick)
	p.Position.pair(c, "x", "y")
	wire.Int(c.ID("drop"), wire.U32, "drop_id", &p.Drop)
	wire.Int(c.Private(), wire.U32, "token", &p.token)
}

func (p *Pickup) classicExtended(c *wire.Codec) {
	store(c, &p.Extended, true)
	wire.Int(c, wire.U32, "control_value", &p.control)
	p.classic(c)
	if hasExtra := p.extra != nil; c.Optional(&hasExtra) {
		c.Bytes("extra", 12, &p.extra)
	}
}

func (p *Pickup) gms(c *wire.Codec) {
	wire.Int(c, wire.U8, "field_key", &p.FieldKey)
	wire.Int(c, wire.U32, "tick", &p.Tick)
	p.Position.pair(c, "x", "y")
	wire.Int(c.ID("drop"), wire.U32, "oid", &p.Drop)
	if usualTail(c, &p.noToken, 4, false) {
		wire.Int(c, wire.U32, "drop_crc", &p.token)
	}
}
