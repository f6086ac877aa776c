package packet

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/maplewire/maplewire/maple"
	"github.com/maplewire/maplewire/maple/layout"
	"github.com/maplewire/maplewire/maple/wire"
)

// An Option adds to the tables of [Decode] and [Table]. A later one takes precedence.
type Option func(*tableDraft)

// WithVersion adds a version. It serves the sessions of its [Version.Protocol], in place of the built-in
// version and of any version that was added before it. A driver can still choose an earlier one by giving
// its name as the session's protocol. All other options apply on top of the version.
func WithVersion(v *Version) Option {
	return func(d *tableDraft) {
		if v == nil {
			d.err = cmp.Or(d.err, errors.New("packet.WithVersion: the version is nil"))
			return
		}
		d.versions = append(d.versions, v)
	}
}

// WithLayouts adds layouts to one version and its forks, or to all versions if protocol is empty. They
// keep their own opcode numbers. They are tried first, so a packet that they do not consume still gets the
// version's layout.
func WithLayouts(protocol string, layouts ...*wire.Layout) Option {
	layouts = slices.Clone(layouts)
	protocol = strings.ToLower(protocol)
	return func(d *tableDraft) {
		d.edits = append(d.edits, func(list *rowList) {
			target := list.target
			if protocol == "" || strings.EqualFold(protocol, target.Protocol) ||
				slices.Contains(target.ForkOf, protocol) {
				list.add(layouts)
			}
		})
	}
}

// WithLayoutFile is [WithLayouts] for a layout file, which names its own versions. If the file has a
// "version" statement, it is [WithVersion] for the version that the file describes.
func WithLayoutFile(file *layout.File) Option {
	return func(d *tableDraft) {
		if file.Version() != nil {
			d.addDeclared(file)
			return
		}
		d.files = append(d.files, file)
		d.edits = append(d.edits, func(list *rowList) { list.add(list.layoutsOf(file)) })
	}
}

func (d *tableDraft) addDeclared(file *layout.File) {
	v, err := declaredVersion(file, d.versions)
	if err != nil {
		d.err = cmp.Or(d.err, err)
		return
	}
	d.versions = append(d.versions, v)
}

// WithNames names opcodes in every version, and lets layout files use those names. An opcode that has a
// layout keeps the layout's name, on which handlers and filters rely. No layout moves: for that, put the
// names in a [Version]. An opcode above 16 bits is a mistake, which [Check] and [Decode] report.
func WithNames(names Names) Option {
	names.Opcodes = maps.Clone(names.Opcodes)
	return func(d *tableDraft) {
		d.names = append(d.names, names)
		d.edits = append(d.edits, func(list *rowList) { list.rename(names) })
	}
}

// rowList is a table's rows, in the order in which they will be tried.
type rowList struct {
	version *Version
	target  layout.Target
	added   []*wire.Layout // by the options
	rows    []*wire.Layout // the version's own
}

// add puts rows first, in place of any that only name their opcodes.
func (list *rowList) add(rows []*wire.Layout) {
	added := [2]map[maple.Opcode]bool{{}, {}}
	for _, l := range rows {
		added[l.Dir][l.Opcode] = true
	}
	replaced := func(l *wire.Layout) bool { return l.Pathway == "" && added[l.Dir][l.Opcode] }
	list.added = slices.Concat(rows, slices.DeleteFunc(list.added, replaced))
	list.rows = slices.DeleteFunc(list.rows, replaced)
}

// rename names the opcodes that have no layout.
func (list *rowList) rename(names Names) {
	known := map[maple.Opcode]*wire.Layout{}
	for _, l := range slices.Concat(list.added, list.rows) {
		if l.Dir == names.Dir && (known[l.Opcode] == nil || l.Pathway != "") {
			known[l.Opcode] = l
		}
	}
	var rows []*wire.Layout
	for opcode, name := range names.Opcodes {
		spec := wire.Spec{Opcode: opcode, Name: name}
		if old := known[opcode]; old != nil {
			if old.Pathway != "" {
				continue
			}
			spec.Category, spec.ChangesState = old.Category, old.ChangesState
		}
		rows = append(rows, wire.Name(spec, names.Dir))
	}
	list.add(rows)
}
