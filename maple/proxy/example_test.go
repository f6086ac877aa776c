package proxy_test

import (
	"fmt"

	"github.com/maplewire/maplewire/maple"
	"github.com/maplewire/maplewire/maple/cipher"
	"github.com/maplewire/maplewire/maple/frame"
	"github.com/maplewire/maplewire/maple/packet"
	"github.com/maplewire/maplewire/maple/proxy"
	"github.com/maplewire/maplewire/maple/redact"
)

// Redacted packets are for people, so they belong in a side branch.
func ExampleForward() {
	stages := maple.Chain(frame.Split(), cipher.Decrypt(), packet.Decode())
	fmt.Println(maple.Check(maple.Chain(stages, redact.Packets()).Then(proxy.Forward())))
	fmt.Println(maple.Check(maple.Chain(stages, maple.Tap(redact.Packets().Then(nil))).Then(proxy.Forward())))
	// Output:
	// proxy.Forward is below redact.Packets: put redact.Packets in a Tap
	// <nil>
}
