package wowpacket

import "github.com/maplewire/maplewire/maple/wire"

// A RollItem is the item that a group rolls for.
type RollItem struct {
	Item, RandomSuffix uint32
	RandomProperty     int32
}

func (p *RollItem) layout(c codec) {
	c.u32("item", &p.Item)
	c.u32("random_suffix", &p.RandomSuffix)
	c.i32("random_property", &p.RandomProperty)
}

// LootStartRoll opens the roll for a slot of an object's loot.
type LootStartRoll struct {
	wire.FromServer
	GUID GUID
	Slot uint32
	RollItem
	CountdownMS   uint32
	Map, Quantity uint32 // 3.3.5a
	AllowedVotes  uint8  // 3.3.5a, and some earlier servers

	unusualEnd bool
}

func (p *LootStartRoll) layout(c codec) {
	c.guid("guid", &p.GUID)
	if c.in(wrath) {
		c.u32("map", &p.Map)
	}
	c.u32("slot", &p.Slot)
	p.RollItem.layout(c)
	if c.in(wrath) {
		c.u32("quantity", &p.Quantity)
	}
	c.u32("countdown_ms", &p.CountdownMS)
	if c.tail(&p.unusualEnd, c.in(wrath), 1) {
		c.u8("allowed_votes", &p.AllowedVotes)
	}
}

// LootRoll is one player's choice or roll.
type LootRoll struct {
	wire.FromServer
	GUID   GUID
	Slot   uint32
	Player GUID
	RollItem
	// Roll is 1 to 100. Any other value only announces the vote.
	Roll uint8
	// Vote is 0 for pass, 1 need, 2 greed and, in 3.3.5a, 3 disenchant.
	Vote     uint8
	AutoPass bool // from 2.4.3 on, and some earlier servers

	unusualEnd bool
}

func (p *LootRoll) layout(c codec) {
	c.guid("guid", &p.GUID)
	c.u32("slot", &p.Slot)
	c.guid("player", &p.Player)
	p.RollItem.layout(c)
	c.u8("roll", &p.Roll)
	c.u8("vote", &p.Vote)
	if c.tail(&p.unusualEnd, c.in(tbc|wrath), 1) {
		c.Bool("auto_pass", &p.AutoPass)
	}
}

// LootRollWon ends a roll.
type LootRollWon struct {
	wire.FromServer
	GUID GUID
	Slot uint32
	RollItem
	Winner     GUID
	Roll, Vote uint8
}

func (p *LootRollWon) layout(c codec) {
	c.guid("guid", &p.GUID)
	c.u32("slot", &p.Slot)
	p.RollItem.layout(c)
	c.guid("winner", &p.Winner)
	c.u8("roll", &p.Roll)
	c.u8("vote", &p.Vote)
}
