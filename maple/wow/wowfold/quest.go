package wowfold

import (
	"github.com/maplewire/maplewire/maple"
	"github.com/maplewire/maplewire/maple/wow/wowpacket"
)

// QuestGiverMarked gives a quest giver's status, as [wowpacket.QuestGiverStatus]
// numbers it.
type QuestGiverMarked struct {
	Giver  wowpacket.GUID `json:"giver" redact:"guid"`
	Status uint32         `json:"status"`
	// FullStatus is the status in 11.2, where it is a set of 64 flags. Status then stops at its largest value.
	FullStatus uint64 `json:"full_status,omitzero"`
}

// EventKind returns "quest_giver_marked".
func (*QuestGiverMarked) EventKind() string { return "quest_giver_marked" }

// QuestsListed shows the quests of a quest giver.
type QuestsListed struct {
	Giver  wowpacket.GUID          `json:"giver" redact:"guid"`
	Quests []wowpacket.ListedQuest `json:"quests"`
}

// EventKind returns "quests_listed".
func (*QuestsListed) EventKind() string { return "quests_listed" }

// QuestOffered shows one quest for the player to accept.
type QuestOffered struct {
	Giver wowpacket.GUID `json:"giver" redact:"guid"`
	Quest uint32         `json:"quest"`
	Title string         `json:"title"`
	// Rewards is nil if the server's form of them is not known.
	Rewards *wowpacket.QuestOffer `json:"rewards,omitempty"`
}

// EventKind returns "quest_offered".
func (*QuestOffered) EventKind() string { return "quest_offered" }

// QuestProgressed counts a kill, or the use of a game object, towards a quest.
type QuestProgressed struct {
	Quest      uint32         `json:"quest"`
	Target     wowpacket.GUID `json:"target" redact:"guid"`
	Entry      uint32         `json:"entry"`
	GameObject bool           `json:"game_object"`
	Count      uint32         `json:"count"`
	Required   uint32         `json:"required"`
}

// EventKind returns "quest_progressed".
func (*QuestProgressed) EventKind() string { return "quest_progressed" }

// QuestCompleted says that a quest's objectives are met.
type QuestCompleted struct {
	Quest uint32 `json:"quest"`
}

// EventKind returns "quest_completed".
func (*QuestCompleted) EventKind() string { return "quest_completed" }

// QuestRewarded says that a quest has been handed in.
type QuestRewarded struct {
	Quest      uint32             `json:"quest"`
	Experience uint32             `json:"experience"`
	Copper     uint32             `json:"copper"`
	Honor      uint32             `json:"honor"` // from 2.4.3 on
	Items      []wowpacket.Reward `json:"items"` // not in 3.3.5a
}

// EventKind returns "quest_rewarded".
func (*QuestRewarded) EventKind() string { return "quest_rewarded" }

const gameObjectBit = 1 << 31

func (f *folder) applyQuestGivers(p maple.Packet) bool {
	statuses, ok := p.(*wowpacket.QuestGiverStatuses)
	if !ok {
		return false
	}
	for _, giver := range statuses.Givers {
		f.emit(&QuestGiverMarked{Giver: giver.GUID, Status: uint32(giver.Status)})
	}
	return true
}

func questEvent(p maple.Packet) maple.Event {
	switch p := p.(type) {
	case *wowpacket.QuestGiverStatus:
		return &QuestGiverMarked{Giver: p.GUID, Status: p.Status}
	case *wowpacket.QuestList:
		return &QuestsListed{Giver: p.GUID, Quests: p.Quests}
	case *wowpacket.QuestDetails:
		return &QuestOffered{Giver: p.GUID, Quest: p.Quest, Title: p.Title, Rewards: p.Offer}
	case *wowpacket.QuestAddKill:
		return &QuestProgressed{
			Quest: p.Quest, Target: p.GUID, Entry: p.Entry &^ gameObjectBit, GameObject: p.Entry&gameObjectBit != 0,
			Count: p.Count, Required: p.Required,
		}
	case *wowpacket.QuestUpdateComplete:
		return &QuestCompleted{Quest: p.Quest}
	case *wowpacket.QuestComplete:
		return &QuestRewarded{
			Quest: p.Quest, Experience: p.Experience, Copper: p.Copper, Honor: p.Honor, Items: p.Items,
		}
	default:
		return nil
	}
}
