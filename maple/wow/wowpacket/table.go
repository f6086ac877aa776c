package wowpacket

import (
	"math"
	"reflect"
	"sync"

	"github.com/maplewire/maplewire/maple"
	"github.com/maplewire/maplewire/maple/wire"
	"github.com/maplewire/maplewire/maple/wow/internal/retail"
)

// Table returns the opcode table of a protocol. That of an unknown one is empty.
// Opcodes have four bytes in both directions unless the version has layouts.
func Table(protocol string) *wire.Table {
	if table, ok := tables[protocol]; ok {
		return table()
	}
	return wire.NewTable(wire.Format{Name: protocol, OpcodeSize: [2]int{4, 4}})
}

var tables = map[string]func() *wire.Table{
	Vanilla:    lazyTable(Vanilla, math.MaxUint16, rows),
	TBC:        lazyTable(TBC, math.MaxUint16, rows),
	Wrath:      lazyTable(Wrath, 1<<23-1, rows),
	Undecided:  lazyTable(Undecided, math.MaxUint16, openingRows),
	Retail:     retailTable(Retail, retail.Patch0),
	Retail1125: retailTable(Retail1125, retail.Patch5),
}

func lazyTable(protocol string, maxSize int, rows func(*builder)) func() *wire.Table {
	return sync.OnceValue(func() *wire.Table {
		b := builder{version: versionOf[protocol]}
		rows(&b)
		format := wire.Format{Name: protocol, MaxSize: maxSize, Trailing: true}
		format.OpcodeSize[maple.ClientToServer] = 4
		return wire.NewTable(format, b.layouts...)
	})
}

// builder collects the rows that one version has.
type builder struct {
	version  versions
	category maple.Category // of the rows that follow
	layouts  []*wire.Layout
}

// row says which versions have an opcode, and in which of them recorded traffic
// confirms its layout.
type row struct {
	opcode       maple.Opcode
	name         string
	in, captured versions
}

func (b *builder) spec(r row) wire.Spec {
	spec := wire.Spec{Opcode: r.opcode, Name: r.name, Category: b.category}
	if r.captured&b.version != 0 {
		spec.Status = wire.Captured
	}
	return spec
}

type packet[T any] interface {
	*T
	wire.Packet
	layout(codec)
}

func layoutIn[T any, P packet[T]](version versions) func(P, *wire.Codec) {
	return func(p P, c *wire.Codec) { p.layout(codec{c, version}) }
}

// add binds a type to its one opcode.
func add[T any, P packet[T]](b *builder, r row) {
	if r.in&b.version != 0 {
		b.layouts = append(b.layouts, wire.Define(b.spec(r), layoutIn[T, P](b.version)))
	}
}

// addVariant binds a type to one of its opcodes or directions. Decoding starts from a
// copy of blank, and is selects the packets that are encoded with this row.
func addVariant[T any, P packet[T]](b *builder, r row, blank T, is func(P) bool) {
	if r.in&b.version != 0 {
		create := func() P { return new(blank) }
		name := reflect.TypeFor[T]().String()
		b.layouts = append(b.layouts, wire.DefineFunc(b.spec(r), name, create, layoutIn[T, P](b.version), is))
	}
}

// name adds an opcode that has no layout.
func (b *builder) name(dir maple.Direction, in versions, opcode maple.Opcode, name string) {
	if in&b.version != 0 {
		b.layouts = append(b.layouts, wire.Name(b.spec(row{opcode: opcode, name: name}), dir))
	}
}
