package retail

import (
	"reflect"

	"github.com/maplewire/maplewire/maple"
	"github.com/maplewire/maplewire/maple/wire"
)

// A Patch is the last number of a version.
type Patch uint8

// The patches that have layouts. They have the same opcodes, and other patches do not.
const (
	Patch0 Patch = 0
	Patch5 Patch = 5
)

// Layouts returns the rows of a patch's opcode table.
func Layouts(patch Patch) []*wire.Layout {
	b := builder{patch: patch}
	groupRows(&b)
	combatRows(&b)
	rewardRows(&b)
	otherRows(&b)
	return b.layouts
}

type builder struct {
	patch    Patch
	category maple.Category // of the rows that follow
	layouts  []*wire.Layout
}

type packet[T any] interface {
	*T
	wire.Packet
	layout(codec)
}

func layoutIn[T any, P packet[T]](patch Patch) func(P, *wire.Codec) {
	return func(p P, c *wire.Codec) { p.layout(codec{c, patch}) }
}

func (b *builder) spec(opcode maple.Opcode, name string) wire.Spec {
	return wire.Spec{Opcode: opcode, Name: name, Category: b.category}
}

// add binds a type to its one opcode.
func add[T any, P packet[T]](b *builder, opcode maple.Opcode, name string) {
	b.layouts = append(b.layouts, wire.Define(b.spec(opcode, name), layoutIn[T, P](b.patch)))
}

// addVariant binds a type to one of its opcodes. Decoding starts from a copy of blank, and is
// selects the packets that are encoded with this row.
func addVariant[T any, P packet[T]](b *builder, opcode maple.Opcode, name string, blank T, is func(P) bool) {
	create, pathway := func() P { return new(blank) }, reflect.TypeFor[T]().String()
	b.layouts = append(b.layouts, wire.DefineFunc(b.spec(opcode, name), pathway, create, layoutIn[T, P](b.patch), is))
}

// name adds an opcode that has no layout.
func (b *builder) name(opcode maple.Opcode, name string) {
	b.layouts = append(b.layouts, wire.Name(b.spec(opcode, name), maple.ServerToClient))
}
