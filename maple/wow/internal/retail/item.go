package retail

import "github.com/maplewire/maplewire/maple/wire"

// An Item is an item's entry, with the changes that this copy has.
type Item struct {
	Entry uint32

	modifiers []itemModifier
	bonus     *itemBonus
}

type itemModifier struct {
	kind  uint8
	value uint32
}

type itemBonus struct {
	context uint8
	lists   []uint32
}

func (p *Item) layout(c codec) {
	c.u32("item", &p.Entry)
	c.BitFields(func() { announce(c, "has_bonus", &p.bonus) })
	count := c.countInBits(6, "modifier_count", len(p.modifiers))
	repeat(c, "modifiers", count, &p.modifiers, func(m *itemModifier, c codec) {
		c.u8("type", &m.kind)
		c.u32("value", &m.value)
	})
	if p.bonus != nil {
		c.u8("bonus_context", &p.bonus.context)
		counted(c, "bonus_count", "bonuses", &p.bonus.lists, wordElement)
	}
}

// ItemPush says that the player or a group member has got an item.
type ItemPush struct {
	wire.FromServer
	Player, ItemGUID GUID
	Item             Item
	// Total is how many the player now has.
	Quantity, Total uint32
	Bag             uint8
	// Slot is -1 if the item was added to a stack.
	Slot int32
	// The item was looted if it was neither pushed nor created.
	Pushed, Created bool

	questItem, petLevel uint32
	details             [4]uint32
	petQuality, notice  uint8
	toasts              [][2]uint32
	fakeQuestItem       bool
	options             [2]bool
	firstCraft          *uint32
	crafting            *[]byte
}

func (p *ItemPush) layout(c codec) {
	c.guid("player", &p.Player)
	c.u8("bag", &p.Bag)
	c.i32("slot", &p.Slot)
	c.u32("quest_item", &p.questItem)
	c.u32("quantity", &p.Quantity)
	c.u32("total", &p.Total)
	numbers(c, wire.U32, p.details[:], "quest_total", "encounter", "pet_species", "pet_breed")
	c.u8("pet_quality", &p.petQuality)
	c.u32("pet_level", &p.petLevel)
	c.guid("item_guid", &p.ItemGUID)
	counted(c, "toast_count", "toasts", &p.toasts, func(toast *[2]uint32, c codec) {
		numbers(c, wire.U32, toast[:], "toast", "asset")
	})
	c.BitFields(func() {
		c.Bit("pushed", &p.Pushed)
		c.Bit("created", &p.Created)
		c.Bit("fake_quest_item", &p.fakeQuestItem)
		wire.BitField(c.Codec, 3, "notice", &p.notice)
		c.bits(p.options[:], "bonus_roll", "personal")
		announce(c, "has_crafting", &p.crafting)
		announce(c, "has_first_craft", &p.firstCraft)
	})
	p.Item.layout(c)
	announcedInt(c, wire.U32, "first_craft", p.firstCraft)
	if p.crafting != nil {
		c.Rest("crafting", p.crafting) // the sources disagree on its fields
	}
}
