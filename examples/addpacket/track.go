package main

import (
	"github.com/maplewire/maplewire/maple"
	"github.com/maplewire/maplewire/maple/packet"
)

// StashGrew is the event for a stash that is larger than any before it.
type StashGrew struct {
	Mob   packet.MobID `json:"mob" redact:"mob"`
	Items int          `json:"items"`
}

// EventKind implements [maple.Event].
func (*StashGrew) EventKind() string { return "stash_grew" }

// largest is the state: the most items that one stash of the session has held.
var largest maple.Local[int]

func trackStashes(next maple.Handler) maple.Handler {
	return maple.HandlerFunc(func(w maple.Writer, m maple.Message) error {
		stash, ok := m.Packet.(*Stash)
		if !ok {
			return next.ServeMessage(w, m)
		}
		items, record := 0, largest.Get(m.Session)
		for _, stack := range stash.Stacks {
			items += stack.Amount
		}
		grew := items > *record
		*record = max(*record, items)
		if err := next.ServeMessage(w, m); err != nil || !grew {
			return err
		}
		return next.ServeMessage(w, m.WithEvent(&StashGrew{Mob: stash.Mob, Items: items}))
	})
}
