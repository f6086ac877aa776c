package wowfold

import (
	"cmp"
	"math"
	"math/bits"

	"github.com/maplewire/maplewire/maple"
	"github.com/maplewire/maplewire/maple/wow/internal/retail"
	"github.com/maplewire/maplewire/maple/wow/wowpacket"
)

// A WorldMarker is a marker that a raid has put on the ground.
type WorldMarker struct {
	// Marker is 0 to 7, and gives its colour.
	Marker   uint8          `json:"marker"`
	Map      uint32         `json:"map"`
	Position wowpacket.Vec3 `json:"position"`
	// Transport is zero unless the marker is on one.
	Transport wowpacket.GUID `json:"transport,omitzero" redact:"guid"`
}

// WorldMarkersChanged gives all the markers that are now on the ground, in 11.2.
type WorldMarkersChanged struct {
	Markers []WorldMarker `json:"markers"`
}

// EventKind returns "world_markers_changed".
func (*WorldMarkersChanged) EventKind() string { return "world_markers_changed" }

func (f *folder) applyRetailGroup(p maple.Packet) bool {
	switch p := p.(type) {
	case *retail.ReadyCheck:
		f.emit(&ReadyCheckStarted{Initiator: short(p.Initiator), DurationMS: p.DurationMS})
	case *retail.ReadyCheckConfirm:
		f.emit(&ReadyCheckAnswered{Player: short(p.Player), Ready: p.Ready})
	case *retail.ReadyCheckFinished:
		f.emit(&ReadyCheckFinished{})
	case *retail.RaidTargetUpdate:
		icons := convert(p.Icons, func(t retail.RaidTarget) wowpacket.RaidTarget {
			return wowpacket.RaidTarget{Icon: wowpacket.Icon(t.Icon), Target: short(t.Target)}
		})
		f.markTargets(&wowpacket.RaidTargetUpdate{Full: p.Full, Setter: short(p.Setter), Icons: icons})
	case *retail.WorldMarkers:
		f.placeMarkers(p)
	case *retail.GroupSetLeader:
		f.setLeader(p.Name)
	case *retail.GroupDecline:
		f.emit(&InviteDeclined{Name: p.Name})
	case *retail.GroupList:
		f.setRetailGroup(p)
	case *retail.MemberState:
		f.changeMember(short(p.GUID), p.Full, func(stats *MemberStats) { stats.applyRetail(p) })
	default:
		return false
	}
	return true
}

func (f *folder) placeMarkers(p *retail.WorldMarkers) {
	active := p.Active
	f.WorldMarkers = convert(p.Markers, func(m retail.WorldMarker) WorldMarker {
		number := uint8(bits.TrailingZeros32(active))
		active &= active - 1
		return WorldMarker{
			Marker: number, Map: m.Map, Position: wowpacket.Vec3(m.Position), Transport: short(m.Transport),
		}
	})
	f.emit(&WorldMarkersChanged{Markers: f.WorldMarkers})
}

// setRetailGroup keeps both groups that a player can be in. The one that a queue has made comes first.
func (f *folder) setRetailGroup(p *retail.GroupList) {
	if p.OwnIndex >= 0 && int(p.OwnIndex) < len(p.Members) {
		f.PlayerGUID = short(p.Members[p.OwnIndex].GUID)
	}
	groups := &f.retail.groups
	groups[min(p.PartyIndex, 1)] = retailGroup(p)
	f.Group = cmp.Or(groups[1], groups[0])
	if f.Group == nil {
		clear(f.RaidTargets[:])
		f.WorldMarkers = nil
		f.emit(&GroupChanged{})
		return
	}
	f.emit(&GroupChanged{Group: new(*f.Group)})
}

// retailGroup returns nil for a group that the player is no longer in.
func retailGroup(p *retail.GroupList) *Group {
	const raid, disbanded, online = 0x02, 0x10, 0x01
	if p.Flags&disbanded != 0 || len(p.Members) == 0 {
		return nil
	}
	group := &Group{Raid: p.Flags&raid != 0, Leader: short(p.Leader)}
	for i, m := range p.Members {
		member := wowpacket.Member{
			Name: m.Name, GUID: short(m.GUID), Subgroup: m.Subgroup, Flags: m.Flags, Roles: m.Roles,
		}
		if m.Connected {
			member.Status = online
		}
		if i != int(p.OwnIndex) {
			group.Members = append(group.Members, member)
		}
	}
	return group
}

func (s *MemberStats) applyRetail(p *retail.MemberState) {
	assign(&s.Status, p.Status)
	assign(&s.Health, p.Health)
	assign(&s.MaxHealth, p.MaxHealth)
	assign(&s.PowerType, p.PowerType)
	assign(&s.Power, p.Power)
	assign(&s.MaxPower, p.MaxPower)
	assign(&s.Level, p.Level)
	assign(&s.Zone, p.Zone)
	s.replaceAuras(p.Auras)
	if p.Position != nil {
		s.X, s.Y = p.Position[0], p.Position[1]
	}
	if p.Pet != nil {
		s.applyRetailPet(p.Pet)
	}
}

func (s *MemberStats) applyRetailPet(pet *retail.MemberPet) {
	if pet.GUID != nil {
		s.setPet(short(*pet.GUID))
	}
	if pet.Name != nil {
		s.PetName = *pet.Name
	}
	assign(&s.PetVitals.Health, pet.Health)
	assign(&s.PetVitals.MaxHealth, pet.MaxHealth)
	s.PetVitals.replaceAuras(pet.Auras)
}

// replaceAuras numbers the auras by their order, because 11.2 sends a member's whole list without slots.
func (v *Vitals) replaceAuras(auras *[]retail.MemberAura) {
	if auras == nil {
		return
	}
	v.Auras = nil
	for i, aura := range (*auras)[:min(len(*auras), math.MaxUint8+1)] {
		put(&v.Auras, uint8(i), aura.Spell)
	}
}
