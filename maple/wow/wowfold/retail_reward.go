package wowfold

import (
	"math"

	"github.com/maplewire/maplewire/maple"
	"github.com/maplewire/maplewire/maple/wow/internal/retail"
	"github.com/maplewire/maplewire/maple/wow/wowpacket"
)

func (f *folder) retailLootEvent(p maple.Packet) maple.Event {
	switch p := p.(type) {
	case *retail.LootResponse:
		if !p.Acquired {
			return &LootRefused{Source: short(p.Owner), Reason: p.Error}
		}
		items := convert(p.Items, func(i retail.LootItem) wowpacket.LootItem {
			return wowpacket.LootItem{Slot: i.Slot, Item: i.Item.Entry, Quantity: i.Quantity, SlotType: i.SlotType}
		})
		return &LootOpened{Source: short(p.Owner), Loot: short(p.Loot), Copper: p.Copper, Items: items}
	case *retail.LootRelease:
		return &LootClosed{Source: short(p.Owner)}
	case *retail.LootMoney:
		return &MoneyLooted{Copper: f.copper(p.Copper)}
	case *retail.ItemPush:
		return &ItemReceived{
			Player: short(p.Player), Item: p.Item.Entry, Quantity: p.Quantity, Total: p.Total,
			Looted: !p.Pushed && !p.Created, Created: p.Created,
		}
	case *retail.LootStartRoll:
		return &RollStarted{
			Source: short(p.Loot), Slot: uint32(p.Slot), Item: p.Item.Entry, CountdownMS: p.CountdownMS,
		}
	case *retail.LootRoll:
		return rollEvent(p)
	case *retail.LootMasterList:
		return &LootCandidatesListed{Players: convert(p.Players, short)}
	default:
		return nil
	}
}

func rollEvent(p *retail.LootRoll) maple.Event {
	source, player, slot := short(p.Loot), short(p.Player), uint32(p.Slot)
	roll := uint8(min(unsigned(p.Roll), math.MaxUint8))
	if p.Won {
		return &RollWon{Source: source, Slot: slot, Item: p.Item.Entry, Winner: player, Roll: roll, Vote: p.Vote}
	}
	return &Rolled{Source: source, Slot: slot, Item: p.Item.Entry, Player: player, Roll: roll, Vote: p.Vote}
}

func (f *folder) retailQuestEvent(p maple.Packet) maple.Event {
	const gameObjectObjective = 2
	switch p := p.(type) {
	case *retail.QuestGiverStatus:
		return &QuestGiverMarked{
			Giver: short(p.GUID), Status: uint32(min(p.Status, math.MaxUint32)), FullStatus: p.Status,
		}
	case *retail.QuestList:
		quests := convert(p.Quests, func(q retail.ListedQuest) wowpacket.ListedQuest {
			return wowpacket.ListedQuest{
				Quest: q.Quest, Icon: q.Icon, Flags: q.Flags[0], Repeatable: q.Repeatable, Title: q.Title,
			}
		})
		return &QuestsListed{Giver: short(p.GUID), Quests: quests}
	case *retail.QuestDetails:
		return &QuestOffered{Giver: short(p.GUID), Quest: p.Quest, Title: p.Title, Rewards: offerOf(p)}
	case *retail.QuestCredit:
		return &QuestProgressed{
			Quest: p.Quest, Target: short(p.GUID), Entry: p.Entry, GameObject: p.ObjectiveType == gameObjectObjective,
			Count: uint32(p.Count), Required: uint32(p.Required),
		}
	case *retail.QuestComplete:
		event := &QuestRewarded{Quest: p.Quest, Experience: p.Experience, Copper: f.copper(uint64(max(p.Copper, 0)))}
		if p.Item.Entry != 0 {
			event.Items = []wowpacket.Reward{{Item: p.Item.Entry}}
		}
		return event
	default:
		return nil
	}
}

func offerOf(p *retail.QuestDetails) *wowpacket.QuestOffer {
	r := &p.Rewards
	offer := &wowpacket.QuestOffer{
		AutoLaunch: p.AutoLaunch, Flags: p.Flags[0], SuggestedPlayers: p.SuggestedPlayers,
		Choices: offeredItems(r.Choices[:]), Items: offeredItems(r.Items[:]),
		Copper: r.Copper, Experience: r.Experience, Honor: r.Honor,
		ShownSpell: r.ShownSpells[0], CastSpell: r.CastSpell, PlayerTitle: r.PlayerTitle,
	}
	for i, change := range r.Factions {
		offer.Factions[i], offer.FactionValues[i] = change.Faction, change.Value
		offer.FactionOverrides[i] = change.Override
	}
	return offer
}

// offeredItems leaves out empty slots and currencies.
func offeredItems(slots []retail.Reward) (items []wowpacket.OfferedItem) {
	for _, slot := range slots {
		if slot.Item.Entry != 0 && slot.Kind == 0 {
			items = append(items, wowpacket.OfferedItem{Item: slot.Item.Entry, Quantity: slot.Quantity})
		}
	}
	return items
}
