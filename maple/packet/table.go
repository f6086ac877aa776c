package packet

import (
	"math"
	"slices"
	"sync"

	"golang.org/x/text/encoding/charmap"

	"github.com/maplewire/maplewire/maple/wire"
)

// Table returns the built-in layouts of a protocol version, such as [GMS83]. The
// table of any other version is empty.
func Table(protocol string) *wire.Table {
	switch protocol {
	case Classic300:
		return classicTable()
	case GMS83:
		return gmsTable()
	default:
		return wire.NewTable(wire.Format{Name: protocol, MaxSize: math.MaxUint16, Trailing: true})
	}
}

var classicTable = sync.OnceValue(func() *wire.Table {
	format := wire.Format{Name: Classic300, MaxSize: math.MaxUint16}
	return wire.NewTable(format, slices.Concat[[]*wire.Layout](
		// Logging in, and the player's own character.

		// The map, and what moves on it.
		classicFieldLayouts(),

		// What has only a shape.
		embeddedLayouts(Classic300),
	)...)
})

var gmsTable = sync.OnceValue(func() *wire.Table {
	format := wire.Format{Name: GMS83, MaxSize: math.MaxUint16, Trailing: true, Charset: charmap.ISO8859_1}
	return wire.NewTable(format, slices.Concat[[]*wire.Layout](
		// Logging in, and the player's own character.

		// The map, and what moves on it.
		gmsFieldLayouts(),

		// What has only a name.
		gmsNames(),
	)...)
})
