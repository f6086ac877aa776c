package wowfold

import (
	"fmt"
	"math"

	"github.com/maplewire/maplewire/maple"
	"github.com/maplewire/maplewire/maple/wow/internal/retail"
	"github.com/maplewire/maplewire/maple/wow/wowpacket"
)

// A retailUnit holds a unit's latest values, so that events can say what changed. It is not among
// the objects, because the packets that create and remove objects in 11.2 are not decoded.
type retailUnit struct {
	Object
	health uint64
	powers map[uint8]uint32
}

// retailUnit returns a unit's values. When there are too many units, it forgets them all and starts again.
func (f *folder) retailUnit(full retail.GUID) *retailUnit {
	guid := short(full)
	if unit := f.retail.units[guid]; unit != nil {
		return unit
	}
	if len(f.retail.units) == MaxObjects {
		f.warnOnce("too_many_objects",
			fmt.Sprintf("after %d units, their earlier auras, health and power are forgotten", MaxObjects))
		clear(f.retail.units)
	}
	unit := &retailUnit{Object: Object{GUID: guid}}
	put(&f.retail.units, guid, unit)
	return unit
}

func (f *folder) applyRetailUnit(p maple.Packet) bool {
	switch p := p.(type) {
	case *retail.AuraUpdate:
		f.updateRetailAuras(p)
	case *retail.SpellModifiers:
		for _, modifier := range p.Modifiers {
			for _, v := range modifier.Values {
				f.emit(spellModified(modifier.Operation, v, p.Percent))
			}
		}
	case *retail.HealthUpdate:
		f.setRetailHealth(f.retailUnit(p.GUID), uint64(max(p.Health, 0)))
	case *retail.PowerUpdate:
		unit := f.retailUnit(p.GUID)
		for _, power := range p.Powers {
			f.setRetailPower(unit, power.Type, unsigned(power.Value))
		}
	default:
		return false
	}
	return true
}

func (f *folder) updateRetailAuras(p *retail.AuraUpdate) {
	changes := &wowpacket.AuraUpdate{All: p.All}
	for _, slot := range p.Auras {
		if slot.Slot > math.MaxUint8 {
			f.warnOnce("too_many_auras", "auras in slots past 255 are left out")
			continue
		}
		changes.Auras = append(changes.Auras, auraOf(uint8(slot.Slot), slot.Aura))
	}
	f.changeAuras(&f.retailUnit(p.GUID).Object, changes)
}

// auraFlags gives the flag of the older versions for each flag of 11.2.
var auraFlags = [...]struct {
	retail uint16
	older  uint8
}{{0x01, wowpacket.AuraSelfCast}, {0x02, wowpacket.AuraHelpful}, {0x10, wowpacket.AuraHarmful}}

func auraOf(slot uint8, a *retail.Aura) wowpacket.Aura {
	if a == nil {
		return wowpacket.Aura{Slot: slot}
	}
	aura := wowpacket.Aura{Slot: slot, Spell: a.Spell, Stacks: a.Stacks}
	if a.Level <= math.MaxUint8 { // a higher one is an item's level
		aura.Level = uint8(a.Level)
	}
	for _, flag := range auraFlags {
		if a.Flags&flag.retail != 0 {
			aura.Flags |= flag.older
		}
	}
	if a.Caster != nil {
		aura.Caster = short(*a.Caster)
	}
	if a.DurationMS != nil && *a.DurationMS > 0 {
		aura.Flags |= wowpacket.AuraTimed
		aura.DurationMS = unsigned(*a.DurationMS)
	}
	if a.RemainingMS != nil {
		aura.RemainingMS = unsigned(*a.RemainingMS)
	}
	return aura
}

// spellModified turns a factor such as 1.1 into the percentage 10, as the older versions have it.
func spellModified(operation uint8, v retail.FamilyValue, percent bool) *SpellModified {
	event := &SpellModified{FamilyBit: v.FamilyBit, Operation: operation, Percent: percent}
	value := float64(v.Value)
	if math.IsNaN(value) || math.IsInf(value, 0) {
		return event
	}
	if percent {
		value = (value - 1) * 100
	}
	event.Value, event.Exact = int32(max(min(math.Round(value), math.MaxInt32), math.MinInt32)), v.Value
	return event
}

func (f *folder) setRetailHealth(unit *retailUnit, health uint64) {
	f.emit(&HealthChanged{
		Unit: unit.GUID, FullPrevious: unit.health, FullHealth: health,
		Previous: uint32(min(unit.health, math.MaxUint32)), Health: uint32(min(health, math.MaxUint32)),
	})
	unit.health = health
}

func (f *folder) setRetailPower(unit *retailUnit, kind uint8, value uint32) {
	if previous, known := unit.powers[kind]; !known || previous != value {
		put(&unit.powers, kind, value)
		f.emit(&PowerChanged{Unit: unit.GUID, PowerType: kind, Previous: previous, Power: value})
	}
}
