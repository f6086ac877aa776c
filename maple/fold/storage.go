package fold

import (
	"cmp"
	"slices"

	"github.com/maplewire/maplewire/maple/packet"
)

// Storage is the items and mesos that the account keeps with the storage NPCs.
type Storage struct {
	Open  bool         `json:"open"`
	Slots int          `json:"slots"`
	Mesos Maybe[int64] `json:"mesos"`
	// Items are in the order of their tabs, and within a tab in the server's order.
	Items []Goods `json:"items"`
	// Complete says that the server has listed every tab.
	Complete bool `json:"complete"`

	npc Maybe[uint32]
}

func (s *Storage) clone() *Storage {
	if s == nil {
		return nil
	}
	c := *s
	c.Items = slices.Clone(s.Items)
	return &c
}

// at returns the item at a position of one tab, counted from 0.
func (s *Storage) at(tab packet.InventoryType, position int) (Goods, bool) {
	if s == nil {
		return Goods{}, false
	}
	first := slices.IndexFunc(s.Items, func(g Goods) bool { return g.Inventory == tab })
	i := first + position
	if first < 0 || position < 0 || i >= len(s.Items) || s.Items[i].Inventory != tab {
		return Goods{}, false
	}
	return s.Items[i], true
}

// The modes of storage_action and storage_result.
const (
	storageTakeOut   = 4
	storagePutIn     = 5
	storageMoveMesos = 7
	storageClose     = 8

	storageTakenOut   = 9
	storageStored     = 13
	storageArranged   = 15
	storageMesosMoved = 19
	storageOpened     = 22
)

// storageAnswers maps a result's mode to the actions that it grants.
var storageAnswers = map[int][]string{
	storageTakenOut:   {"take_out"},
	storageStored:     {"put_in"},
	storageMesosMoved: {"put_in_mesos", "take_out_mesos"},
}

func (f *folder) storageAction(r *strictRecord) {
	var d deal
	switch need[int](r, "mode") {
	case storageTakeOut:
		item, stored := f.world.Storage.at(need[packet.InventoryType](r, "inventory"), need[int](r, "position"))
		d = deal{action: "take_out", item: item}
		// Positions shift with each answer, so they are certain only if no request is waiting.
		if stored && f.storageDeals().Len() == 0 {
			d.agrees = func(l *ledger) bool { return !l.empty() && l.moved(item.ItemID, item.Quantity) }
		} else {
			d.item = Goods{}
		}
	case storagePutIn:
		d = handOver("put_in", goods(need[uint32](r, "item_id"), need[int](r, "quantity")))
	case storageMoveMesos:
		d = mesosMove(need[int64](r, "mesos"), f.world.Player.Mesos)
	case storageClose:
		f.closeStorage()
		return
	default:
		return
	}
	if r.err == nil {
		f.requestDeal(f.storageDeals(), d)
	}
}

// mesosMove allows for a server that gives only as many mesos as the character can hold.
func mesosMove(amount int64, held Maybe[int64]) deal {
	const mostMesos = 1<<31 - 1
	agrees := func(l *ledger) bool { return l.paid(amount) || l.paid(min(amount, mostMesos-held.Value)) }
	return deal{action: either(amount > 0, "take_out_mesos", "put_in_mesos"), agrees: agrees}
}

func (f *folder) closeStorage() {
	e := &WindowChanged{Place: "storage"}
	if s := f.world.Storage; s != nil {
		s.Open = false
		e.NPCTemplate = s.npc
	}
	f.emit(e)
}

func (f *folder) storageResult(r *strictRecord) {
	mode := need[int](r, "mode")
	actions, granted := storageAnswers[mode]
	if granted || mode == storageOpened || mode == storageArranged {
		f.updateStorage(r, mode == storageOpened)
	}
	switch {
	case r.err != nil || mode == storageArranged:
	case mode == storageOpened:
		f.waiting.deals.cancel()
		f.emit(&WindowChanged{Place: "storage", Open: true, NPCTemplate: f.world.Storage.npc})
	default:
		f.emit(f.answerDeal(f.storageDeals(), granted, actions...).transaction("storage", mode, granted))
	}
}

// updateStorage replaces the parts that the packet lists. It finds each item's tab from the item's id,
// because Cosmic puts the items of all tabs into one list.
func (f *folder) updateStorage(r *strictRecord, opening bool) {
	s := f.world.Storage.clone()
	switch {
	case opening:
		s = &Storage{Open: true, Mesos: known[int64](0), Complete: true, npc: known(need[uint32](r, "npc_template"))}
	case s == nil:
		s = &Storage{Open: true}
	}
	s.Slots = need[int](r, "slots")
	if mesos := optional[int64](r, "mesos"); mesos.Known {
		s.Mesos = mesos
	}
	parts := need[uint64](r, "parts")
	var listed []Goods
	for tab := packet.InventoryEquip; tab <= packet.InventoryCash; tab++ {
		if parts&(2<<tab) == 0 {
			continue
		}
		s.Items = slices.DeleteFunc(s.Items, func(g Goods) bool { return g.Inventory == tab })
		for _, item := range r.elements("tabs." + tab.String() + ".items") {
			listed = append(listed, r.goods(item))
		}
	}
	s.Items = append(s.Items, listed...)
	if len(s.Items) > MaxEntries {
		s.Items, s.Complete = s.Items[:MaxEntries], false
	}
	slices.SortStableFunc(s.Items, func(a, b Goods) int { return cmp.Compare(a.Inventory, b.Inventory) })
	if r.err == nil {
		f.world.Storage = s
	}
}
