package wowfold

import (
	"fmt"
	"math"

	"github.com/maplewire/maplewire/maple"
	"github.com/maplewire/maplewire/maple/wow/internal/retail"
	"github.com/maplewire/maplewire/maple/wow/wowpacket"
)

// retailState is what the fold keeps to give the packets of 11.2 the events of the older versions.
type retailState struct {
	pet    wowpacket.GUID
	groups [2]*Group // by party index
	units  map[wowpacket.GUID]*retailUnit
}

func (f *folder) applyRetail(p maple.Packet) bool {
	if f.applyRetailGroup(p) || f.applyRetailCooldown(p) || f.applyRetailUnit(p) {
		return true
	}
	if p, ok := p.(*retail.Chat); ok {
		f.hearRetail(p)
		return true
	}
	for _, eventOf := range [...]func(*folder, maple.Packet) maple.Event{
		(*folder).retailCombatEvent, (*folder).retailLootEvent, (*folder).retailQuestEvent,
	} {
		if event := eventOf(f, p); event != nil {
			f.emit(event)
			return true
		}
	}
	return false
}

// retailChatKinds has the types that 11.2 numbers otherwise than 3.3.5a, which are those from 0x2B on.
var retailChatKinds = map[uint8]string{
	0x31: "party", 0x33: "whisper", 0x34: "whisper_sent", 0x3B: "monster_emote",
	0x3E: "battleground", 0x3F: "battleground", 0x41: "channel",
}

func (f *folder) hearRetail(p *retail.Chat) {
	const firstRenumbered, addon, loggedAddon = 0x2B, 183, 184
	kind, known := retailChatKinds[p.Type]
	if p.Type < firstRenumbered {
		kind = chatKind(wowpacket.Wrath, p.Type)
	} else if !known {
		kind = "other"
	}
	f.hear(ChatLine{
		Type: p.Type, Kind: kind, Language: p.Language, Addon: p.Language == addon || p.Language == loggedAddon,
		Sender: short(p.Sender), Target: short(p.Target), SenderName: p.SenderName, TargetName: p.TargetName,
		Channel: p.Channel, Text: p.Text,
	})
}

// copper returns an amount of money as events hold it.
func (f *folder) copper(amount uint64) uint32 {
	if amount > math.MaxUint32 {
		f.warnOnce("too_much_money",
			fmt.Sprintf("events give at most %d copper; the packet has the whole amount", uint32(math.MaxUint32)))
	}
	return uint32(min(amount, math.MaxUint32))
}

// unsigned returns 0 for a negative number, which is how 11.2 says "none".
func unsigned(n int32) uint32 { return uint32(max(n, 0)) }

// short returns the form that a GUID of 11.2 has in events and state.
func short(guid retail.GUID) wowpacket.GUID { return wowpacket.GUID(guid.Short()) }

func convert[From, To any](list []From, to func(From) To) (converted []To) {
	for _, element := range list {
		converted = append(converted, to(element))
	}
	return converted
}
