package retail

import "github.com/maplewire/maplewire/maple/wire"

// An advancedLog is a unit's stats. It is sent when the client has advanced combat logging on.
type advancedLog struct {
	health int64
	stats  [5]int32
	powers []powerSpent
}

type powerSpent struct {
	powerLeft
	cost int32
}

func (p *advancedLog) layout(c codec) {
	wire.Int(c.Codec, wire.I64, "health", &p.health)
	numbers(c, wire.I32, p.stats[:], "attack_power", "spell_power", "armor", "versatility", "avoidance")
	repeat(c, "powers", c.countInBits(9, "count", len(p.powers)), &p.powers, func(p *powerSpent, c codec) {
		p.layout(c)
		c.i32("cost", &p.cost)
	})
}

// A contentTuning says how an effect was scaled to the levels of its two sides.
type contentTuning struct {
	playerItemLevel, targetItemLevel, statRatio float32
	levelDelta                                  int16
	curves                                      [3]uint32
	target                                      [2]uint8
	scalingDelta                                int8
	tunings                                     [4]uint32
	kind                                        uint8
}

func (p *contentTuning) layout(c codec) {
	c.F32("player_item_level", &p.playerItemLevel)
	c.F32("target_item_level", &p.targetItemLevel)
	wire.Int(c.Codec, wire.I16, "level_delta", &p.levelDelta)
	numbers(c, wire.U32, p.curves[:], "health_curve", "unused", "stat_curve")
	numbers(c, wire.U8, p.target[:], "target_level", "expansion")
	wire.Int(c.Codec, wire.I8, "scaling_delta", &p.scalingDelta)
	numbers(c, wire.U32, p.tunings[:], "flags", "player_tuning", "target_tuning", "healing_tuning")
	c.F32("stat_ratio", &p.statRatio)
	c.BitFields(func() { wire.BitField(c.Codec, 4, "tuning_type", &p.kind) })
}

// A supporter is a unit whose aura made part of an effect.
type supporter struct {
	guid          GUID
	spell, amount int32
	share         float32
}

func (p *supporter) layout(c codec) {
	c.guid("guid", &p.guid)
	c.i32("spell", &p.spell)
	c.i32("amount", &p.amount)
	c.F32("share", &p.share)
}

// A textViewer is a player who sees the damage as floating text.
type textViewer struct {
	guid          GUID
	colour, scale *uint8
}

func (p *textViewer) layout(c codec) {
	c.guid("guid", &p.guid)
	c.BitFields(func() {
		announce(c, "has_colour", &p.colour)
		announce(c, "has_scale", &p.scale)
	})
	announcedInt(c, wire.U8, "colour", p.colour)
	announcedInt(c, wire.U8, "scale", p.scale)
}
