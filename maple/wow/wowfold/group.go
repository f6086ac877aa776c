package wowfold

import (
	"slices"

	"github.com/maplewire/maplewire/maple"
	"github.com/maplewire/maplewire/maple/wow/wowpacket"
)

func (f *folder) applyGroup(p maple.Packet) bool {
	switch p := p.(type) {
	case *wowpacket.StartReadyCheck:
		f.emit(&ReadyCheckRequested{})
	case *wowpacket.ReadyCheck:
		f.emit(&ReadyCheckStarted{Initiator: p.Initiator})
	case *wowpacket.AnswerReadyCheck:
		f.emit(&ReadyCheckAnswered{Player: f.PlayerGUID, Ready: p.Ready})
	case *wowpacket.ReadyCheckConfirm:
		f.emit(&ReadyCheckAnswered{Player: p.GUID, Ready: p.Ready})
	case *wowpacket.ReadyCheckFinished:
		f.emit(&ReadyCheckFinished{})
	case *wowpacket.SetRaidTarget:
		f.emit(&RaidTargetRequested{Icon: p.Icon, Target: p.Target})
	case *wowpacket.RaidTargetUpdate:
		f.markTargets(p)
	case *wowpacket.GroupSetLeader:
		f.setLeader(p.Name)
	case *wowpacket.GroupList:
		f.setGroup(p)
	case *wowpacket.GroupDecline:
		f.emit(&InviteDeclined{Name: p.Name})
	case *wowpacket.PartyMemberStats:
		f.changeMember(p.GUID, p.Full, func(stats *MemberStats) { stats.apply(p) })
	default:
		return false
	}
	return true
}

func (f *folder) markTargets(p *wowpacket.RaidTargetUpdate) {
	if !p.Full {
		for _, mark := range p.Icons {
			f.RaidTargets[mark.Icon] = mark.Target
			f.emit(&RaidTargetChanged{Icon: mark.Icon, Target: mark.Target, Setter: p.Setter})
		}
		return
	}
	listed := &RaidTargetsListed{}
	for _, mark := range p.Icons {
		listed.Targets[mark.Icon] = mark.Target
	}
	f.emit(listed)
	for icon, target := range listed.Targets {
		if f.RaidTargets[icon] != target {
			f.emit(&RaidTargetChanged{Icon: wowpacket.Icon(icon), Target: target})
		}
	}
	f.RaidTargets = listed.Targets
}

func (f *folder) setLeader(name string) {
	event := &LeaderChanged{Name: name}
	if g := f.Group; g != nil {
		if i := slices.IndexFunc(g.Members, func(m wowpacket.Member) bool { return m.Name == name }); i >= 0 {
			event.Leader, g.Leader = g.Members[i].GUID, g.Members[i].GUID
		}
	}
	f.emit(event)
}

func (f *folder) setGroup(p *wowpacket.GroupList) {
	if p.Leader == 0 {
		f.Group = nil
		clear(f.RaidTargets[:])
		f.emit(&GroupChanged{})
		return
	}
	group := Group{Raid: p.GroupType == 1, Leader: p.Leader, Members: p.Members}
	if f.session.Info.Protocol == wowpacket.Wrath {
		group.Raid = p.GroupType&0x02 != 0
	}
	f.Group = new(group)
	f.emit(&GroupChanged{Group: new(group)})
}
