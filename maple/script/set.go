package script

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/maplewire/maplewire/maple"
	"github.com/maplewire/maplewire/maple/cipher"
	"github.com/maplewire/maplewire/maple/packet"
	"github.com/maplewire/maplewire/maple/wire"
)

// A Set is the scripts and opcode names of a folder, as they were when it was loaded. Any number of
// sessions may share it.
type Set struct {
	// Skipped has an error for each file or line that was left out.
	Skipped []error
	// Warn, if set, receives the first mistake of each script whose opcode has a layout of its own. That layout
	// is tried next, so the packet may not show the mistake. Several sessions may call Warn at once.
	Warn func(error)

	paths   []string
	folders []*folder
}

// Load reads MapleShark's Scripts folder, or the folder of one locale or version. It finds:
//
//	LOCALE/VERSION/Inbound/0x00AB.txt      the script of an opcode; also in Outbound, 接收 and 发送
//	LOCALE/VERSION/NAME.js                 the script of the opcodes that have that name
//	LOCALE/VERSION/PacketDefinitions.xml   opcode names; also send.properties and recv.properties
//	LOCALE/VERSION/Common.txt              shared code; also Common.js, and also in a folder above
//
// A path without LOCALE serves every locale, and one without VERSION every version. A script is compiled
// when its first packet arrives, so a mistake in it is not an error of Load.
func Load(dir string) (*Set, error) {
	root, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	l := &loader{Set: &Set{paths: []string{root}}, root: root}
	var common shared
	if numberOf(root) != unspecified { // the versions may share the code that is beside their folders
		beside, _ := list(filepath.Dir(root)) // if that folder cannot be read, there is none
		common = l.readShared(beside, common)
		for _, s := range common.sources() {
			l.paths = append(l.paths, filepath.Join(root, s.name))
		}
	}
	if err := l.readFolder(root, common, 0); err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(l.folders, (*folder).hasContent) {
		return nil, fmt.Errorf("%s has no scripts: expected files such as 8/83/Inbound/0x00AB.txt or 136/NAME.js", dir)
	}
	// Later folders take precedence.
	slices.SortStableFunc(l.folders, func(a, b *folder) int {
		return cmp.Or(cmp.Compare(a.version, b.version), cmp.Compare(a.locale, b.locale))
	})
	return l.Set, nil
}

// Paths returns the folder, and any file outside it that was read. Load the set again when one changes.
func (s *Set) Paths() []string { return slices.Clone(s.paths) }

// NeedsNames reports whether the set has neither a script that is filed by opcode nor any opcode names.
// Its scripts then run only if the version or [packet.WithNames] has their names.
func (s *Set) NeedsNames() bool {
	return !slices.ContainsFunc(s.folders, func(f *folder) bool { return len(f.byOpcode)+len(f.names) > 0 })
}

// Option adds the scripts and names to [packet.Decode]. Put it after any [packet.WithNames]. Like any added
// layout, a script is tried before the version's own layout.
func (s *Set) Option() packet.Option { return packet.WithLayoutSource(s.layouts) }

func (f *folder) hasContent() bool { return len(f.byOpcode)+len(f.byName)+len(f.names) > 0 }

func (f *folder) serves(p cipher.Profile) bool {
	return (f.version == unspecified || f.version == int(p.Version)) &&
		(f.locale == unspecified || f.locale == int(p.Locale))
}

// forProtocol merges the folders that serve a protocol.
func (s *Set) forProtocol(protocol string) *folder {
	merged := &folder{byOpcode: map[opcodeKey]*script{}, byName: map[string]*script{}}
	profile, _ := cipher.Lookup(protocol) // an unknown protocol gets only the folders of every version
	for _, f := range s.folders {
		if f.serves(profile) {
			maps.Copy(merged.byOpcode, f.byOpcode)
			maps.Copy(merged.byName, f.byName)
			merged.names = append(merged.names, f.names...)
		}
	}
	return merged
}

// layouts returns a row for each name of the folders, and a layout for each opcode that has a script.
func (s *Set) layouts(protocol string, known []*wire.Layout) []*wire.Layout {
	f := s.forProtocol(protocol)
	named := f.nameRows()
	rows := map[opcodeKey][]*wire.Layout{}
	for _, l := range slices.Concat(known, named) {
		key := opcodeKey{l.Dir, l.Opcode}
		rows[key] = append(rows[key], l)
	}
	layouts := slices.DeleteFunc(named, func(l *wire.Layout) bool { return rows[opcodeKey{l.Dir, l.Opcode}][0] != l })
	for key := range f.byOpcode {
		if rows[key] == nil {
			rows[key] = []*wire.Layout{wire.Name(wire.Spec{Opcode: key.opcode}, key.dir)}
		}
	}
	for _, key := range slices.SortedFunc(maps.Keys(rows), compareKeys) {
		found, spec := f.scriptFor(key, rows[key])
		if found == nil {
			continue
		}
		var warn func(error)
		if slices.ContainsFunc(rows[key], func(l *wire.Layout) bool { return l.Pathway != "" }) {
			warn = s.Warn
		}
		layouts = append(layouts, found.layout(spec, key.dir, warn))
	}
	return layouts
}

func compareKeys(a, b opcodeKey) int {
	return cmp.Or(cmp.Compare(a.dir, b.dir), cmp.Compare(a.opcode, b.opcode))
}

// nameRows puts the names that take precedence first.
func (f *folder) nameRows() (rows []*wire.Layout) {
	for _, names := range slices.Backward(f.names) {
		for opcode, name := range names.Opcodes {
			rows = append(rows, wire.Name(wire.Spec{Opcode: opcode, Name: name}, names.Dir))
		}
	}
	return rows
}

// scriptFor finds the script of an opcode, by its number or else by one of its names.
func (f *folder) scriptFor(key opcodeKey, rows []*wire.Layout) (*script, wire.Spec) {
	first := rows[0]
	spec := wire.Spec{
		Opcode: key.opcode, Name: cmp.Or(first.Name, unnamedOpcode(key.opcode)), Category: first.Category,
		// A fold cannot read a script's packet.
		ChangesState: first.ChangesState || first.Pathway != "" || first.Name == "",
	}
	if found := f.byOpcode[key]; found != nil {
		return found, spec
	}
	for _, l := range rows {
		if found := f.byName[strings.ToLower(l.Name)]; found != nil {
			spec.Name, spec.Connection = l.Name, l.Connection
			return found, spec
		}
	}
	return nil, spec
}

func unnamedOpcode(opcode maple.Opcode) string { return fmt.Sprintf("script_0x%04X", uint32(opcode)) }
