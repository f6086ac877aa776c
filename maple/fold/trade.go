package fold

import (
	"slices"

	"github.com/maplewire/maplewire/maple/packet"
)

// A TradeStatus is how far a [Trade] has come.
type TradeStatus string

// The statuses of a trade.
const (
	TradeOpen      TradeStatus = "open"
	TradeCompleted TradeStatus = "completed"
	// TradeCancelled is for a trade that a player left or that the server refused. Each side keeps its offer.
	TradeCancelled TradeStatus = "cancelled"
	// TradeInterrupted is for a trade that was still open when the character left the field.
	TradeInterrupted TradeStatus = "interrupted"
)

// A Trade is an exchange with another player.
type Trade struct {
	Status TradeStatus `json:"status"`
	// PartnerName is empty until the partner has joined. PartnerID is 0 until the traffic shows it.
	PartnerName string             `json:"partner_name" redact:"present"`
	PartnerID   packet.CharacterID `json:"partner_id,omitempty" redact:"player"`
	Own         TradeOffer         `json:"own"`
	Partner     TradeOffer         `json:"partner"`
}

// A TradeOffer is what one side of a [Trade] gives.
type TradeOffer struct {
	Mesos     int64   `json:"mesos"`
	Items     []Goods `json:"items"`
	Confirmed bool    `json:"confirmed"`
}

// TradeChanged is the event "trade_opened", "trade_partner_joined", "trade_offer_changed", "trade_confirmed"
// or "trade_ended". It has a copy of the trade as it is after the change.
type TradeChanged struct {
	// Step is the event's kind without "trade_".
	Step string `json:"step"`
	Trade
	// Proceeds is set for the end of a trade that the character has confirmed. An offer has left the
	// inventory by then, so this is what the character received, or got back.
	Proceeds *Proceeds `json:"proceeds,omitempty"`
}

// EventKind implements [maple.Event].
func (e *TradeChanged) EventKind() string { return "trade_" + e.Step }

func (t *Trade) clone() *Trade {
	if t == nil {
		return nil
	}
	c := *t
	c.Own.Items, c.Partner.Items = slices.Clone(t.Own.Items), slices.Clone(t.Partner.Items)
	return &c
}

func (t *Trade) active() bool { return t != nil && t.Status == TradeOpen }

// arrived reports whether the ledger holds this offer. A server may keep up to a tenth of the mesos as a fee.
func (o *TradeOffer) arrived(l *ledger) bool {
	for _, item := range o.Items {
		if !l.moved(item.ItemID, quantityOf(o.Items, item.ItemID)) {
			return false
		}
	}
	return o.Mesos == 0 || slices.ContainsFunc(l.payments, func(amount int64) bool {
		return amount <= o.Mesos && amount >= o.Mesos-o.Mesos/10
	})
}

// The modes of room_action and room_result, and other numbers in them.
const (
	roomVisitor      = 4
	roomEntered      = 5
	roomLeft         = 10
	roomOfferItem    = 15
	roomOfferMesos   = 16
	roomConfirm      = 17
	tradeRoom        = 3
	cashTradeRoom    = 6
	roomClosedReason = 1
	tradedReason     = 7
)

func (f *folder) announceTrade(step string) *TradeChanged {
	e := &TradeChanged{Step: step, Trade: *f.world.Trade.clone()}
	f.emit(e)
	return e
}

func (f *folder) roomAction(r *strictRecord) {
	t := f.world.Trade
	if !t.active() {
		return
	}
	var d deal
	switch need[int](r, "mode") {
	case roomOfferItem:
		item, held := f.world.Inventory.Item(need[packet.InventoryType](r, "inventory"), need[int](r, "slot"))
		d = handOver("offer_item", goods(item.ItemID, need[int](r, "quantity")))
		if !held {
			d.agrees = nil
		}
	case roomOfferMesos:
		amount := need[int64](r, "mesos")
		d = deal{action: "offer_mesos", agrees: func(l *ledger) bool { return l.paid(-amount) }}
	case roomConfirm:
		if t.Own.Confirmed {
			return
		}
		t.Own.Confirmed = true
		f.announceTrade("confirmed")
		d = deal{action: "confirm", agrees: t.Partner.arrived}
	default:
		return
	}
	if r.err == nil {
		f.requestDeal(f.tradeDeals(), d)
	}
}

func (f *folder) roomResult(r *strictRecord) {
	mode := need[int](r, "mode")
	if mode == roomEntered {
		f.enterRoom(r)
		return
	}
	t := f.world.Trade
	if !t.active() {
		return
	}
	switch mode {
	case roomVisitor:
		if name := need[string](r, "name"); r.err == nil {
			f.namePartner(name)
			f.announceTrade("partner_joined")
		}
	case roomOfferItem, roomOfferMesos:
		f.changeOffer(r, mode)
	case roomConfirm:
		t.Partner.Confirmed = true
		if t.Own.Confirmed { // the wait for the partner may have been long, and had other changes
			f.waiting.deals.ledger = ledger{}
		}
		f.announceTrade("confirmed")
	case roomLeft:
		if reason := optional[int](r, "reason"); r.err == nil {
			f.endTrade(reason.Value)
		}
	}
}

func (f *folder) enterRoom(r *strictRecord) {
	if room := need[int](r, "room"); room != tradeRoom && room != cashTradeRoom {
		return
	}
	ownSeat := need[int](r, "own_seat")
	var partner Maybe[string]
	for _, person := range r.elements("people") {
		if need[int](r, person+".seat") != ownSeat {
			partner = known(need[string](r, person+".name"))
		}
	}
	if r.err != nil {
		return
	}
	f.waiting.deals.cancel()
	f.world.Trade = &Trade{Status: TradeOpen}
	if partner.Known {
		f.namePartner(partner.Value)
	}
	f.announceTrade("opened")
}

// namePartner takes the id from the players on the field, if exactly one has that name.
func (f *folder) namePartner(name string) {
	t := f.world.Trade
	t.PartnerName, t.PartnerID = name, 0
	for id, player := range f.world.Players {
		if player.Name != name {
			continue
		}
		if t.PartnerID != 0 { // names are alike in a sanitized file
			t.PartnerID = 0
			return
		}
		t.PartnerID = id
	}
}

// changeOffer folds one more item, or the new total of mesos.
func (f *folder) changeOffer(r *strictRecord, mode int) {
	own := need[int](r, "side") == 0
	side := &f.world.Trade.Partner
	if own {
		side = &f.world.Trade.Own
	}
	offer := *side
	if mode == roomOfferMesos {
		offer.Mesos = need[int64](r, "mesos")
	} else if len(offer.Items) < maxLedgerEntries {
		offer.Items = append(offer.Items, r.goods("item"))
	}
	if r.err != nil {
		return
	}
	*side = offer
	if own {
		f.answerDeal(f.tradeDeals(), true, either(mode == roomOfferMesos, "offer_mesos", "offer_item"))
	}
	f.announceTrade("offer_changed")
}

func (f *folder) endTrade(reason int) {
	t := f.world.Trade
	t.Status = TradeCancelled
	if reason == tradedReason || reason == roomClosedReason && t.paidOut(&f.waiting.deals.ledger) {
		t.Status = TradeCompleted
	}
	e := f.announceTrade("ended")
	if t.Own.Confirmed {
		answered := f.answerDeal(f.tradeDeals(), t.Status == TradeCompleted, "confirm")
		e.Proceeds = &answered.proceeds
	}
	f.waiting.deals.cancel()
}

// paidOut reports whether a trade that ended with no stated result took place. Cosmic ends a trade in that
// way if the character receives mesos, but also if it refuses the trade and returns the offers.
func (t *Trade) paidOut(l *ledger) bool {
	if !t.Own.Confirmed || !t.Partner.Confirmed || t.Partner.Mesos == 0 {
		return false
	}
	received := l.mesosUnknown || slices.ContainsFunc(l.payments, func(amount int64) bool { return amount > 0 })
	returned := (t.Own.Mesos > 0 || len(t.Own.Items) > 0) && t.Own.arrived(l)
	return t.Partner.arrived(l) || received && !returned
}
