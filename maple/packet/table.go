package packet

import (
	"slices"
	"strings"

	"github.com/maplewire/maplewire/maple"
	"github.com/maplewire/maplewire/maple/layout"
	"github.com/maplewire/maplewire/maple/wire"
)

// Table returns the layouts of a version, given by its name or its protocol, such as [GMS83]. They are the
// ones that [Decode] uses with the same options. An unknown version starts out empty.
//
// Table panics if the version has a mistake. Call [Check] first if the options come from a user's files.
func Table(protocol string, options ...Option) *wire.Table {
	draft := newDraft(options)
	if draft.err != nil {
		panic(draft.err)
	}
	v := draft.versionOrEmpty(protocol)
	return draft.table(v, v.format(profileNamed(v.Protocol())))
}

// LookupVersion returns the version that has the name, or that serves the protocol of that name. It
// returns nil if neither the options nor the library have one.
func LookupVersion(name string, options ...Option) *Version { return newDraft(options).version(name) }

// Check returns the first mistake in the options: a wrong [Version], a name for an opcode above 16 bits, or a
// packet of a layout file that names an opcode or a block which its version does not have. [Decode] fails
// each session's opening with the same error.
func Check(options ...Option) error { return newDraft(options).check() }

// tableDraft is what the options have said.
type tableDraft struct {
	versions []*Version // the built-in ones first
	files    []*layout.File
	names    []Names
	edits    []func(*rowList)
	err      error
}

func newDraft(options []Option) *tableDraft {
	d := &tableDraft{versions: Versions()}
	for _, option := range options {
		option(d)
	}
	return d
}

func (d *tableDraft) version(name string) *Version {
	if profile := profileNamed(name); profile != nil {
		name = profile.Name
	}
	for _, v := range slices.Backward(d.versions) {
		if strings.EqualFold(v.Name, name) || v.Protocol() == name {
			return v
		}
	}
	return nil
}

// versionOrEmpty never falls back to another version's layouts: the packets of an unknown one stay raw.
func (d *tableDraft) versionOrEmpty(protocol string) *Version {
	if v := d.version(protocol); v != nil {
		return v
	}
	if profile := profileNamed(protocol); profile != nil {
		protocol = profile.Name
	}
	return emptyVersion(protocol)
}

func (d *tableDraft) check() error {
	if d.err != nil {
		return d.err
	}
	for _, names := range d.names {
		if err := names.checkWidth(); err != nil {
			return err
		}
	}
	// The built-in versions are tested, and are only built when they are needed.
	for _, v := range d.versions[len(Versions()):] {
		if err := v.Check(); err != nil {
			return err
		}
	}
	if len(d.files) == 0 {
		return nil
	}
	var protocols []string
	for _, v := range slices.Backward(d.versions) {
		protocols = append(protocols, v.name())
	}
	target := func(protocol string) layout.Target { return d.target(d.versionOrEmpty(protocol)) }
	for _, file := range d.files {
		if err := file.Check(target, protocols); err != nil {
			return err
		}
	}
	return nil
}

// target lets a layout file use the version's opcode names, and then those of the names files.
func (d *tableDraft) target(v *Version) layout.Target {
	target := v.mustContents().target
	own := target.Opcode
	var given map[maple.Direction]map[string]maple.Opcode
	target.Opcode = func(dir maple.Direction, connection, name string) (wire.Spec, bool) {
		if spec, found := own(dir, connection, name); found {
			return spec, true
		}
		if given == nil {
			given = numbersByName(d.names)
		}
		number, found := given[dir][name]
		return wire.Spec{Opcode: number}, found
	}
	return target
}

func (d *tableDraft) table(v *Version, format wire.Format) *wire.Table {
	c := v.mustContents()
	if len(d.edits) == 0 && format == c.table.Format() {
		return c.table
	}
	list := &rowList{version: v, target: d.target(v), rows: c.rows()}
	for _, edit := range d.edits {
		edit(list)
	}
	return wire.NewTable(format, list.rows...).With(list.added...)
}
