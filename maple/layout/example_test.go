package layout_test

import (
	"fmt"
	"log"
	"strings"

	"github.com/maplewire/maplewire/maple"
	"github.com/maplewire/maplewire/maple/layout"
	"github.com/maplewire/maplewire/maple/wire"
)

func Example() {
	file, err := layout.Parse("shop.layout", strings.NewReader(`
S 0x2A price_list
  u8 count
  repeat count as offers:
    u16 item_id
    u16 price
`))
	if err != nil {
		log.Fatal(err)
	}
	table := wire.NewTable(wire.Format{}, file.Layouts("")...)
	result := table.Decode("", maple.ServerToClient, []byte{0x2A, 0, 1, 7, 0, 50, 0})
	if record, ok := result.Packet.(*layout.Record); ok {
		fmt.Println(layout.Get[int](record, "offers[0].price"))
		fmt.Println(layout.Set(record, "offers[0].price", 99))
		fmt.Println(table.Encode(record))
	}
	// Output:
	// 50 <nil>
	// <nil>
	// [42 0 1 7 0 99 0] <nil>
}
