package retail

import "github.com/maplewire/maplewire/maple/wire"

// AuraUpdate changes a unit's auras.
type AuraUpdate struct {
	wire.FromServer
	// All says that Auras replaces every aura of the unit.
	All   bool
	GUID  GUID
	Auras []AuraSlot
}

// An AuraSlot is the new content of a slot. A nil Aura empties it.
type AuraSlot struct {
	Slot uint16
	Aura *Aura
}

func (p *AuraUpdate) layout(c codec) {
	var count int
	c.BitFields(func() {
		c.Bit("all", &p.All)
		count = c.BitCount(9, "count", len(p.Auras))
	})
	repeat(c, "auras", count, &p.Auras, func(s *AuraSlot, c codec) {
		wire.Int(c.Codec, wire.U16, "slot", &s.Slot)
		c.BitFields(func() { announce(c, "present", &s.Aura) })
		if s.Aura != nil {
			s.Aura.layout(c)
		}
	})
	c.guid("guid", &p.GUID)
}

// An Aura is a lasting effect. A nil field is not on the wire.
type Aura struct {
	Cast  GUID
	Spell uint32
	// Flags has the bits 0x01 cast by the unit itself, 0x02 helpful and 0x10 harmful.
	Flags uint16
	// Level is that of the caster, or of the item that cast the spell.
	Level                   uint16
	Stacks                  uint8
	Caster                  *GUID
	Item                    *GUID // 11.2.5
	DurationMS, RemainingMS *int32
	// Points has the amount of each effect.
	Points []float32

	visual            spellVisual
	effects, tuningID uint32
	destination       Vec3
	rate              *float32
	estimates         []float32
	tuning            *contentTuning
}

func (p *Aura) layout(c codec) {
	c.guid("cast", &p.Cast)
	c.u32("spell", &p.Spell)
	p.visual.layout(c)
	wire.Int(c.Codec, wire.U16, "flags", &p.Flags)
	c.u32("effects", &p.effects)
	wire.Int(c.Codec, wire.U16, "level", &p.Level)
	c.u8("stacks", &p.Stacks)
	c.u32("tuning_id", &p.tuningID)
	c.vec3("destination", &p.destination)
	var points, estimates int
	c.BitFields(func() {
		announce(c, "has_caster", &p.Caster)
		if c.patch == Patch5 {
			announce(c, "has_item", &p.Item)
		}
		announce(c, "has_duration", &p.DurationMS)
		announce(c, "has_remaining", &p.RemainingMS)
		announce(c, "has_rate", &p.rate)
		points = c.BitCount(6, "point_count", len(p.Points))
		estimates = c.BitCount(6, "estimate_count", len(p.estimates))
		announce(c, "has_tuning", &p.tuning)
	})
	announced(c, "tuning", p.tuning, (*contentTuning).layout)
	c.announcedGUID("caster", p.Caster)
	if c.patch == Patch5 {
		c.announcedGUID("item", p.Item)
	}
	announcedInt(c, wire.I32, "duration_ms", p.DurationMS)
	announcedInt(c, wire.I32, "remaining_ms", p.RemainingMS)
	c.announcedFloat("rate", p.rate)
	repeat(c, "points", points, &p.Points, floatElement)
	repeat(c, "estimates", estimates, &p.estimates, floatElement)
}

// SpellModifiers changes properties of families of the player's spells.
type SpellModifiers struct {
	wire.FromServer
	// Percent selects the opcode whose values are factors, such as 1.1 for 10% more, and not amounts.
	Percent   bool
	Modifiers []SpellModifier
}

// A SpellModifier gives the values of one property.
type SpellModifier struct {
	Operation uint8
	Values    []FamilyValue
}

// A FamilyValue is a property's value for one family of spells.
type FamilyValue struct {
	FamilyBit uint8
	Value     float32
}

func (p *SpellModifiers) layout(c codec) {
	counted(c, "count", "modifiers", &p.Modifiers, func(m *SpellModifier, c codec) {
		c.u8("operation", &m.Operation)
		counted(c, "value_count", "values", &m.Values, func(v *FamilyValue, c codec) {
			c.F32("value", &v.Value)
			c.u8("family_bit", &v.FamilyBit)
		})
	})
}

// DispelFailed lists the auras that resisted a dispel.
type DispelFailed struct {
	wire.FromServer
	Caster, Target GUID
	DispelSpell    uint32
	Resisted       []uint32
}

func (p *DispelFailed) layout(c codec) {
	c.guid("caster", &p.Caster)
	c.guid("target", &p.Target)
	c.u32("dispel_spell", &p.DispelSpell)
	counted(c, "count", "resisted", &p.Resisted, wordElement)
}
