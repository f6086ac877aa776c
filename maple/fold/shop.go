package fold

import (
	"slices"

	"github.com/maplewire/maplewire/maple/packet"
)

// A Shop is an NPC's shop, as it was at the latest visit.
type Shop struct {
	Open        bool        `json:"open"`
	NPCTemplate uint32      `json:"npc_template"`
	Offers      []ShopOffer `json:"offers"`
	// MesosSpent and MesosEarned are the totals of this visit.
	MesosSpent  int64 `json:"mesos_spent"`
	MesosEarned int64 `json:"mesos_earned"`
}

// A ShopOffer is one row of a [Shop].
type ShopOffer struct {
	ItemID uint32 `json:"item_id"`
	// Price is in mesos, and TokenPrice in the shop's token item.
	Price      int64 `json:"price"`
	TokenPrice int64 `json:"token_price"`
	// Quantity is how many items the price buys. It is 0 for ammunition, which is sold as a full stack.
	Quantity int `json:"quantity"`
}

func (s *Shop) clone() *Shop {
	if s == nil {
		return nil
	}
	c := *s
	c.Offers = slices.Clone(s.Offers)
	return &c
}

// The modes of shop_action.
const (
	shopBuy = iota
	shopSell
	shopRecharge
	shopLeave
)

// shopSuccesses are the modes of shop_result that grant a request.
var shopSuccesses = []int{0, 4, 8}

func (f *folder) openShop(r *strictRecord) {
	shop := &Shop{Open: true, NPCTemplate: need[uint32](r, "npc_template")}
	for _, offer := range r.elements("offers") {
		shop.Offers = append(shop.Offers, ShopOffer{
			ItemID:     need[uint32](r, offer+".item_id"),
			Price:      need[int64](r, offer+".price"),
			TokenPrice: need[int64](r, offer+".token_price"),
			Quantity:   optional[int](r, offer+".quantity").Value,
		})
	}
	if r.err != nil {
		return
	}
	f.waiting.deals.cancel()
	f.world.Shop = shop
	f.emit(&WindowChanged{Place: "shop", Open: true, NPCTemplate: known(shop.NPCTemplate)})
}

func (f *folder) shopAction(r *strictRecord) {
	var d deal
	switch need[int](r, "mode") {
	case shopBuy:
		d = f.world.Shop.purchase(need[int](r, "offer"), goods(need[uint32](r, "item_id"), need[int](r, "quantity")))
	case shopSell:
		d = handOver("sell", goods(need[uint32](r, "item_id"), max(need[int](r, "quantity"), 1)))
	case shopRecharge:
		item, held := f.world.Inventory.Item(packet.InventoryUse, need[int](r, "slot"))
		d = deal{action: "recharge", item: goods(item.ItemID, 0)}
		if held {
			d.agrees = func(l *ledger) bool { return l.gain(item.ItemID) > 0 }
		}
	case shopLeave:
		f.leaveShop()
		return
	default:
		return
	}
	if r.err == nil {
		f.requestDeal(f.shopDeals(), d)
	}
}

// purchase checks the price and quantity only if the shop is known to have that offer.
func (s *Shop) purchase(index int, wanted Goods) deal {
	d := deal{action: "buy", item: wanted}
	if s == nil || index < 0 || index >= len(s.Offers) || s.Offers[index].ItemID != wanted.ItemID {
		return d
	}
	offer := s.Offers[index]
	d.agrees = func(l *ledger) bool {
		if isAmmunition(offer.ItemID) {
			return l.gain(offer.ItemID) > 0 && l.paid(-offer.Price)
		}
		return l.gain(offer.ItemID) == wanted.Quantity*max(offer.Quantity, 1) &&
			l.paid(-offer.Price*int64(wanted.Quantity))
	}
	return d
}

// handOver is a deal that takes items from the character.
func handOver(action string, item Goods) deal {
	agrees := func(l *ledger) bool { return !l.empty() && l.moved(item.ItemID, -item.Quantity) }
	return deal{action: action, item: item, agrees: agrees}
}

func (f *folder) leaveShop() {
	e := &WindowChanged{Place: "shop"}
	if shop := f.world.Shop; shop != nil {
		shop.Open = false
		e.NPCTemplate = known(shop.NPCTemplate)
	}
	f.emit(e)
}

func (f *folder) shopResult(r *strictRecord) {
	mode := need[int](r, "mode")
	if r.err != nil {
		return
	}
	granted := slices.Contains(shopSuccesses, mode)
	e := f.answerDeal(f.shopDeals(), granted).transaction("shop", mode, granted)
	f.emit(e)
	if shop := f.world.Shop; shop != nil && granted && e.Mesos.Known {
		shop.MesosSpent += max(-e.Mesos.Value, 0)
		shop.MesosEarned += max(e.Mesos.Value, 0)
	}
}
