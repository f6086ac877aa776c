package packet

import (
	"bytes"

	"github.com/maplewire/maplewire/maple/wire"
)

// classicProgress is what protocol 300 sends after the skills. No role is confirmed.
type classicProgress struct {
	texts, extended []keyedText
	times           []keyedTime
	savedMaps       [16]uint32
	isCompact       bool
	compact         []byte
	secondVariant   bool
}

type keyedText struct {
	key   uint32
	value string
}

type keyedTime struct {
	key  uint32
	time FileTime
}

const (
	noMap       = 999999999 // in a list of saved maps
	compactSize = 7
)

func (ch *CharacterData) classicProgression(c *wire.Codec) {
	p := &ch.classicProgress
	c.Const(wire.U8, "reserved_1", 0)
	counted(c, wire.U16, "skill_count", "skills", &ch.Skills, func(s *Skill, c *wire.Codec) {
		wire.Int(c, wire.U32, "skill_id", &s.ID)
		wire.Int(c, wire.U32, "level", &s.Level)
	})
	c.Const(wire.U16, "reserved_2", 0)
	counted(c, wire.U16, "text_count", "texts", &p.texts, (*keyedText).classic)
	counted(c, wire.U16, "time_count", "times", &p.times, func(t *keyedTime, c *wire.Codec) {
		wire.Int(c, wire.U32, "key", &t.key)
		wire.Int(c, wire.I64, "time", &t.time)
	})
	c.Const(wire.I64, "reserved_3", 0)
	savedMaps(c, "saved_map_ids", "", p.savedMaps[:])

	rest := c.Unread()
	if c.When(&p.isCompact, len(rest) > compactSize && bytes.HasPrefix(rest[compactSize:], trailerBlock)) {
		opaque(c, "compact", compactSize, &p.compact)
		return
	}
	c.Const(wire.U8, "reserved_4", 0)
	c.Const(wire.U32, "constant", 1)
	variant := 1
	if p.secondVariant {
		variant = 2
	}
	wire.Enum(c, wire.U8, "variant", &variant, 1, 2)
	store(c, &p.secondVariant, variant == 2)
	counted(c, wire.U16, "extended_count", "extended", &p.extended, (*keyedText).classic)
	c.Const(wire.U16, "reserved_5", 0)
}

func (t *keyedText) classic(c *wire.Codec) {
	wire.Int(c, wire.U32, "key", &t.key)
	c.Text(wire.WStr0, "value", &t.value)
}

// savedMaps is a fixed list of map ids, which a literal leaves empty.
func savedMaps(c *wire.Codec, name, field string, maps []uint32) {
	wire.Array(c, name, maps, func(id *uint32, c *wire.Codec) { wire.Default(c, wire.U32, field, id, noMap) })
}
