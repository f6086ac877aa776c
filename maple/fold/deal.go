package fold

import (
	"cmp"
	"slices"

	"github.com/maplewire/maplewire/maple/correlate"
)

// Proceeds is how the character's mesos and items changed while the server answered a request.
// A loss is negative.
type Proceeds struct {
	// Mesos is unknown if the fold did not know the earlier amount.
	Mesos Maybe[int64] `json:"mesos_change"`
	Items []Goods      `json:"item_changes"`
}

// A ledger collects the changes that come between a request and its result.
type ledger struct {
	// payments keeps each change of mesos apart, since a party's pickup may come at any time.
	payments []int64
	items    []Goods
	// mesosUnknown and unreliable say that a change could not be measured, or may have another cause.
	mesosUnknown, unreliable bool
}

func (l *ledger) empty() bool { return len(l.payments) == 0 && len(l.items) == 0 && !l.mesosUnknown }

func (l *ledger) addItem(itemID uint32, quantity int) {
	i := slices.IndexFunc(l.items, func(g Goods) bool { return g.ItemID == itemID })
	switch {
	case i >= 0:
		l.items[i].Quantity += quantity
	case len(l.items) < maxLedgerEntries:
		l.items = append(l.items, goods(itemID, quantity))
	default:
		l.unreliable = true
	}
}

func (l *ledger) addMesos(change Change[int64]) {
	switch {
	case !change.Previous.Known || len(l.payments) == maxLedgerEntries:
		l.mesosUnknown, l.unreliable = true, true
	case change.Current != change.Previous.Value:
		l.payments = append(l.payments, change.Current-change.Previous.Value)
	}
}

// maxLedgerEntries is far more than one deal needs: a trade has at most nine items.
const maxLedgerEntries = 64

// gain returns the change in an item's quantity.
func (l *ledger) gain(itemID uint32) int { return quantityOf(l.items, itemID) }

func quantityOf(list []Goods, itemID uint32) (total int) {
	for _, g := range list {
		if g.ItemID == itemID {
			total += g.Quantity
		}
	}
	return total
}

// paid reports whether the mesos changed by this amount in one step.
func (l *ledger) paid(amount int64) bool { return amount == 0 || slices.Contains(l.payments, amount) }

// moved reports whether an item's quantity changed by this amount, or for ammunition in this direction.
func (l *ledger) moved(itemID uint32, quantity int) bool {
	if isAmmunition(itemID) {
		return l.gain(itemID)*quantity >= 0 // a stack may be empty
	}
	return l.gain(itemID) == quantity
}

func (l *ledger) proceeds() Proceeds {
	p := Proceeds{Mesos: Maybe[int64]{Known: !l.mesosUnknown}}
	for _, amount := range l.payments {
		p.Mesos.Value += amount
	}
	p.Items = slices.DeleteFunc(slices.Clone(l.items), func(g Goods) bool { return g.Quantity == 0 })
	return p
}

// A deal is a request to a shop, the storage, a trade or the cash shop.
type deal struct {
	action string
	frame  int
	// item has no id if the fold does not know which item is meant.
	item Goods
	// agrees, if set, reports whether the character's changes are those that the request should cause.
	agrees func(*ledger) bool
}

type dealQueue = correlate.Queue[deal]

// deals holds the pending deals. A client has only one of these windows open at a time, so they share a ledger.
type deals struct {
	shop, storage, trade, cashShop *dealQueue
	ledger                         ledger
}

// dealQueue starts a correlation when it is first needed, so that reports list only those that were used.
func (f *folder) dealQueue(q **dealQueue, name string) *dealQueue {
	if *q == nil {
		start(f.session, q, name)
	}
	return *q
}

func (f *folder) shopDeals() *dealQueue    { return f.dealQueue(&f.waiting.deals.shop, "shop") }
func (f *folder) storageDeals() *dealQueue { return f.dealQueue(&f.waiting.deals.storage, "storage") }
func (f *folder) tradeDeals() *dealQueue   { return f.dealQueue(&f.waiting.deals.trade, "trade") }
func (f *folder) cashDeals() *dealQueue    { return f.dealQueue(&f.waiting.deals.cashShop, "cash_shop") }

func (d *deals) queues() [4]*dealQueue {
	return [...]*dealQueue{d.shop, d.storage, d.trade, d.cashShop}
}

func (d *deals) cancel() {
	for _, q := range d.queues() {
		if q != nil {
			q.Cancel(nil)
		}
	}
	d.ledger = ledger{}
}

// ledgerForChange returns the ledger if a deal is waiting for the frame being folded, and otherwise nil.
func (f *folder) ledgerForChange() *ledger {
	d := &f.waiting.deals
	waiting := f.world.Trade.active()
	for _, q := range d.queues() {
		if q != nil && q.Len() > 0 {
			q.Progress(&f.m, q.Oldest(nil))
			waiting = true
		}
	}
	if !waiting {
		return nil
	}
	return &d.ledger
}

func (f *folder) noteMesosForDeal(change Change[int64]) {
	if l := f.ledgerForChange(); l != nil {
		l.addMesos(change)
	}
}

func (f *folder) noteItemsForDeal(changes []SlotChange) {
	if len(changes) == 0 {
		return
	}
	l := f.ledgerForChange()
	if l == nil {
		return
	}
	if f.waiting.uses.Len() > 0 || f.waiting.pickups.Len() > 0 || f.petMayChangeItems() {
		l.unreliable = true
	}
	for _, c := range changes {
		if c.ItemID.Known && c.PreviousQuantity.Known {
			l.addItem(c.ItemID.Value, c.Quantity.Value-c.PreviousQuantity.Value)
		} else {
			l.unreliable = true
		}
	}
}

// requestDeal also cancels the requests that the server has refused by only unlocking the client.
func (f *folder) requestDeal(q *dealQueue, d deal) {
	l := &f.waiting.deals.ledger
	if l.empty() {
		cancelDealsBefore(q, f.recent.unlocked)
	}
	if q.Len() == 0 {
		*l = ledger{}
	}
	d.frame = f.m.Index
	q.Add(&f.m, d)
}

func cancelDealsBefore(q *dealQueue, frame int) {
	q.Cancel(func(d *deal) bool { return d.frame < frame })
}

// An answeredDeal is a request with its result. Its action is empty if no request was seen.
type answeredDeal struct {
	deal
	proceeds Proceeds
	latency  Maybe[Interval]
}

// answerDeal settles a request with one of the actions, or with any if none is given. A server answers in
// order but ignores some requests, so this takes the oldest that the changes agree with, and cancels those before it.
func (f *folder) answerDeal(q *dealQueue, granted bool, actions ...string) answeredDeal {
	l := f.waiting.deals.ledger
	f.waiting.deals.ledger = ledger{}
	fits := func(d *deal) bool { return len(actions) == 0 || slices.Contains(actions, d.action) }
	agreeing := q.Oldest(func(d *deal) bool { return granted && fits(d) && d.agrees != nil && d.agrees(&l) })
	r := cmp.Or(agreeing, q.Oldest(fits))
	if r == nil {
		q.Unmatched()
		return answeredDeal{}
	}
	answered := answeredDeal{deal: r.Value, proceeds: l.proceeds()}
	wrong := false
	switch {
	case !granted:
		q.Count("refusals")
	case agreeing != nil:
		q.Count("effect_matches")
	case answered.agrees == nil:
	case l.empty() || l.unreliable: // some servers send the result first
		q.Count("effect_unverified")
	default:
		wrong = true
		q.Count("effect_mismatches")
		mismatch(f, q, "the changes to the character's items and mesos do not agree with the request to %s in frame %d",
			answered.action, r.Frame)
	}
	answered.latency = known(Interval(q.Settle(&f.m, r, !wrong).Latency))
	cancelDealsBefore(q, answered.frame)
	return answered
}

// A Transaction is the server's answer to a request to a shop, the storage or the cash shop. It is the event
// "shop_transaction", "storage_transaction" or "cash_shop_transaction".
type Transaction struct {
	// Place is "shop", "storage" or "cash_shop".
	Place string `json:"place"`
	// Action is "buy", "sell", "recharge", "put_in", "take_out", "put_in_mesos" or "take_out_mesos". It is
	// empty if neither the request nor the result says.
	Action string        `json:"action"`
	ItemID Maybe[uint32] `json:"item_id"`
	// Refused says that the server turned the request down. Result is its code.
	Refused bool `json:"refused"`
	Result  int  `json:"result"`
	Proceeds
	Latency Maybe[Interval] `json:"latency_ms"`
}

// EventKind implements [maple.Event].
func (e *Transaction) EventKind() string { return e.Place + "_transaction" }

func (a answeredDeal) transaction(place string, result int, granted bool) *Transaction {
	return &Transaction{
		Place: place, Action: a.action, ItemID: Maybe[uint32]{a.item.ItemID, a.item.ItemID != 0},
		Refused: !granted, Result: result, Proceeds: a.proceeds, Latency: a.latency,
	}
}

// WindowChanged is the event "shop_opened", "shop_closed", "storage_opened", "storage_closed", "cash_shop_opened" or
// "market_opened".
type WindowChanged struct {
	// Place is "shop", "storage", "cash_shop" or "market".
	Place       string        `json:"place"`
	Open        bool          `json:"open"`
	NPCTemplate Maybe[uint32] `json:"npc_template"`
}

// EventKind implements [maple.Event].
func (e *WindowChanged) EventKind() string { return e.Place + either(e.Open, "_opened", "_closed") }
