package export

import (
	"cmp"
	_ "embed"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"unicode"

	"github.com/maplewire/maplewire/maple/wire"
)

//go:embed dissector.lua
var dissector string

// quietSamples ends the sampling of a layout: this many samples in a row showed no new field.
const quietSamples = 150

// The classes of field, named as Wireshark's Lua names its types.
const (
	classNested = "nested"
	classBool   = "bool"
	classInt    = "int64"
	classUint   = "uint64"
	classString = "string"
)

// WriteDissector writes the Lua dissector for the files of [NewWireshark]. It has a filter
// maple.PACKET.FIELD for the fields of the tables' layouts, which it finds by sampling
// them. Other fields are shown too, and filtered as maple.field == "PACKET.FIELD=VALUE".
func WriteDissector(w io.Writer, tables ...*wire.Table) error {
	found := filters{filterName("") + ".unread": classOf(wire.TypeBytes)}
	for _, table := range tables {
		for _, l := range table.Layouts() {
			found.sample(table, l)
		}
	}
	var rows strings.Builder
	for _, key := range slices.Sorted(maps.Keys(found)) {
		fmt.Fprintf(&rows, "\t[%q] = %q,\n", key, found[key])
	}
	_, err := io.WriteString(w, strings.Replace(dissector, "\t-- FIELDS\n", rows.String(), 1))
	return err
}

// filters maps the name of each filter to its class.
type filters map[string]string

func (fs filters) sample(table *wire.Table, l *wire.Layout) {
	random := rand.New(rand.NewPCG(uint64(l.Opcode), 0)) //nolint:gosec // the output must be repeatable
	for quiet := 0; quiet < quietSamples; quiet++ {
		b, err := table.Sample(l, random)
		if err != nil { // for example, the opcode has a name but no layout
			fs[filterName(l.Name)+".unread"] = classOf(wire.TypeBytes)
			return
		}
		known := len(fs)
		fs.add(filterName(l.Name), table.Fields(l.Connection, l.Dir, b))
		// A list that runs to the end of the packet is empty in a sample, so add bytes to fill it.
		fs.add(filterName(l.Name), table.Fields(l.Connection, l.Dir, append(b, make([]byte, 32)...)))
		if len(fs) > known {
			quiet = 0
		}
	}
}

func (fs filters) add(parent string, fields []wire.Field) {
	for _, f := range fields {
		key := string(appendFilterKey([]byte(parent), &f))
		if f.Type.IsNested() {
			fs.add(key, f.Fields)
		} else {
			fs[key] = widen(cmp.Or(fs[key], classOf(f.Type)), classOf(f.Type))
		}
	}
}

// widen returns a class for a field whose type differs between layouts.
func widen(a, b string) string {
	integers := []string{classBool, classInt, classUint}
	switch i, j := slices.Index(integers, a), slices.Index(integers, b); {
	case a == b:
		return a
	case i < 0 || j < 0:
		return classString
	default:
		return integers[max(i, j)]
	}
}

func classOf(t wire.Type) string {
	switch {
	case t.IsNested():
		return classNested
	case t == wire.U64 || t == wire.Packed:
		return classUint
	case t.IsInteger():
		return classInt
	case t == wire.TypeF32 || t == wire.TypeF64:
		return "double"
	case t.IsText():
		return classString
	default:
		return t.String() // bool, bytes and ipv4
	}
}

// appendFilterKey gives the elements of a list the list's own filter.
func appendFilterKey(parent []byte, f *wire.Field) []byte {
	if f.Name == "" {
		return parent
	}
	return appendFilterName(append(parent, '.'), f.Name)
}

func filterName(name string) string { return string(appendFilterName(nil, name)) }

// appendFilterName keeps only the characters that Wireshark allows, which are also safe in a Lua string.
// A letter outside ASCII becomes its code point, so that names in other scripts stay distinct.
func appendFilterName(b []byte, name string) []byte {
	if name != "" && !strings.ContainsFunc(name, needsEscape) {
		return append(b, name...)
	}
	for _, r := range strings.ToLower(cmp.Or(name, "unknown")) {
		switch {
		case !needsEscape(r):
			b = append(b, byte(r))
		case unicode.In(r, unicode.Letter, unicode.Mark, unicode.Digit):
			b = fmt.Appendf(b, "u%04x", r)
		default:
			b = append(b, '_')
		}
	}
	return b
}

func needsEscape(r rune) bool { return (r < 'a' || r > 'z') && r != '_' && (r < '0' || r > '9') }
