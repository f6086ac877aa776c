package packet

import (
	"math"
	"slices"
	"sync"

	"golang.org/x/text/encoding/charmap"

	"github.com/maplewire/maplewire/maple/cipher"
	"github.com/maplewire/maplewire/maple/wire"
)

// Table returns the layouts of a protocol version, such as [GMS83], as [Decode] has
// them with the same options. A version that has none built in starts out empty.
func Table(protocol string, options ...Option) *wire.Table {
	if profile, err := cipher.Lookup(protocol); err == nil {
		return extend(formatOf(profile.Name, &profile), options)
	}
	return extend(formatOf(protocol, nil), options)
}

func builtIn(protocol string) *wire.Table {
	switch protocol {
	case Classic300:
		return classicTable()
	case GMS83:
		return gmsTable()
	default:
		return wire.NewTable(wire.Format{Name: protocol, Trailing: true})
	}
}

// formatOf lets the profile, if there is one, decide the opcodes' width and the charset.
func formatOf(protocol string, profile *cipher.Profile) wire.Format {
	format := builtIn(protocol).Format()
	if profile == nil {
		return format
	}
	format.OpcodeSize = [2]int{profile.OpcodeWidth, profile.OpcodeWidth}
	if protocol != Classic300 { // whose text is all UTF-16
		format.Charset = profile.Text
	}
	return format
}

var classicTable = sync.OnceValue(func() *wire.Table {
	return wire.NewTable(wire.Format{Name: Classic300, MaxSize: math.MaxUint16}, classicRows()...)
})

var gmsTable = sync.OnceValue(func() *wire.Table {
	format := wire.Format{Name: GMS83, MaxSize: math.MaxUint16, Trailing: true, Charset: charmap.ISO8859_1}
	return wire.NewTable(format, gmsRows()...)
})

// builtInRows keeps the order of the lists, which gives a literal its opcode.
func builtInRows(protocol string) []*wire.Layout {
	switch protocol {
	case Classic300:
		return slices.Clone(classicRows())
	case GMS83:
		return slices.Clone(gmsRows())
	default:
		return nil
	}
}

var classicRows = sync.OnceValue(func() []*wire.Layout {
	return slices.Concat(
		// Logging in, and the player's own character.
		classicCharacterLayouts(),

		// The map, and what moves on it.
		classicFieldLayouts(),

		// What has only a shape.
		embeddedLayouts(Classic300),
	)
})

var gmsRows = sync.OnceValue(func() []*wire.Layout {
	return slices.Concat(
		// Logging in, and the player's own character.
		gmsCharacterLayouts(),

		// The map, and what moves on it.
		gmsFieldLayouts(),

		// What has only a name.
		gmsNames(),
	)
})
