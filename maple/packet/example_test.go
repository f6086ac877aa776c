package packet_test

import (
	"fmt"

	"github.com/maplewire/maplewire/maple"
	"github.com/maplewire/maplewire/maple/packet"
	"github.com/maplewire/maplewire/maple/wire"
)

func ExampleTable() {
	table, b := packet.Table(packet.GMS83), []byte{0xFA, 0, 7, 0, 0, 0, 75}
	result := table.Decode(packet.World, maple.ServerToClient, b)
	fmt.Println(result.Layout.Name, result.Coverage)
	for path, f := range wire.Leaves(table.Fields(packet.World, maple.ServerToClient, b)) {
		fmt.Println(f.Offset, path, f.Value())
	}
	// Output:
	// mob_hp full
	// 2 oid 7
	// 6 percent 75
}
