package retail

import "github.com/maplewire/maplewire/maple/wire"

// SpellCooldown starts cooldowns of a stated length, for the player or the pet.
type SpellCooldown struct {
	wire.FromServer
	GUID      GUID
	Flags     uint8
	Cooldowns []Cooldown
}

// A Cooldown is the wait before a spell can be cast again.
type Cooldown struct {
	Spell, DurationMS uint32
	// Rate is that of the cooldown's clock, and usually 1.
	Rate float32
}

func (p *SpellCooldown) layout(c codec) {
	c.guid("guid", &p.GUID)
	c.u8("flags", &p.Flags)
	counted(c, "count", "cooldowns", &p.Cooldowns, func(wait *Cooldown, c codec) {
		c.u32("spell", &wait.Spell)
		c.u32("duration_ms", &wait.DurationMS)
		c.F32("rate", &wait.Rate)
	})
}

// CooldownEvent starts the usual cooldown of a spell of the player or the pet.
type CooldownEvent struct {
	wire.FromServer
	Spell uint32
	Pet   bool
}

func (p *CooldownEvent) layout(c codec) {
	c.u32("spell", &p.Spell)
	c.flag("pet", &p.Pet)
}

// ModifyCooldown lengthens or shortens a cooldown of the player or the pet.
type ModifyCooldown struct {
	wire.FromServer
	Spell             uint32
	ChangeMS          int32
	Pet, SkipCategory bool
}

func (p *ModifyCooldown) layout(c codec) {
	c.u32("spell", &p.Spell)
	c.i32("change_ms", &p.ChangeMS)
	c.BitFields(func() {
		c.Bit("pet", &p.Pet)
		c.Bit("skip_category", &p.SkipCategory)
	})
}

// ClearCooldown makes a spell of the player or the pet ready.
type ClearCooldown struct {
	wire.FromServer
	Spell       uint32
	OnHold, Pet bool
}

func (p *ClearCooldown) layout(c codec) {
	c.u32("spell", &p.Spell)
	c.BitFields(func() {
		c.Bit("on_hold", &p.OnHold)
		c.Bit("pet", &p.Pet)
	})
}

// ClearCooldowns makes several spells of the player or the pet ready.
type ClearCooldowns struct {
	wire.FromServer
	Spells []uint32
	Pet    bool
}

func (p *ClearCooldowns) layout(c codec) {
	counted(c, "count", "spells", &p.Spells, wordElement)
	c.flag("pet", &p.Pet)
}

// ItemCooldown starts the cooldown of an item's spell.
type ItemCooldown struct {
	wire.FromServer
	Item              GUID
	Spell, DurationMS uint32
}

func (p *ItemCooldown) layout(c codec) {
	c.guid("item", &p.Item)
	c.u32("spell", &p.Spell)
	c.u32("duration_ms", &p.DurationMS)
}
