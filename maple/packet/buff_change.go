package packet

import (
	"slices"

	"github.com/maplewire/maplewire/maple/wire"
)

func gmsBuffLayouts() []*wire.Layout {
	return []*wire.Layout{
		wire.Define(named("give_buff", wire.Live), (*BuffsGiven).gms),
		wire.Define(named("remove_buff", wire.Live), (*BuffsRemoved).gms),
		wire.Define(named("give_player_buff", wire.Live), (*PlayerBuffsGiven).gms),
		wire.Define(named("remove_player_buff", wire.Live), (*PlayerBuffsRemoved).gms),
	}
}

// An OwnBuff is a temporary effect on the player's own character.
type OwnBuff struct {
	// Buff has a mob skill for a disease. The value of "riding" is the mount's item, and
	// "homing_beacon" does not give out its mob.
	Buff
	// Source is a skill, or the negated id of an item. It is 0 for a disease.
	Source int32
	// DurationMS is 0 for the kinds that last until they are removed. The dashes and
	// "speed_infusion" are sent in whole seconds.
	DurationMS int

	record buffRecord
}

// BuffsGiven is how a v83 server puts temporary effects on the player's own character.
// Each replaces the earlier effect of its kind.
type BuffsGiven struct {
	wire.FromServer
	// Buffs is in the order of the kinds.
	Buffs []OwnBuff

	defense defenseElements
	end     buffEnd

	hasRepeat bool
	repeat    int32
}

func (p *BuffsGiven) gms(c *wire.Codec) {
	var kinds []BuffKind
	for _, b := range p.Buffs {
		kinds = append(kinds, b.Kind)
	}
	buffKinds(c, &kinds)
	if c.Failed() {
		return
	}
	if c.Decoding() {
		for _, kind := range kinds {
			p.Buffs = append(p.Buffs, OwnBuff{Buff: Buff{Kind: kind}})
		}
	}
	plain, _ := slices.BinarySearch(kinds, BuffKind(firstRecordBit))
	wire.Array(c, "buffs", p.Buffs[:plain], (*OwnBuff).gms)

	// With Homing Beacon, Cosmic repeats half of the mob's id in place of the elements.
	hasMob := slices.Contains(kinds, buffHomingBeacon)
	p.defense.gms(c, hasMob)
	wire.Array(c, "records", p.Buffs[plain:], (*OwnBuff).gmsRecord)
	p.end.gms(c)
	if c.When(&p.hasRepeat, len(c.Unread()) == 4) {
		wire.Int(c, wire.I32, "first_value", &p.repeat) // only Cosmic sends it
	}
}

// diseaseKinds come from a mob's skill.
var diseaseKinds = []BuffKind{
	buffNamed("stun"), buffNamed("poison"), buffNamed("seal"), buffNamed("darkness"), buffNamed("weaken"),
	buffNamed("curse"), buffNamed("slow"), buffNamed("seduce"), buffNamed("confuse"),
}

func (b *OwnBuff) gms(c *wire.Codec) {
	c.Group(b.Kind.String(), func() {
		wire.Int(c, wire.I16, "value", &b.Value)
		if slices.Contains(diseaseKinds, b.Kind) {
			wire.Int(c, wire.U16, "mob_skill", &b.MobSkill)
			wire.Int(c, wire.U16, "mob_skill_level", &b.MobSkillLevel)
		} else {
			wire.Int(c, wire.I32, "source", &b.Source)
		}
		wire.Int(c, wire.I32, "duration_ms", &b.DurationMS)
	})
}

func (b *OwnBuff) gmsRecord(c *wire.Codec) {
	const msPerSecond = 1000
	r := b.record
	r.value, r.source, r.seconds = b.Value, b.Source, b.DurationMS/msPerSecond
	r.gms(c, b.Kind)
	if c.Decoding() {
		b.Value, b.Source, b.DurationMS = r.value, r.source, r.seconds*msPerSecond
		r.value, r.source, r.seconds = 0, 0, 0
		b.record = r
	}
}

// BuffsRemoved is how a v83 server ends temporary effects of the player's own character.
type BuffsRemoved struct {
	wire.FromServer
	// Kinds is in rising order.
	Kinds []BuffKind

	movement movementCount
}

func (p *BuffsRemoved) gms(c *wire.Codec) {
	buffKinds(c, &p.Kinds)
	p.movement.gms(c)
}

// PlayerBuffsGiven is how a v83 server shows another player's new temporary effects.
type PlayerBuffsGiven struct {
	wire.FromServer
	Player CharacterID
	Buffs  ForeignBuffs

	end     buffEnd
	padding int
}

func (p *PlayerBuffsGiven) gms(c *wire.Codec) {
	wire.Int(c.ID("player"), wire.U32, "character_id", &p.Player)
	c.Expect(p.Buffs.gms(c), unknownBuff)
	p.end.gms(c)

	// Cosmic writes two bytes for each kind, even for those of which the client reads fewer.
	rest, padded := c.Unread(), p.padding > 0
	if c.When(&padded, len(rest) > 0 && len(rest) <= len(zeroBytes) && allZero(rest)) {
		store(c, &p.padding, max(len(rest), 1)) // a sample has no bytes yet
		zeros(c, "padding", p.padding)
	}
}

// PlayerBuffsRemoved is how a v83 server ends temporary effects of another player.
type PlayerBuffsRemoved struct {
	wire.FromServer
	Player CharacterID
	// Kinds is in rising order.
	Kinds []BuffKind

	movement movementCount
}

func (p *PlayerBuffsRemoved) gms(c *wire.Codec) {
	wire.Int(c.ID("player"), wire.U32, "character_id", &p.Player)
	buffKinds(c, &p.Kinds)
	p.movement.gms(c)
}

const unknownBuff = "the mask has a bit that is no known buff"

// buffKinds is a mask of known kinds.
func buffKinds(c *wire.Codec, kinds *[]BuffKind) {
	c.Check(ascending(*kinds, func(k BuffKind) int { return int(k) }), "the kinds must be in rising order, each once")
	var mask, known bitMask
	for _, kind := range *kinds {
		mask.set(int(kind) % maskBits)
	}
	for bit := range buffNames {
		known.set(bit)
	}
	b := mask.bytes()
	c.WideMask("buff_mask", &b, known.bytes())
	if c.Decoding() && !c.Failed() {
		mask.setBytes(b)
		for bit := range maskBits {
			if mask.has(bit) {
				*kinds = append(*kinds, BuffKind(bit))
			}
		}
	}
	c.Label(func() string { return joinKinds(*kinds) })
	c.Expect(!mask.hasFrom(len(buffNames)), unknownBuff)
}

// A buffEnd closes a packet that gives buffs.
type buffEnd struct {
	delayMS  uint16
	movement movementCount
}

func (e *buffEnd) gms(c *wire.Codec) {
	wire.Int(c, wire.U16, "delay_ms", &e.delayMS)
	e.movement.gms(c)
}

// A movementCount numbers the changes to how a character moves. The client reads it only for some
// kinds, and servers differ in whether they send it for the others.
type movementCount struct {
	omitted bool
	count   uint8
}

func (m *movementCount) gms(c *wire.Codec) {
	if usualTail(c, &m.omitted, 1, false) {
		wire.Int(c, wire.U8, "movement_count", &m.count)
	}
}
