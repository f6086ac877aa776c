package wowfold

import (
	"github.com/maplewire/maplewire/maple"
	"github.com/maplewire/maplewire/maple/wow/wowpacket"
)

// CastStarted says that a unit has begun to cast a spell.
type CastStarted struct {
	Caster     wowpacket.GUID `json:"caster" redact:"guid"`
	Target     wowpacket.GUID `json:"target" redact:"guid"`
	Spell      uint32         `json:"spell"`
	CastTimeMS uint32         `json:"cast_time_ms"`
}

// EventKind returns "cast_started".
func (*CastStarted) EventKind() string { return "cast_started" }

// CastCompleted says that a spell has been cast.
type CastCompleted struct {
	Caster wowpacket.GUID   `json:"caster" redact:"guid"`
	Target wowpacket.GUID   `json:"target" redact:"guid"`
	Spell  uint32           `json:"spell"`
	Hits   []wowpacket.GUID `json:"hits" redact:"guid"`
	Misses []wowpacket.Miss `json:"misses"`
}

// EventKind returns "cast_completed".
func (*CastCompleted) EventKind() string { return "cast_completed" }

// CastFailed says that a cast has failed or was interrupted.
type CastFailed struct {
	Caster wowpacket.GUID `json:"caster" redact:"guid"`
	Spell  uint32         `json:"spell"`
	Reason uint8          `json:"reason"`
	// FullReason is the reason in 11.2, where it can be above 255. Reason is then 255.
	FullReason uint16 `json:"full_reason,omitzero"`
}

// EventKind returns "cast_failed".
func (*CastFailed) EventKind() string { return "cast_failed" }

// Damaged says that a spell has done damage.
type Damaged struct {
	Caster   wowpacket.GUID `json:"caster" redact:"guid"`
	Target   wowpacket.GUID `json:"target" redact:"guid"`
	Spell    uint32         `json:"spell"`
	Amount   uint32         `json:"amount"`
	Overkill uint32         `json:"overkill"` // from 3.3.5a on
	Absorbed uint32         `json:"absorbed"`
	Resisted int32          `json:"resisted"`
	Blocked  uint32         `json:"blocked"`
	Critical bool           `json:"critical"`
	Periodic bool           `json:"periodic"`
}

// EventKind returns "damaged".
func (*Damaged) EventKind() string { return "damaged" }

// Healed says that a spell has restored health.
type Healed struct {
	Caster   wowpacket.GUID `json:"caster" redact:"guid"`
	Target   wowpacket.GUID `json:"target" redact:"guid"`
	Spell    uint32         `json:"spell"`
	Amount   uint32         `json:"amount"`
	Overheal uint32         `json:"overheal"` // from 3.3.5a on
	Absorbed uint32         `json:"absorbed"` // likewise
	Critical bool           `json:"critical"`
	Periodic bool           `json:"periodic"`
}

// EventKind returns "healed".
func (*Healed) EventKind() string { return "healed" }

// Energized says that a spell has given mana or another power.
type Energized struct {
	Caster    wowpacket.GUID `json:"caster" redact:"guid"`
	Target    wowpacket.GUID `json:"target" redact:"guid"`
	Spell     uint32         `json:"spell"`
	PowerType uint32         `json:"power_type"`
	Amount    uint32         `json:"amount"`
}

// EventKind returns "energized".
func (*Energized) EventKind() string { return "energized" }

// Dispelled says that a spell has taken auras off its target.
type Dispelled struct {
	Caster wowpacket.GUID        `json:"caster" redact:"guid"`
	Target wowpacket.GUID        `json:"target" redact:"guid"`
	Spell  uint32                `json:"spell"` // from 2.4.3 on
	Auras  []wowpacket.Dispelled `json:"auras"`
}

// EventKind returns "dispelled".
func (*Dispelled) EventKind() string { return "dispelled" }

// AttackStarted says that a unit has begun to attack in melee.
type AttackStarted struct {
	Attacker wowpacket.GUID `json:"attacker" redact:"guid"`
	Target   wowpacket.GUID `json:"target" redact:"guid"`
}

// EventKind returns "attack_started".
func (*AttackStarted) EventKind() string { return "attack_started" }

// AttackStopped says that a unit has stopped attacking.
type AttackStopped struct {
	Attacker wowpacket.GUID `json:"attacker" redact:"guid"`
	Target   wowpacket.GUID `json:"target" redact:"guid"`
	Dead     bool           `json:"dead"`
}

// EventKind returns "attack_stopped".
func (*AttackStopped) EventKind() string { return "attack_stopped" }

const criticalHit = 0x02

func combatEvent(p maple.Packet) maple.Event {
	switch p := p.(type) {
	case *wowpacket.SpellStart:
		return &CastStarted{Caster: p.Caster, Target: p.Targets.Target, Spell: p.Spell, CastTimeMS: p.CastTimeMS}
	case *wowpacket.SpellGo:
		return &CastCompleted{
			Caster: p.Caster, Target: p.Targets.Target, Spell: p.Spell, Hits: p.Hits, Misses: p.Misses,
		}
	case *wowpacket.SpellDamage:
		return &Damaged{
			Caster: p.Caster, Target: p.Target, Spell: p.Spell, Amount: p.Damage,
			Overkill: p.Overkill, Absorbed: p.Absorbed, Resisted: p.Resisted, Blocked: p.Blocked,
			Critical: p.HitFlags&criticalHit != 0, Periodic: p.Periodic,
		}
	case *wowpacket.SpellHeal:
		return &Healed{
			Caster: p.Caster, Target: p.Target, Spell: p.Spell, Amount: p.Amount,
			Overheal: p.Overheal, Absorbed: p.Absorbed, Critical: p.Critical,
		}
	case *wowpacket.SpellEnergize:
		return &Energized{Caster: p.Caster, Target: p.Target, Spell: p.Spell, PowerType: p.PowerType, Amount: p.Amount}
	case *wowpacket.SpellDispel:
		return &Dispelled{Caster: p.Caster, Target: p.Target, Spell: p.DispelSpell, Auras: p.Removed}
	case *wowpacket.AttackStart:
		return &AttackStarted{Attacker: p.Attacker, Target: p.Victim}
	case *wowpacket.AttackStop:
		return &AttackStopped{Attacker: p.Attacker, Target: p.Victim, Dead: p.Dead != 0}
	default:
		return nil
	}
}
