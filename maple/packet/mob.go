package packet

import (
	"github.com/maplewire/maplewire/maple/category"
	"github.com/maplewire/maplewire/maple/wire"
)

func classicMobLayouts() []*wire.Layout {
	return []*wire.Layout{
		wire.Define(provesWorld(279, "mob_enter", category.Mob), (*MobEnter).classic),
		wire.Define(onField(280, "mob_leave", category.Mob, wire.Live), (*MobLeave).classic),
		wire.Define(provesWorld(281, "mob_control", category.Mob), (*MobControl).classic),
	}
}

func gmsMobLayouts() []*wire.Layout {
	return []*wire.Layout{
		wire.Define(provesWorld(0xEC, "spawn_mob", category.Mob), (*MobEnter).gms),
		wire.Define(onField(0xED, "remove_mob", category.Mob, wire.Live), (*MobLeave).gms),
		wire.Define(provesWorld(0xEE, "control_mob", category.Mob), (*MobControl).gms),
	}
}

// MobEnter is sent by the server for each mob that is on the map or spawns there.
type MobEnter struct {
	wire.FromServer
	Mob  MobID
	Body MobBody
}

func (p *MobEnter) classic(c *wire.Codec) {
	wire.Int(c.ID("mob"), wire.U32, "mob_id", &p.Mob)
	wire.Block(c, "mob", &p.Body, (*MobBody).classic)
}

func (p *MobEnter) gms(c *wire.Codec) {
	const uncontrolled = 5
	wire.Int(c.ID("mob"), wire.U32, "oid", &p.Mob)
	c.Group("mob", func() { p.Body.gms(c, uncontrolled) })
}

// MobControl is sent by the server to make this client move a mob, with [MobMove], or
// to release it. A release may name a mob that the client does not know.
type MobControl struct {
	wire.FromServer
	// Level 0 releases the mob and has no Body. 1 gives control, and 2 also sets the
	// mob on the player.
	Level int
	Mob   MobID
	Body  MobBody
}

func (p *MobControl) classic(c *wire.Codec) {
	wire.Enum(c, wire.U8, "level", &p.Level, 0, 1, 2)
	wire.Int(c.ID("mob"), wire.U32, "mob_id", &p.Mob)
	if p.Level != 0 {
		wire.Block(c, "mob", &p.Body, (*MobBody).classic)
	}
}

func (p *MobControl) gms(c *wire.Codec) {
	const controlled = 1
	wire.Selector(c, wire.U8, "mode", &p.Level, 0, 1, 2)
	wire.Int(c.ID("mob"), wire.U32, "oid", &p.Mob)
	if p.Level != 0 {
		c.Group("mob", func() { p.Body.gms(c, controlled) })
	}
}

// MobExit says how a mob leaves. In v83, higher values are special animations.
type MobExit uint8

// The exits of both versions.
const (
	MobVanished MobExit = iota
	MobDied             // Cosmic also uses it to refresh a living mob
)

// MobLeave is sent by the server to take a mob off the map.
type MobLeave struct {
	wire.FromServer
	Mob    MobID
	Reason MobExit

	extra []byte
}

func (p *MobLeave) classic(c *wire.Codec) {
	wire.Int(c.ID("mob"), wire.U32, "mob_id", &p.Mob)
	wire.Enum(c, wire.U8, "reason", &p.Reason, MobVanished, MobDied)
}

func (p *MobLeave) gms(c *wire.Codec) {
	const namesPlayer = 4
	wire.Int(c.ID("mob"), wire.U32, "oid", &p.Mob)
	wire.Selector(c, wire.U8, "animation", &p.Reason, MobDied, namesPlayer)
	size := 0
	if p.Reason == namesPlayer {
		size = 4
	}
	usualRest(c, "extra", size, &p.extra)
}
