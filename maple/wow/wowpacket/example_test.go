package wowpacket_test

import (
	"fmt"

	"github.com/maplewire/maplewire/maple/wow/wowpacket"
)

// One type serves every version.
func ExampleTable() {
	for _, protocol := range []string{wowpacket.Vanilla, wowpacket.Wrath} {
		b, err := wowpacket.Table(protocol).Encode(&wowpacket.SpellFailure{Caster: 0x96, CastCount: 1, Spell: 133})
		fmt.Printf("%s: % x %v\n", protocol, b, err)
	}
	// Output:
	// wow112: 33 01 01 96 85 00 00 00 00 <nil>
	// wow335: 33 01 01 96 01 85 00 00 00 00 <nil>
}
