package retail

import "github.com/maplewire/maplewire/maple/wire"

// LootResponse shows what an object holds, or refuses to.
type LootResponse struct {
	wire.FromServer
	// Owner is the corpse or chest. Later packets name its content by Loot.
	Owner, Loot GUID
	// Error says why, if Acquired is false.
	Acquired        bool
	Error, LootType uint8
	Copper          uint32
	Items           []LootItem

	rules      [2]uint8
	options    [2]bool
	currencies []lootCurrency
}

type lootCurrency struct {
	currency, quantity uint32
	slot, slotType     uint8
}

func (p *LootResponse) layout(c codec) {
	c.guid("owner", &p.Owner)
	c.guid("loot", &p.Loot)
	c.u8("error", &p.Error)
	c.u8("loot_type", &p.LootType)
	numbers(c, wire.U8, p.rules[:], "loot_method", "loot_threshold")
	c.u32("copper", &p.Copper)
	items := c.Count(wire.U32, "item_count", len(p.Items))
	currencies := c.Count(wire.U32, "currency_count", len(p.currencies))
	c.BitFields(func() {
		c.Bit("acquired", &p.Acquired)
		c.bits(p.options[:], "area_loot", "hide_error")
	})
	repeat(c, "items", items, &p.Items, (*LootItem).layout)
	repeat(c, "currencies", currencies, &p.currencies, func(p *lootCurrency, c codec) {
		c.u32("currency", &p.currency)
		c.u32("quantity", &p.quantity)
		c.u8("slot", &p.slot)
		c.BitFields(func() { wire.BitField(c.Codec, 3, "slot_type", &p.slotType) })
	})
}

// A LootItem is one slot of an object's loot.
type LootItem struct {
	Item           Item
	Quantity       uint32
	Slot, SlotType uint8
	Tradable       bool

	kind, itemKind uint8
}

func (p *LootItem) layout(c codec) {
	c.BitFields(func() {
		wire.BitField(c.Codec, 2, "kind", &p.kind)
		wire.BitField(c.Codec, 3, "slot_type", &p.SlotType)
		c.Bit("tradable", &p.Tradable)
	})
	p.Item.layout(c)
	c.u32("quantity", &p.Quantity)
	c.u8("item_kind", &p.itemKind)
	c.u8("slot", &p.Slot)
}

// LootRelease closes the loot of an object.
type LootRelease struct {
	wire.FromServer
	Loot, Owner GUID
}

func (p *LootRelease) layout(c codec) {
	c.guid("loot", &p.Loot)
	c.guid("owner", &p.Owner)
}

// LootMoney gives the player a share of the money.
type LootMoney struct {
	wire.FromServer
	Copper, BonusCopper uint64
	Alone               bool
}

func (p *LootMoney) layout(c codec) {
	wire.Int(c.Codec, wire.U64, "copper", &p.Copper)
	wire.Int(c.Codec, wire.U64, "bonus_copper", &p.BonusCopper)
	c.flag("alone", &p.Alone)
}

// LootMasterList names those to whom the master looter can give an item.
type LootMasterList struct {
	wire.FromServer
	Loot    GUID
	Players []GUID
}

func (p *LootMasterList) layout(c codec) {
	c.guid("loot", &p.Loot)
	counted(c, "count", "players", &p.Players, guidElement)
}

// LootStartRoll opens the roll for a slot of an object's loot.
type LootStartRoll struct {
	wire.FromServer
	Loot GUID
	LootItem
	Map, CountdownMS, Encounter uint32
	// AllowedVotes has the bits 0x01 pass, 0x02 need, 0x04 greed, 0x08 disenchant and 0x10 appearance.
	AllowedVotes uint8

	ineligible [5]uint32
	method     uint8
}

func (p *LootStartRoll) layout(c codec) {
	c.guid("loot", &p.Loot)
	c.u32("map", &p.Map)
	c.u32("countdown_ms", &p.CountdownMS)
	c.u8("allowed_votes", &p.AllowedVotes)
	wire.Ints(c.Codec, wire.U32, "ineligible_reasons", p.ineligible[:])
	c.u8("loot_method", &p.method)
	c.u32("encounter", &p.Encounter)
	p.LootItem.layout(c)
}

// LootRoll is one player's choice or roll, or the roll that won.
type LootRoll struct {
	wire.FromServer
	// Won selects the opcode that ends the roll.
	Won          bool
	Loot, Player GUID
	LootItem
	// Roll is 1 to 100. Any other value only announces the vote.
	Roll int32
	// Vote is 0 for pass, 1 need, 2 greed and 3 disenchant.
	Vote      uint8
	Encounter uint32
	// MainSpec is in a roll that won, and the other two are in the others.
	MainSpec, AutoPass, OffSpec bool
}

func (p *LootRoll) layout(c codec) {
	c.guid("loot", &p.Loot)
	if p.Won {
		c.guid("winner", &p.Player)
	} else {
		c.guid("player", &p.Player)
	}
	c.i32("roll", &p.Roll)
	c.u8("vote", &p.Vote)
	c.u32("encounter", &p.Encounter)
	p.LootItem.layout(c)
	if p.Won {
		c.flag("main_spec", &p.MainSpec)
		return
	}
	c.BitFields(func() {
		c.Bit("auto_pass", &p.AutoPass)
		c.Bit("off_spec", &p.OffSpec)
	})
}
