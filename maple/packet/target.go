package packet

import "github.com/maplewire/maplewire/maple/wire"

// Damage is the word for one hit: an amount, and a mark in the top bit.
type Damage uint32

// DamageMark is the top bit of a [Damage]. Cosmic sets it on a critical hit. In
// protocol 300 its meaning is not known.
const DamageMark Damage = 1 << 31

// Amount returns the HP that the hit takes.
func (d Damage) Amount() int { return int(d &^ DamageMark) }

// Marked reports whether the word has [DamageMark].
func (d Damage) Marked() bool { return d&DamageMark != 0 }

// A Target is a mob that an [Attack] or [AttackRelay] hits.
type Target struct {
	// Mob is 0 in a relay's placeholder.
	Mob MobID
	// Damage has a word for each hit. All the targets of a packet have as many, at
	// most 15, except under v83's Meso Explosion.
	Damage []Damage

	values             [4]uint8 // the first is the hit action
	position, previous Point
	delay              uint16
	crc                uint32
}

const (
	usualHitAction = 6
	mesoExplosion  = 4211006
	nibble         = 0x0F
)

// hitCount is the low half of a counts byte where no target shows it, XOR the usual 1.
type hitCount uint8

// shownHits returns the hits for each target, if the targets tell.
func shownHits(targets []Target, skill uint32) (n int, shown bool) {
	if skill == mesoExplosion {
		return 0, false
	}
	for i := range targets {
		if t := &targets[i]; t.Mob != 0 || len(t.Damage) > 0 {
			return len(t.Damage), true
		}
	}
	return 0, false
}

func (h hitCount) of(targets []Target, skill uint32) int {
	if n, shown := shownHits(targets, skill); shown {
		return n
	}
	return int(h ^ 1)
}

// keep stores a decoded count that the targets cannot give back.
func (h *hitCount) keep(c *wire.Codec, hits int, targets []Target, skill uint32) {
	if _, shown := shownHits(targets, skill); c.Decoding() && !shown {
		*h = hitCount(hits ^ 1)
	}
}

// attackCounts is the byte that holds the number of targets and of hits on each.
func attackCounts(c *wire.Codec, targets, hits int) (int, int) {
	counts := uint8(targets<<4 | hits)
	wire.Selector(c, wire.U8, "counts", &counts, 0x01, 0x11, 0x12)
	c.Check(targets <= nibble && hits <= nibble, "an attack has at most 15 targets, and 15 hits on each")
	return int(counts >> 4), int(counts & nibble)
}

func (t *Target) classicDamage(c *wire.Codec, hits int) {
	wire.List(c, "damage", hits, &t.Damage, func(d *Damage, c *wire.Codec) { wire.Int(c, wire.U32, "", d) })
}

func (t *Target) gmsDamage(c *wire.Codec, hits int, skill uint32) {
	if skill == mesoExplosion {
		hits = c.Count(wire.U8, "hit_count", len(t.Damage))
	}
	wire.List(c, "hits", hits, &t.Damage, func(d *Damage, c *wire.Codec) { wire.Int(c, wire.I32, "damage", d) })
}

// classicHit is what a client says about its target after the id.
func (t *Target) classicHit(c *wire.Codec, hits int) {
	values := t.values
	values[0] ^= usualHitAction
	wire.Ints(c, wire.U8, "target_values", values[:])
	if c.Decoding() {
		values[0] ^= usualHitAction
		t.values = values
	}
	t.position.pair(c, "position_1_x", "position_1_y")
	t.previous.pair(c, "position_2_x", "position_2_y")
	wire.Int(c, wire.U16, "target_value", &t.delay)
	t.classicDamage(c, hits)
	wire.Int(c, wire.U32, "reserved_2", &t.crc)
}

func (t *Target) gmsHit(c *wire.Codec, hits int, skill uint32) {
	wire.Int(c.ID("mob"), wire.U32, "oid", &t.Mob)
	wire.Default(c, wire.U8, "hit_action", &t.values[0], usualHitAction)
	wire.Int(c, wire.U8, "fore_action", &t.values[1])
	wire.Int(c, wire.U8, "frame", &t.values[2])
	wire.Int(c, wire.U8, "calc_damage_index", &t.values[3])
	t.position.pair(c, "x", "y")
	t.previous.pair(c, "previous_x", "previous_y")
	if skill != mesoExplosion {
		wire.Int(c, wire.U16, "delay_ms", &t.delay)
	}
	t.gmsDamage(c, hits, skill)
	wire.Int(c, wire.U32, "mob_crc", &t.crc)
}

func (t *Target) classicShown(c *wire.Codec, hits int) {
	wire.Int(c.ID("mob"), wire.U32, "mob_id", &t.Mob)
	wire.Default(c, wire.U8, "hit_action", &t.values[0], usualHitAction)
	t.classicDamage(c, hits)
}

func (t *Target) gmsShown(c *wire.Codec, hits int, skill uint32) {
	wire.Int(c.ID("mob"), wire.U32, "oid", &t.Mob)
	if t.Mob != 0 {
		wire.Int(c, wire.U8, "hit_action", &t.values[0])
		t.gmsDamage(c, hits, skill)
	}
}
