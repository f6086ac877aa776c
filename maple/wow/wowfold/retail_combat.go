package wowfold

import (
	"math"

	"github.com/maplewire/maplewire/maple"
	"github.com/maplewire/maplewire/maple/wow/internal/retail"
	"github.com/maplewire/maplewire/maple/wow/wowpacket"
)

func (*folder) retailCombatEvent(p maple.Packet) maple.Event {
	switch p := p.(type) {
	case *retail.SpellStart:
		return &CastStarted{
			Caster: short(p.Caster), Target: short(p.Targets.Target), Spell: p.Spell, CastTimeMS: p.TimeMS,
		}
	case *retail.SpellGo:
		return &CastCompleted{
			Caster: short(p.Caster), Target: short(p.Targets.Target), Spell: p.Spell,
			Hits: convert(p.Hits, short), Misses: missesOf(&p.Cast),
		}
	case *retail.SpellFailure:
		return &CastFailed{
			Caster: short(p.Caster), Spell: p.Spell,
			Reason: uint8(min(p.Reason, math.MaxUint8)), FullReason: p.Reason,
		}
	case *retail.SpellDamage:
		return &Damaged{
			Caster: short(p.Caster), Target: short(p.Target), Spell: p.Spell, Amount: unsigned(p.Damage),
			Overkill: unsigned(p.Overkill), Absorbed: unsigned(p.Absorbed), Resisted: p.Resisted,
			Blocked: unsigned(p.Blocked), Critical: p.HitFlags&criticalHit != 0, Periodic: p.Periodic,
		}
	case *retail.SpellHeal:
		return &Healed{
			Caster: short(p.Caster), Target: short(p.Target), Spell: p.Spell, Amount: p.Amount,
			Overheal: p.Overheal, Absorbed: p.Absorbed, Critical: p.Critical,
		}
	case *retail.SpellInterrupt:
		return &Interrupted{
			Caster: short(p.Caster), Target: short(p.Target), Spell: p.Spell, InterruptedSpell: p.InterruptedSpell,
		}
	case *retail.SpellDispel:
		auras := convert(p.Removed, func(aura retail.Dispelled) wowpacket.Dispelled {
			return wowpacket.Dispelled{Spell: aura.Spell, Cleansed: aura.Harmful}
		})
		return &Dispelled{Caster: short(p.Caster), Target: short(p.Target), Spell: p.DispelSpell, Auras: auras}
	case *retail.DispelFailed:
		return &DispelResisted{
			Caster: short(p.Caster), Target: short(p.Target), Spell: p.DispelSpell, Auras: p.Resisted,
		}
	case *retail.AttackStart:
		return &AttackStarted{Attacker: short(p.Attacker), Target: short(p.Victim)}
	case *retail.AttackStop:
		return &AttackStopped{Attacker: short(p.Attacker), Target: short(p.Victim), Dead: p.Dead}
	default:
		return nil
	}
}

func missesOf(cast *retail.Cast) (misses []wowpacket.Miss) {
	for i, target := range cast.Misses {
		miss := wowpacket.Miss{GUID: short(target)}
		if i < len(cast.MissReasons) {
			miss.Reason, miss.ReflectResult = cast.MissReasons[i].Reason, cast.MissReasons[i].ReflectResult
		}
		misses = append(misses, miss)
	}
	return misses
}

func (f *folder) applyRetailCooldown(p maple.Packet) bool {
	switch p := p.(type) {
	case *retail.SpellCooldown:
		caster := short(p.GUID)
		f.learnOwner(caster)
		waits := convert(p.Cooldowns, func(wait retail.Cooldown) wowpacket.Cooldown {
			return wowpacket.Cooldown{Spell: wait.Spell, DurationMS: wait.DurationMS}
		})
		f.emit(&CooldownsStarted{Caster: caster, Cooldowns: waits})
	case *retail.CooldownEvent:
		f.emit(&CooldownTriggered{Caster: f.playerOrPet(p.Pet), Spell: p.Spell, Pet: p.Pet})
	case *retail.ModifyCooldown:
		f.emit(&CooldownModified{Caster: f.playerOrPet(p.Pet), Spell: p.Spell, ChangeMS: p.ChangeMS, Pet: p.Pet})
	case *retail.ClearCooldown:
		f.emit(&CooldownCleared{Caster: f.playerOrPet(p.Pet), Spell: p.Spell, Pet: p.Pet})
	case *retail.ClearCooldowns:
		for _, spell := range p.Spells {
			f.emit(&CooldownCleared{Caster: f.playerOrPet(p.Pet), Spell: spell, Pet: p.Pet})
		}
	case *retail.ItemCooldown:
		f.emit(&ItemCooldownStarted{Item: short(p.Item), Spell: p.Spell, DurationMS: p.DurationMS})
	default:
		return false
	}
	return true
}

// learnOwner relies on the server sending only the cooldowns of the player and the pet.
func (f *folder) learnOwner(caster wowpacket.GUID) {
	if caster.IsPlayer() {
		f.PlayerGUID = caster
	} else {
		f.retail.pet = caster
	}
}

func (f *folder) playerOrPet(pet bool) wowpacket.GUID {
	if pet {
		return f.retail.pet
	}
	return f.PlayerGUID
}
