package packet

import (
	"github.com/maplewire/maplewire/maple/category"
	"github.com/maplewire/maplewire/maple/wire"
)

func classicRemoteLayouts() []*wire.Layout {
	return []*wire.Layout{
		wire.Define(onField(189, "player_enter", category.Social, wire.Live), (*PlayerEnter).classic),
		wire.Define(onField(190, "player_leave", category.Social, wire.Live), (*PlayerLeave).classic),
		wire.Define(onField(224, "player_mob_value", category.Combat, wire.Captured), (*PlayerMobValue).classic),
	}
}

func gmsRemoteLayouts() []*wire.Layout {
	return []*wire.Layout{
		wire.Define(onField(0xA1, "remove_player", category.Social, wire.Live), (*PlayerLeave).gms),
	}
}

// PlayerLeave is sent by the server when another player leaves the map.
type PlayerLeave struct {
	wire.FromServer
	Player CharacterID
}

func (p *PlayerLeave) classic(c *wire.Codec) {
	wire.Int(c.ID("player"), wire.U32, "player_id", &p.Player)
}

func (p *PlayerLeave) gms(c *wire.Codec) {
	wire.Int(c.ID("player"), wire.U32, "character_id", &p.Player)
}

// PlayerMobValue is sent by a protocol 300 server while another player and a mob of
// the template are both on the map. It carries a number that is not proven to be damage.
type PlayerMobValue struct {
	wire.FromServer
	Player   CharacterID
	Template uint32

	value uint32
	flag  bool
}

func (p *PlayerMobValue) classic(c *wire.Codec) {
	wire.Int(c.ID("player"), wire.U32, "player_id", &p.Player)
	c.Const(wire.U8, "marker", 0xFF)
	wire.Int(c, wire.U32, "value", &p.value)
	wire.Int(c, wire.U32, "mob_template_id", &p.Template)
	zeroOrOne(c, "flag", &p.flag)
	c.Const(wire.U16, "reserved", 0)
	c.Const(wire.U32, "value_again", int64(p.value))
}
