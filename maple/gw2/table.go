package gw2

import (
	_ "embed"
	"slices"
	"strings"
	"sync"

	"github.com/maplewire/maplewire/maple"
	"github.com/maplewire/maplewire/maple/layout"
	"github.com/maplewire/maplewire/maple/summary"
	"github.com/maplewire/maplewire/maple/wire"
)

// Protocol is the game's name in [maple.Info].
const Protocol = "gw2"

//go:embed client.layout
var clientLayouts string

// How the inspector's notes say that the client builds a message. It is a label
// only: every message is decoded by its layout.
const (
	schemaDriven = "schema"
	manual       = "manual"
	hybrid       = "hybrid"
	unstated     = "not stated"
)

// builtIn gives each message of client.layout its pathway and its schema.
var builtIn = map[maple.Opcode]struct{ pathway, schema string }{
	0x0001: {manual, "01"},
	0x0002: {schemaDriven, "01 04"},
	0x0004: {schemaDriven, "01 03 04 02 " + motionSchema},
	0x0009: {schemaDriven, "01 03 04 02 04 14 " + motionSchema},
	0x000B: {schemaDriven, "01 03 04 02 04 14 " + motionSchema + " 08 08 0F(04 04 0F(0A))"},
	0x0011: {unstated, "01 03"},
	0x0012: {hybrid, "01 04 04 08 04 02 02 02"},
	0x0017: {schemaDriven, "01 03 04 02 04 14"},
	0x0018: {manual, "01 03 04 0A 08 03 02 04 14"},
	0x001A: {schemaDriven, "01 03 04 02 09 04 09 09 02 02"},
	0x0023: {manual, "01"},
	0x00DD: {manual, "01 04"},
	0x00E5: {schemaDriven, "01 04"},
	0x0100: {schemaDriven, "01 0D 02 04 02"},
	0x010E: {schemaDriven, "01 04 04"},
	0x010F: {schemaDriven, "01 04"},
	0x0113: {schemaDriven, "01 04 11(04) 0B 02"},
}

const motionSchema = "0F(09 04 0F(09) 0F(09) 02 02)"

var builtInTable = sync.OnceValue(func() *wire.Table {
	file, err := layout.Parse("client.layout", strings.NewReader(clientLayouts))
	if err != nil {
		panic(err) // the file is part of the program
	}
	layouts := file.Layouts(Protocol)
	for _, l := range layouts {
		l.Name, l.Pathway = "CMSG_"+strings.ToUpper(l.Name), builtIn[l.Opcode].pathway
	}
	format := wire.Format{Name: Protocol, Unframed: [2]bool{maple.ClientToServer: true}}
	return wire.NewTable(format, layouts...)
})

// Table returns the built-in messages. Extend it with [wire.Table.With].
func Table() *wire.Table { return builtInTable() }

// Stages returns the stages that split and decode messages: "gw2.Split" and
// "gw2.Decode". The given layouts are tried before the built-in ones.
func Stages(layouts ...*wire.Layout) maple.Middleware {
	layouts = slices.Clone(layouts)
	table := sync.OnceValue(func() *wire.Table { return Table().With(layouts...) })
	decode := wire.Decoder("gw2.Decode", splitName, func(*maple.Session) *wire.Table { return table() })
	return maple.Chain(split(table), decode, summarize)
}

// summarize takes the place of a fold: client messages alone are not enough to build
// state.
func summarize(next maple.Handler) maple.Handler {
	return maple.HandlerFunc(func(w maple.Writer, m maple.Message) error {
		summary.Note(&m)
		return next.ServeMessage(w, m)
	})
}
