package retail

import "github.com/maplewire/maplewire/maple/wire"

// QuestDetails offers a quest.
type QuestDetails struct {
	wire.FromServer
	GUID, Sharer               GUID
	Quest, SuggestedPlayers    uint32
	Flags                      [4]uint32
	Title, Details, Objectives string
	AutoLaunch                 bool
	Rewards                    Rewards

	portraits     [5]uint32
	origin        [4]uint32
	learnedSpells []uint32
	emotes        [][2]uint32
	objectiveList [][4]uint32
	options       [5]bool
	portraitTexts [4]string
	variants      []detailsVariant
}

// questTexts gives the name of each text of an offer, and the width of its length.
var questTexts = [...]struct {
	name, length string
	width        int
}{
	{"title", "title_length", 9},
	{"details", "details_length", 12},
	{"objectives", "objectives_length", 12},
	{"giver_text", "giver_text_length", 10},
	{"giver_name", "giver_name_length", 8},
	{"turn_in_text", "turn_in_text_length", 10},
	{"turn_in_name", "turn_in_name_length", 8},
}

func (p *QuestDetails) layout(c codec) {
	c.guid("guid", &p.GUID)
	c.guid("sharer", &p.Sharer)
	c.u32("quest", &p.Quest)
	numbers(c, wire.U32, p.portraits[:], "package", "portrait", "portrait_mount", "portrait_scene", "turn_in_portrait")
	wire.Ints(c.Codec, wire.U32, "flags", p.Flags[:])
	c.u32("suggested_players", &p.SuggestedPlayers)
	spells := c.Count(wire.U32, "spell_count", len(p.learnedSpells))
	emotes := c.Count(wire.U32, "emote_count", len(p.emotes))
	objectives := c.Count(wire.U32, "objective_count", len(p.objectiveList))
	numbers(c, wire.U32, p.origin[:], "start_item", "quest_info", "party_bonus", "giver_entry")
	variants := c.Count(wire.U32, "variant_count", len(p.variants))
	repeat(c, "learned_spells", spells, &p.learnedSpells, wordElement)
	repeat(c, "emotes", emotes, &p.emotes, func(emote *[2]uint32, c codec) {
		numbers(c, wire.U32, emote[:], "emote", "delay_ms")
	})
	repeat(c, "objective_list", objectives, &p.objectiveList, func(objective *[4]uint32, c codec) {
		numbers(c, wire.U32, objective[:], "id", "type", "entry", "required")
	})
	var lengths [len(questTexts)]wire.TextLength
	c.BitFields(func() {
		for i, text := range questTexts {
			lengths[i] = c.BitLength(text.width, text.length)
		}
		c.Bit("auto_launch", &p.AutoLaunch)
		c.bits(p.options[:], "pushed", "unused", "scheduled_reset", "start_cheat", "popup")
	})
	c.Group("rewards", func() { p.Rewards.layout(c) })
	more := &p.portraitTexts
	for i, text := range [...]*string{&p.Title, &p.Details, &p.Objectives, &more[0], &more[1], &more[2], &more[3]} {
		c.Public().SizedText(lengths[i], questTexts[i].name, text)
	}
	repeat(c, "variants", variants, &p.variants, (*detailsVariant).layout)
}

// A detailsVariant replaces the details for players who meet a condition.
type detailsVariant struct {
	condition [2]uint32
	text      string
}

func (p *detailsVariant) layout(c codec) {
	numbers(c, wire.U32, p.condition[:], "condition", "giver_entry")
	var length wire.TextLength
	c.BitFields(func() { length = c.BitLength(12, "details_length") })
	c.Public().SizedText(length, "details", &p.text)
}

// Rewards is what a quest gives. A slot that is not in use has the entry 0.
type Rewards struct {
	// The player gets one of Choices, and all of Items.
	Choices                        [6]Reward
	Items                          [4]Reward
	Copper                         int32
	Experience, Honor, PlayerTitle uint32
	Factions                       [5]FactionReward
	ShownSpells                    [3]uint32
	CastSpell                      uint32

	slotsInUse, skill              [2]uint32
	artifactExperience             uint64
	artifactCategory, factionFlags uint32
	pickers                        []uint32
	currencies                     [4]currencyReward
	boost                          bool
}

// A FactionReward is a change of reputation.
type FactionReward struct{ Faction, Value, Override, Cap int32 }

func (p *Rewards) layout(c codec) {
	slots(c, "items", p.Items[:], (*Reward).itemLayout)
	numbers(c, wire.U32, p.slotsInUse[:], "choice_count", "item_count")
	c.i32("copper", &p.Copper)
	c.u32("experience", &p.Experience)
	wire.Int(c.Codec, wire.U64, "artifact_experience", &p.artifactExperience)
	c.u32("artifact_category", &p.artifactCategory)
	c.u32("honor", &p.Honor)
	c.u32("player_title", &p.PlayerTitle)
	c.u32("faction_flags", &p.factionFlags)
	slots(c, "factions", p.Factions[:], func(f *FactionReward, c codec) {
		c.i32("faction", &f.Faction)
		c.i32("value", &f.Value)
		c.i32("override", &f.Override)
		c.i32("cap", &f.Cap)
	})
	wire.Ints(c.Codec, wire.U32, "shown_spells", p.ShownSpells[:])
	c.u32("cast_spell", &p.CastSpell)
	numbers(c, wire.U32, p.skill[:], "skill", "skill_ups")
	counted(c, "picker_count", "pickers", &p.pickers, wordElement)
	slots(c, "currencies", p.currencies[:], (*currencyReward).layout)
	c.flag("boost", &p.boost)
	slots(c, "choices", p.Choices[:], (*Reward).choiceLayout)
}

// slots is a list of a fixed length.
func slots[T any](c codec, name string, elements []T, element func(*T, codec)) {
	wire.Array(c.Codec, name, elements, func(v *T, _ *wire.Codec) { element(v, c) })
}

// A Reward is an item that a quest gives.
type Reward struct {
	Item     Item
	Quantity uint32
	// Kind is in a choice. It is 0 for an item, and 1 if Item's entry is that of a currency.
	Kind uint8

	context *uint32
}

func (p *Reward) itemLayout(c codec) {
	c.u32("item", &p.Item.Entry)
	c.u32("quantity", &p.Quantity)
	c.BitFields(func() { announce(c, "has_context", &p.context) })
	announcedInt(c, wire.U32, "context", p.context)
}

func (p *Reward) choiceLayout(c codec) {
	c.BitFields(func() {
		wire.BitField(c.Codec, 2, "kind", &p.Kind)
		announce(c, "has_context", &p.context)
	})
	p.Item.layout(c)
	c.u32("quantity", &p.Quantity)
	announcedInt(c, wire.U32, "context", p.context)
}

type currencyReward struct {
	amounts [3]uint32
	context *uint32
}

func (p *currencyReward) layout(c codec) {
	numbers(c, wire.U32, p.amounts[:], "currency", "quantity", "bonus")
	c.BitFields(func() { announce(c, "has_context", &p.context) })
	announcedInt(c, wire.U32, "context", p.context)
}
