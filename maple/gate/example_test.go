package gate_test

import (
	"context"
	"fmt"
	"log"
	"time"

	"github.com/maplewire/maplewire/maple"
	"github.com/maplewire/maplewire/maple/cipher"
	"github.com/maplewire/maplewire/maple/fold"
	"github.com/maplewire/maplewire/maple/frame"
	"github.com/maplewire/maplewire/maple/gate"
	"github.com/maplewire/maplewire/maple/mapletest"
	"github.com/maplewire/maplewire/maple/packet"
	"github.com/maplewire/maplewire/maple/policy"
)

var stages = maple.Chain(frame.Split(), cipher.Decrypt(), packet.Decode(), fold.Track())

// Potions get a cooldown, and the policy that serves them does not change.
func ExampleRequests() {
	g, err := gate.New(gate.Options{Name: "item_use", Cooldown: 5 * time.Second})
	if err != nil {
		log.Fatal(err)
	}
	chain := maple.Chain(stages, gate.Requests[*packet.UseItem](g), policy.UseItem())

	drink := &packet.UseItem{Slot: 1, ItemID: 2000000}
	session := mapletest.Entry(packet.Classic300).Add(drink, drink).Wait(5 * time.Second).Add(drink)
	if err := session.Serve(context.Background(), chain.Then(nil)); err != nil {
		log.Fatal(err)
	}
	fmt.Println(g.Status().Completed, "let through,", g.Status().RejectedByCooldown, "too soon")
	// Output: 2 let through, 1 too soon
}
