// Package gate decides when a policy may act: on which [Trigger], how soon again, and how
// many times on one connection. It is in the extension and output tier.
//
//	g, err := gate.New(gate.Options{Name: "item_use", Cooldown: 5 * time.Second, Budget: 3})
//	chain := maple.Chain(stages, gate.Requests[*packet.UseItem](g), policy.UseItem())
//
// [Requests] goes above any policy that answers requests, which need not know of it. [Gate.Run] drives a
// [Task], which is a policy that sends without a request. Either way the gate counts for each connection
// separately, waits for the end of a script, and reports what it does as an [Event] and in its [Status].
package gate
