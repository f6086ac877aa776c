package wowfold

import (
	"github.com/maplewire/maplewire/maple/wow/wowpacket"
)

// AuraApplied says that a unit has gained an aura, or that one was refreshed. Before
// 3.3.5a only its slot and spell are known.
type AuraApplied struct {
	Target wowpacket.GUID `json:"target" redact:"guid"`
	Aura   wowpacket.Aura `json:"aura"`
}

// EventKind returns "aura_applied".
func (*AuraApplied) EventKind() string { return "aura_applied" }

// AuraRemoved says that a unit has lost an aura.
type AuraRemoved struct {
	Target wowpacket.GUID `json:"target" redact:"guid"`
	Slot   uint8          `json:"slot"`
	Spell  uint32         `json:"spell"` // zero if the slot's content was not known
}

// EventKind returns "aura_removed".
func (*AuraRemoved) EventKind() string { return "aura_removed" }

// AurasReplaced gives all of a unit's auras, from 3.3.5a on.
type AurasReplaced struct {
	Target wowpacket.GUID   `json:"target" redact:"guid"`
	Auras  []wowpacket.Aura `json:"auras"`
}

// EventKind returns "auras_replaced".
func (*AurasReplaced) EventKind() string { return "auras_replaced" }

// AuraTimed says how long one of the player's own auras lasts, before 3.3.5a.
type AuraTimed struct {
	Target      wowpacket.GUID `json:"target" redact:"guid"`
	Slot        uint8          `json:"slot"`
	Spell       uint32         `json:"spell"` // zero if the slot is filled only later
	RemainingMS uint32         `json:"remaining_ms"`
}

// EventKind returns "aura_timed".
func (*AuraTimed) EventKind() string { return "aura_timed" }

// SpellModified says that a property of a family of the player's spells has changed.
type SpellModified struct {
	FamilyBit uint8 `json:"family_bit"`
	Operation uint8 `json:"operation"`
	Value     int32 `json:"value"`
	Percent   bool  `json:"percent"`
	// Exact is the value as 11.2 sends it: an amount, or with Percent a factor such as 1.1.
	Exact float32 `json:"exact,omitzero"`
}

// EventKind returns "spell_modified".
func (*SpellModified) EventKind() string { return "spell_modified" }

// DispelResisted says that auras have withstood a dispel.
type DispelResisted struct {
	Caster wowpacket.GUID `json:"caster" redact:"guid"`
	Target wowpacket.GUID `json:"target" redact:"guid"`
	Spell  uint32         `json:"spell"` // from 2.4.3 on
	Auras  []uint32       `json:"auras"`
}

// EventKind returns "dispel_resisted".
func (*DispelResisted) EventKind() string { return "dispel_resisted" }
