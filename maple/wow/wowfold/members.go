package wowfold

import (
	"fmt"
	"maps"
	"slices"

	"github.com/maplewire/maplewire/maple/wow/wowpacket"
)

// maxMembers is twice the size of a raid, which leaves room for an arena's other team.
const maxMembers = 80

// MemberStats is what the server has said of a group member, who may be out of view.
type MemberStats struct {
	// Status has the bits 0x01 online, 0x02 PvP, 0x04 dead, 0x08 ghost, 0x10 free-for-all,
	// 0x40 away and 0x80 busy.
	Status uint32 `json:"status"`
	Vitals
	Level uint16 `json:"level"`
	Zone  uint16 `json:"zone"`
	// X and Y are the position in whole yards.
	X int16 `json:"x"`
	Y int16 `json:"y"`

	Pet     wowpacket.GUID `json:"pet,omitzero" redact:"guid"`
	PetName string         `json:"pet_name,omitzero" redact:"length"`
	// PetVitals is zero for a member with no pet.
	PetVitals Vitals `json:"pet_vitals,omitzero"`
}

// Vitals is the health, power and auras of a group member or of a member's pet.
type Vitals struct {
	Health    uint32 `json:"health"`
	MaxHealth uint32 `json:"max_health"`
	// PowerType is 0 for mana, 1 rage, 2 focus and 3 energy.
	PowerType uint8  `json:"power_type"`
	Power     uint32 `json:"power"`
	MaxPower  uint32 `json:"max_power"`
	// Auras holds the spell of each aura, by slot.
	Auras map[uint8]uint32 `json:"auras,omitempty"`
}

// MemberStatsChanged gives all that is known of a group member, after an update.
type MemberStatsChanged struct {
	Member wowpacket.GUID `json:"member" redact:"guid"`
	// Full says that the update replaced the earlier values.
	Full  bool        `json:"full"`
	Stats MemberStats `json:"stats"`
}

// EventKind returns "member_stats_changed".
func (*MemberStatsChanged) EventKind() string { return "member_stats_changed" }

// InviteDeclined says that a player has refused to join the group.
type InviteDeclined struct {
	Name string `json:"name" redact:"length"`
}

// EventKind returns "invite_declined".
func (*InviteDeclined) EventKind() string { return "invite_declined" }

// changeMember runs change on a copy of a member's stats, or on empty stats if the update
// is full. Then it keeps and announces the result.
func (f *folder) changeMember(member wowpacket.GUID, full bool, change func(*MemberStats)) {
	stats, known := f.MemberStats[member]
	if full {
		stats = MemberStats{}
	}
	// Earlier events share the maps.
	stats.Auras, stats.PetVitals.Auras = maps.Clone(stats.Auras), maps.Clone(stats.PetVitals.Auras)
	change(&stats)
	f.emit(&MemberStatsChanged{Member: member, Full: full, Stats: stats})
	if !known && len(f.MemberStats) == maxMembers {
		f.warnOnce("too_many_members", fmt.Sprintf("members' stats past the limit of %d are left out", maxMembers))
		return
	}
	put(&f.MemberStats, member, stats)
}

// keepMembers forgets the stats of those who have left the group.
func (f *folder) keepMembers(group *Group) {
	maps.DeleteFunc(f.MemberStats, func(guid wowpacket.GUID, _ MemberStats) bool {
		return group == nil || !slices.ContainsFunc(group.Members, func(m wowpacket.Member) bool {
			return m.GUID == guid
		})
	})
}

func (s *MemberStats) apply(p *wowpacket.PartyMemberStats) {
	assign(&s.Status, p.Status)
	assign(&s.Level, p.Level)
	assign(&s.Zone, p.Zone)
	if p.Position != nil {
		s.X, s.Y = p.Position[0], p.Position[1]
	}
	s.applyUnit(&p.MemberUnit)
	if p.Pet != nil {
		s.setPet(*p.Pet)
	}
	if p.PetName != nil {
		s.PetName = clip(*p.PetName, maxNameBytes)
	}
	s.PetVitals.applyUnit(&p.PetUnit)
}

// setPet forgets the values of another pet.
func (s *MemberStats) setPet(pet wowpacket.GUID) {
	if pet != s.Pet {
		s.Pet, s.PetName, s.PetVitals = pet, "", Vitals{}
	}
}

func (v *Vitals) applyUnit(unit *wowpacket.MemberUnit) {
	assign(&v.Health, unit.Health)
	assign(&v.MaxHealth, unit.MaxHealth)
	assign(&v.PowerType, unit.PowerType)
	assign(&v.Power, unit.Power)
	assign(&v.MaxPower, unit.MaxPower)
	for _, aura := range slices.Concat(unit.Auras, unit.HarmfulAuras) {
		if aura.Spell == 0 {
			delete(v.Auras, aura.Slot)
		} else {
			put(&v.Auras, aura.Slot, aura.Spell)
		}
	}
}

// assign copies a value that the packet may leave out.
func assign[To, From ~uint8 | ~uint16 | ~uint32](to *To, from *From) {
	if from != nil {
		*to = To(*from)
	}
}
