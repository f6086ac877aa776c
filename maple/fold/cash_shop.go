package fold

import (
	"cmp"
	"maps"
	"slices"

	"github.com/maplewire/maplewire/maple/layout"
	"github.com/maplewire/maplewire/maple/packet"
)

// The phases of a v83 character who is on no map.
const (
	// InCashShop is the phase in the cash shop.
	InCashShop Phase = "cash_shop"
	// InMarket is the phase in the Maple Trading System (MTS), where players sell items for cash.
	InMarket Phase = "market"
)

// CashShop is what the account has in the cash shop.
type CashShop struct {
	// Credit, Points and Prepaid are the balances of the three currencies.
	Credit  Maybe[int64] `json:"credit"`
	Points  Maybe[int64] `json:"points"`
	Prepaid Maybe[int64] `json:"prepaid"`
	// Locker holds the cash items that no character carries. LockerComplete says that the server has listed it.
	Locker         []LockerItem `json:"locker"`
	LockerComplete bool         `json:"locker_complete"`

	// carried has the serials of the cash items in the bags. The server names an item that leaves only by its serial.
	carried map[bagSlot]uint64
}

// A LockerItem is one item in the locker of the [CashShop].
type LockerItem struct {
	Goods

	serial uint64
}

type bagSlot struct {
	tab  packet.InventoryType
	slot int
}

func (s *CashShop) clone() *CashShop {
	if s == nil {
		return nil
	}
	c := *s
	c.Locker, c.carried = slices.Clone(s.Locker), maps.Clone(s.carried)
	return &c
}

func (s *CashShop) add(items ...LockerItem) {
	if room := MaxEntries - len(s.Locker); len(items) > room {
		items, s.LockerComplete = items[:room], false
	}
	s.Locker = append(s.Locker, items...)
}

// remove removes the item with the same serial, or else any item with the same id. In a sanitized file, a
// pet has different serials in the locker and in the inventory.
func (s *CashShop) remove(item *packet.Item) {
	alike := func(entry LockerItem) bool { return entry.ItemID == item.ID }
	same := func(entry LockerItem) bool { return alike(entry) && entry.serial == item.CashSerial() }
	i := slices.IndexFunc(s.Locker, same)
	if i < 0 {
		i = slices.IndexFunc(s.Locker, alike)
	}
	if i >= 0 {
		s.Locker = slices.Delete(s.Locker, i, i+1)
	}
}

// setQuantity removes the item if none is left.
func (s *CashShop) setQuantity(serial uint64, quantity int) {
	switch i := slices.IndexFunc(s.Locker, func(item LockerItem) bool { return item.serial == serial }); {
	case i < 0:
	case quantity > 0:
		s.Locker[i].Quantity = quantity
	default:
		s.Locker = slices.Delete(s.Locker, i, i+1)
	}
}

// The modes of cash_shop_result that the fold reads.
const (
	cashLocker         = 75
	cashBought         = 87
	cashCouponRedeemed = 89
	cashBagGrown       = 96
	cashStorageGrown   = 98
	cashTakenOut       = 104
	cashPutIn          = 106
	cashDestroyed      = 108
	cashExpired        = 110
	cashRefunded       = 133
	cashCoupleRing     = 135
	cashPackage        = 137
	cashFriendshipRing = 145
	cashNameChange     = 158
	cashWorldTransfer  = 160
)

// cashActions names the modes of cash_shop_action that move an item to or from the locker.
var cashActions = map[int]string{
	3: "buy", 29: "buy", 30: "buy", 35: "buy", 46: "buy", 49: "buy", 13: "take_out", 14: "put_in",
}

// cashRefusals are the modes of cash_shop_result that can refuse one of the cashActions.
var cashRefusals = []int{88, 92, 105, 107, 136, 138, 146, 161}

func (f *folder) cashShop() *CashShop {
	f.world.CashShop = cmp.Or(f.world.CashShop, new(CashShop))
	return f.world.CashShop
}

// leaveMapFor takes the character off its map, and loads and returns the data that the packet has of it.
// It returns nil if the packet has none.
func (f *folder) leaveMapFor(phase Phase, r *strictRecord) *packet.CharacterData {
	character, err := layout.BlockValue[packet.CharacterData](r.Record, "character")
	if err != nil {
		r.err = err
		return nil
	}
	w := &f.world
	f.clearField()
	f.loadCharacter(character)
	w.Phase, w.MapID, w.PortalIndex = phase, Maybe[uint32]{}, Maybe[int]{}
	return character
}

func (f *folder) enterMarket(r *strictRecord) {
	if f.leaveMapFor(InMarket, r) != nil {
		f.emit(&WindowChanged{Place: "market", Open: true})
	}
}

func (f *folder) enterCashShop(r *strictRecord) {
	character := f.leaveMapFor(InCashShop, r)
	if character == nil {
		return
	}
	w := &f.world
	w.CashShop = new(CashShop)
	for tab, held := range character.Inventory.All() {
		if held.Item.Cash && held.Slot > 0 {
			store(&w.CashShop.carried, bagSlot{tab, held.Slot}, held.Item.CashSerial())
		}
	}
	f.emit(&WindowChanged{Place: "cash_shop", Open: true})
}

func (f *folder) cashBalance(r *strictRecord) {
	credit, points, prepaid := need[int64](r, "credit"), need[int64](r, "points"), need[int64](r, "prepaid")
	if r.err != nil {
		return
	}
	s := f.cashShop()
	s.Credit, s.Points, s.Prepaid = known(credit), known(points), known(prepaid)
}

func (f *folder) cashShopAction(r *strictRecord) {
	if action := cashActions[need[int](r, "mode")]; action != "" {
		f.requestDeal(f.cashDeals(), deal{action: action})
	}
}

func (r *strictRecord) lockerItem(path string) LockerItem {
	item := goods(need[uint32](r, path+".item_id"), need[int](r, path+".quantity"))
	return LockerItem{Goods: item, serial: need[uint64](r, path+".serial")}
}

func (r *strictRecord) lockerItems() (items []LockerItem) {
	for _, path := range r.elements("items") {
		items = append(items, r.lockerItem(path))
	}
	return items
}

func (f *folder) cashShopResult(r *strictRecord) {
	switch mode := need[int](r, "mode"); mode {
	case cashLocker:
		if items := r.lockerItems(); r.err == nil {
			s := f.cashShop()
			s.Locker, s.LockerComplete = items, len(items) < MaxEntries
		}
	case cashCouponRedeemed:
		if items := r.lockerItems(); r.err == nil {
			f.cashShop().add(items...)
		}
	case cashBought, cashCoupleRing, cashFriendshipRing, cashNameChange, cashWorldTransfer:
		f.buyCashItems(r, mode, r.lockerItem("entry"))
	case cashPackage:
		f.buyCashItems(r, mode, r.lockerItems()...)
	case cashTakenOut:
		f.takeFromLocker(r)
	case cashPutIn:
		f.putIntoLocker(r)
	case cashDestroyed, cashExpired, cashRefunded:
		if serial := need[uint64](r, "serial"); r.err == nil {
			f.cashShop().setQuantity(serial, 0)
		}
	case cashBagGrown:
		f.growBag(r)
	case cashStorageGrown:
		if slots := need[int](r, "storage_slots"); r.err == nil && f.world.Storage != nil {
			f.world.Storage.Slots = slots
		}
	default:
		// The refusal may also be that of a gift or a coupon, which the fold does not follow.
		if q := f.waiting.deals.cashShop; q != nil && q.Len() > 0 && slices.Contains(cashRefusals, mode) {
			f.emit(f.answerDeal(q, false).transaction("cash_shop", mode, false))
		}
	}
}

// cashTransaction emits the event for a result. change is how many of the item the character gains.
func (f *folder) cashTransaction(action string, mode int, itemID uint32, change int) {
	answered := f.answerDeal(f.cashDeals(), true, action)
	answered.action, answered.item.ItemID = action, itemID
	answered.proceeds = Proceeds{Mesos: known[int64](0)}
	if change != 0 {
		answered.proceeds.Items = []Goods{goods(itemID, change)}
	}
	f.emit(answered.transaction("cash_shop", mode, true))
}

func (f *folder) buyCashItems(r *strictRecord, mode int, items ...LockerItem) {
	if r.err != nil {
		return
	}
	f.cashShop().add(items...)
	var itemID uint32
	if len(items) == 1 {
		itemID = items[0].ItemID
	}
	f.cashTransaction("buy", mode, itemID, 0)
}

// takeFromLocker changes the inventory itself: the server sends no inventory_operation for it.
func (f *folder) takeFromLocker(r *strictRecord) {
	slot, item := need[int](r, "slot"), r.item("item")
	if r.err != nil {
		return
	}
	s, tab := f.cashShop(), tabOf(item.ID)
	s.remove(item)
	store(&s.carried, bagSlot{tab, slot}, item.CashSerial())
	change := f.applyChange(&packet.ItemChange{Op: packet.ItemAdd, Inventory: tab, Slot: slot, Item: item})
	f.emit(&InventoryChanged{Changes: []SlotChange{change}})
	f.cashTransaction("take_out", cashTakenOut, item.ID, change.Quantity.Value)
}

// slotsOf returns the inventory items that may be the entry: those with its serial, or else all with its item id.
func (s *CashShop) slotsOf(entry LockerItem, inv *Inventory) []Item {
	alike := slices.DeleteFunc(inv.Find(entry.Inventory, entry.ItemID), func(item Item) bool { return item.Slot < 0 })
	same := slices.DeleteFunc(slices.Clone(alike), func(item Item) bool {
		return s.carried[bagSlot{entry.Inventory, item.Slot}] != entry.serial
	})
	if len(same) > 0 {
		return same
	}
	return alike
}

func (f *folder) putIntoLocker(r *strictRecord) {
	entry := r.lockerItem("entry")
	if r.err != nil {
		return
	}
	s, inv := f.cashShop(), &f.world.Inventory
	s.add(entry)
	held := s.slotsOf(entry, inv)
	switch {
	case len(held) == 1:
		delete(s.carried, bagSlot{entry.Inventory, held[0].Slot})
		removal := packet.ItemChange{Op: packet.ItemRemove, Inventory: entry.Inventory, Slot: held[0].Slot}
		f.emit(&InventoryChanged{Changes: []SlotChange{f.applyChange(&removal)}})
	case inv.Complete || len(held) > 1:
		inv.Complete = false
		f.warn("cash_item_not_found", "item %d goes into the locker, but its slot is not known", entry.ItemID)
	}
	f.cashTransaction("put_in", cashPutIn, entry.ItemID, -entry.Quantity)
}

func (f *folder) surpriseBox(r *strictRecord) {
	box := optional[uint64](r, "serial")
	if !box.Known {
		return
	}
	left, prize := need[int](r, "boxes_left"), r.lockerItem("entry")
	if r.err != nil {
		return
	}
	f.cashShop().setQuantity(box.Value, left)
	f.cashShop().add(prize)
}
