package retail

import "github.com/maplewire/maplewire/maple/wire"

// SpellDamage logs the damage of a spell.
type SpellDamage struct {
	wire.FromServer
	Target, Caster, Cast GUID
	Spell                uint32
	// Overkill is -1 if the target lives.
	Damage, OriginalDamage, Overkill int32
	Absorbed, Resisted, Blocked      int32
	// School is a bit mask.
	School uint8
	// HitFlags has bit 0x02 for a critical hit.
	HitFlags uint32
	Periodic bool

	visual     spellVisual
	supporters []supporter
	viewers    []textViewer
	debug      *[10]float32
	log        *advancedLog
	tuning     *contentTuning
}

func (p *SpellDamage) layout(c codec) {
	c.guid("target", &p.Target)
	c.guid("caster", &p.Caster)
	c.guid("cast", &p.Cast)
	c.u32("spell", &p.Spell)
	p.visual.layout(c)
	c.i32("damage", &p.Damage)
	c.i32("original_damage", &p.OriginalDamage)
	c.i32("overkill", &p.Overkill)
	c.u8("school", &p.School)
	c.i32("absorbed", &p.Absorbed)
	c.i32("resisted", &p.Resisted)
	c.i32("blocked", &p.Blocked)
	if c.patch == Patch5 {
		c.u32("hit_flags", &p.HitFlags)
	}
	viewers := c.Count(wire.U32, "viewer_count", len(p.viewers))
	counted(c, "supporter_count", "supporters", &p.supporters, (*supporter).layout)
	c.BitFields(func() {
		c.Bit("periodic", &p.Periodic)
		if c.patch == Patch0 {
			wire.BitField(c.Codec, 7, "hit_flags", &p.HitFlags)
		}
		announce(c, "has_debug", &p.debug)
		announce(c, "has_log", &p.log)
		announce(c, "has_tuning", &p.tuning)
	})
	repeat(c, "viewers", viewers, &p.viewers, (*textViewer).layout)
	announced(c, "log", p.log, (*advancedLog).layout)
	if p.debug != nil {
		wire.Array(c.Codec, "debug", p.debug[:], func(v *float32, c *wire.Codec) { c.F32("", v) })
	}
	announced(c, "tuning", p.tuning, (*contentTuning).layout)
}

// SpellHeal logs the healing of a spell.
type SpellHeal struct {
	wire.FromServer
	Target, Caster                             GUID
	Spell                                      uint32
	Amount, OriginalAmount, Overheal, Absorbed uint32
	Critical                                   bool

	supporters   []supporter
	roll, needed *float32
	log          *advancedLog
	tuning       *contentTuning
}

func (p *SpellHeal) layout(c codec) {
	c.guid("target", &p.Target)
	c.guid("caster", &p.Caster)
	c.u32("spell", &p.Spell)
	c.u32("amount", &p.Amount)
	c.u32("original_amount", &p.OriginalAmount)
	c.u32("overheal", &p.Overheal)
	c.u32("absorbed", &p.Absorbed)
	counted(c, "supporter_count", "supporters", &p.supporters, (*supporter).layout)
	c.BitFields(func() {
		c.Bit("critical", &p.Critical)
		announce(c, "has_roll", &p.roll)
		announce(c, "has_needed", &p.needed)
		announce(c, "has_log", &p.log)
		announce(c, "has_tuning", &p.tuning)
	})
	announced(c, "log", p.log, (*advancedLog).layout)
	c.announcedFloat("roll", p.roll)
	c.announcedFloat("needed", p.needed)
	announced(c, "tuning", p.tuning, (*contentTuning).layout)
}

// SpellInterrupt says that Caster has used Spell to stop Target's cast.
type SpellInterrupt struct {
	wire.FromServer
	Caster, Target          GUID
	InterruptedSpell, Spell uint32
}

func (p *SpellInterrupt) layout(c codec) {
	c.guid("caster", &p.Caster)
	c.guid("target", &p.Target)
	c.u32("interrupted_spell", &p.InterruptedSpell)
	c.u32("spell", &p.Spell)
}

// SpellDispel logs the auras that a spell took off its target.
type SpellDispel struct {
	wire.FromServer
	Target, Caster GUID
	DispelSpell    uint32
	Stolen, Broken bool
	Removed        []Dispelled
}

func (p *SpellDispel) layout(c codec) {
	c.BitFields(func() {
		c.Bit("stolen", &p.Stolen)
		c.Bit("broken", &p.Broken)
	})
	c.guid("target", &p.Target)
	c.guid("caster", &p.Caster)
	c.u32("dispel_spell", &p.DispelSpell)
	counted(c, "count", "removed", &p.Removed, (*Dispelled).layout)
}

// Dispelled is one aura of a [SpellDispel].
type Dispelled struct {
	Spell   uint32
	Harmful bool

	roll, needed *int32
}

func (p *Dispelled) layout(c codec) {
	c.u32("spell", &p.Spell)
	c.BitFields(func() {
		c.Bit("harmful", &p.Harmful)
		announce(c, "has_roll", &p.roll)
		announce(c, "has_needed", &p.needed)
	})
	announcedInt(c, wire.I32, "roll", p.roll)
	announcedInt(c, wire.I32, "needed", p.needed)
}

// AttackStart says that a unit has begun to attack in melee.
type AttackStart struct {
	wire.FromServer
	Attacker, Victim GUID
}

func (p *AttackStart) layout(c codec) {
	c.guid("attacker", &p.Attacker)
	c.guid("victim", &p.Victim)
}

// AttackStop says that a unit has stopped attacking.
type AttackStop struct {
	wire.FromServer
	Attacker, Victim GUID
	Dead             bool
}

func (p *AttackStop) layout(c codec) {
	c.guid("attacker", &p.Attacker)
	c.guid("victim", &p.Victim)
	c.flag("dead", &p.Dead)
}
