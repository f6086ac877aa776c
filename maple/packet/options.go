package packet

import (
	"maps"
	"slices"

	"github.com/maplewire/maplewire/maple"
	"github.com/maplewire/maplewire/maple/layout"
	"github.com/maplewire/maplewire/maple/wire"
)

// An Option adds to the tables of [Decode] and [Table]. A later one takes precedence.
type Option func(*tableDraft)

// tableDraft is a table's rows, in the order in which they will be tried.
type tableDraft struct {
	protocol string
	rows     []*wire.Layout
}

// WithLayouts adds layouts to one protocol version, or to all if protocol is empty.
// They are tried first, so a packet that they do not consume still gets a built-in one.
func WithLayouts(protocol string, layouts ...*wire.Layout) Option {
	layouts = slices.Clone(layouts)
	return func(d *tableDraft) {
		if protocol == "" || protocol == d.protocol {
			d.add(layouts)
		}
	}
}

// WithLayoutFile is [WithLayouts] for a layout file, which names its own versions.
func WithLayoutFile(file *layout.File) Option {
	return func(d *tableDraft) { d.add(file.Layouts(d.protocol)) }
}

// WithNames names opcodes in every version. One that has a layout keeps the layout's
// name, on which handlers and filters rely.
func WithNames(names Names) Option {
	dir, byOpcode := names.Dir, maps.Clone(names.Opcodes)
	return func(d *tableDraft) {
		known := map[maple.Opcode]*wire.Layout{}
		for _, l := range d.rows {
			if l.Dir == dir && (known[l.Opcode] == nil || l.Pathway != "") {
				known[l.Opcode] = l
			}
		}
		var rows []*wire.Layout
		for opcode, name := range byOpcode {
			spec := wire.Spec{Opcode: opcode, Name: name}
			if l := known[opcode]; l != nil && l.Pathway != "" {
				continue
			} else if l != nil {
				spec.Category = l.Category
			}
			rows = append(rows, wire.Name(spec, dir))
		}
		d.add(rows)
	}
}

// add puts rows first, in place of any that only name their opcodes.
func (d *tableDraft) add(rows []*wire.Layout) {
	added := [2]map[maple.Opcode]bool{{}, {}}
	for _, l := range rows {
		added[l.Dir][l.Opcode] = true
	}
	d.rows = slices.Concat(rows, slices.DeleteFunc(d.rows, func(l *wire.Layout) bool {
		return l.Pathway == "" && added[l.Dir][l.Opcode]
	}))
}

func extend(format wire.Format, options []Option) *wire.Table {
	table := builtIn(format.Name)
	if len(options) == 0 && format == table.Format() {
		return table
	}
	draft := tableDraft{format.Name, builtInRows(format.Name)}
	for _, option := range options {
		option(&draft)
	}
	return wire.NewTable(format, draft.rows...)
}
