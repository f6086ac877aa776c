package wire_test

import (
	"fmt"

	"github.com/maplewire/maplewire/maple"
	"github.com/maplewire/maplewire/maple/wire"
)

type Emote struct {
	wire.FromServer
	Player uint32
	Face   int
}

func emote(p *Emote, c *wire.Codec) {
	wire.Int(c.ID("player"), wire.U32, "player_id", &p.Player)
	wire.Int(c, wire.U16, "face", &p.Face)
	c.Const(wire.U8, "reserved", 0)
}

func Example() {
	table := wire.NewTable(wire.Format{Name: "demo"}, wire.Define(wire.Spec{Opcode: 0xC1, Name: "emote"}, emote))

	b, _ := table.Encode(&Emote{Player: 7, Face: 3})
	fmt.Printf("% x\n", b)
	for path, f := range wire.Leaves(table.Fields("", maple.ServerToClient, b)) {
		fmt.Println(f.Offset, f.Type, path, f.Value(), f.Private)
	}
	fmt.Println(table.Decode("", maple.ServerToClient, b[:7]).Err)
	// Output:
	// c1 00 07 00 00 00 03 00 00
	// 2 u32 player_id 7 true
	// 6 u16 face 3 false
	// 8 u8 reserved 0 false
	// opcode 193, field face at offset 6: it runs past the end of the packet, which has 7 bytes
}
