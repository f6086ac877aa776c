package retail

import "github.com/maplewire/maplewire/maple/wire"

// QuestGiverStatus sets the mark above a quest giver.
type QuestGiverStatus struct {
	wire.FromServer
	GUID GUID
	// Status is a set of flags, and 0 for no mark.
	Status uint64
}

func (p *QuestGiverStatus) layout(c codec) {
	c.guid("guid", &p.GUID)
	wire.Int(c.Codec, wire.U64, "status", &p.Status)
}

// QuestList shows the quests of a quest giver.
type QuestList struct {
	wire.FromServer
	GUID              GUID
	Greeting          string
	EmoteDelay, Emote uint32
	Quests            []ListedQuest
}

func (p *QuestList) layout(c codec) {
	c.guid("guid", &p.GUID)
	c.u32("emote_delay", &p.EmoteDelay)
	c.u32("emote", &p.Emote)
	count := c.Count(wire.U32, "count", len(p.Quests))
	var greetingLength wire.TextLength
	c.BitFields(func() { greetingLength = c.BitLength(11, "greeting_length") })
	repeat(c, "quests", count, &p.Quests, (*ListedQuest).layout)
	c.Public().SizedText(greetingLength, "greeting", &p.Greeting)
}

// A ListedQuest is one entry of a [QuestList].
type ListedQuest struct {
	Quest, Icon uint32
	Flags       [4]uint32
	Repeatable  bool
	Title       string

	tuning, unused uint32
	options        [3]bool
}

func (p *ListedQuest) layout(c codec) {
	c.u32("quest", &p.Quest)
	c.u32("tuning", &p.tuning)
	c.u32("icon", &p.Icon)
	c.u32("unused", &p.unused)
	wire.Ints(c.Codec, wire.U32, "flags", p.Flags[:])
	var titleLength wire.TextLength
	c.BitFields(func() {
		c.Bit("repeatable", &p.Repeatable)
		c.bits(p.options[:], "scheduled_reset", "important", "meta")
		titleLength = c.BitLength(9, "title_length")
	})
	c.Public().SizedText(titleLength, "title", &p.Title)
}

// QuestCredit counts a kill, a use or another step towards a quest.
type QuestCredit struct {
	wire.FromServer
	GUID            GUID
	Quest, Entry    uint32
	Count, Required uint16
	// ObjectiveType is 0 for a creature, 1 an item, 2 a game object and 3 a talk.
	ObjectiveType uint32
}

func (p *QuestCredit) layout(c codec) {
	c.guid("guid", &p.GUID)
	c.u32("quest", &p.Quest)
	c.u32("entry", &p.Entry)
	wire.Int(c.Codec, wire.U16, "count", &p.Count)
	wire.Int(c.Codec, wire.U16, "required", &p.Required)
	wire.Int(c.Codec, c.widened(wire.U8), "objective_type", &p.ObjectiveType)
}

// QuestComplete gives the rewards of a quest that was handed in.
type QuestComplete struct {
	wire.FromServer
	Quest, Experience uint32
	// Copper is negative if the quest cost money.
	Copper int64
	Item   Item

	skill   [2]uint32
	options [4]bool
}

func (p *QuestComplete) layout(c codec) {
	c.u32("quest", &p.Quest)
	c.u32("experience", &p.Experience)
	wire.Int(c.Codec, wire.I64, "copper", &p.Copper)
	numbers(c, wire.U32, p.skill[:], "skill", "skill_ups")
	c.BitFields(func() { c.bits(p.options[:], "use_reward", "open_gossip", "open_quest", "hide_message") })
	p.Item.layout(c)
}
