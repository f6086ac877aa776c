package packet

import (
	"fmt"
	"io/fs"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/maplewire/maplewire/maple/cipher"
	"github.com/maplewire/maplewire/maple/layout"
	"github.com/maplewire/maplewire/maple/wire"
)

// A Version describes one version of the game, or one private server's fork: its opcodes, its layouts
// and its rules. Give it to [WithVersion]. Do not change or copy a Version after its first use.
// docs/forks.md is the guide.
//
// A version whose Name is a protocol that [cipher.Lookup] knows, such as "gms95", serves the sessions of
// that protocol. With any other name it is a fork: it serves the sessions of its Base, in the base's place.
type Version struct {
	// Name is a letter followed by letters, digits or underscores. Letter case does not matter.
	Name string
	// Base gives the layouts that this version does not replace. They are matched by name, never by
	// number. A fork also keeps the base's opcode numbers. Another protocol has only those that it lists.
	Base *Version
	// Inherit, if it is not nil, limits the layouts that come from Base to the opcodes with these names.
	Inherit []string
	// InheritSource says what those layouts were checked on, for this protocol. Evidence for the base says
	// nothing about another protocol, so there they are [wire.Unverified]. A fork keeps the base's evidence.
	InheritSource string

	// Opcodes has one row a line: the sender (C or S), a name, "=" and a number. A row may go on with the
	// kind of connection, a category, other names of the opcode, and the word "stateless":
	//
	//	C use_item  = 0x148
	//	S daily_gift = 0x200 world social DAILY_GIFT stateless
	//	S weather   = none
	//
	// A name that Base has takes the rest of its row from there. "none" removes an opcode.
	Opcodes string
	// Names are opcode-name files, applied after Opcodes. Each known name moves to the file's number,
	// together with its layouts. An opcode of the base is removed if the file gives its number to another.
	Names []Names

	// Layouts name their opcode in Spec.Name or Spec.OpcodeName, and leave Spec.Opcode zero. They replace
	// all of the base's layouts for that opcode.
	Layouts []*wire.Layout
	// Files has layout files, which work like Layouts. Every *.layout file in its top folder is loaded.
	// Keep files that are only included in a subfolder. Several files may be read at once.
	Files fs.FS
	// Blocks are the Go blocks that layout files may use, in addition to those of Base. One with the name
	// of a base's block replaces it, in the base's layout files too.
	Blocks []layout.Block

	// Rules are the server's behaviours. The zero value means the rules of Base.
	Rules Rules

	declared *declaration // set if a layout file declares the version

	parsing  sync.Once
	files    []*layout.File
	filesErr error

	building sync.Once
	built    *contents
	err      error
}

// Versions returns the built-in versions.
func Versions() []*Version {
	// V83 is last, so it is the one that an error names when a layout file fits no version.
	return []*Version{V300, VClassicWorld, V62, V95, V83}
}

// Protocol returns the name that the version's sessions have in [maple.Info], which also selects the
// cipher. For a fork it is the protocol of its base.
func (v *Version) Protocol() string {
	lineage := v.lineage()
	for _, ancestor := range lineage {
		if profile, err := cipher.Lookup(ancestor.Name); err == nil {
			return profile.Name
		}
	}
	return lineage[len(lineage)-1].name()
}

// Check returns the first mistake in the version or in its bases.
func (v *Version) Check() error {
	_, err := v.contents()
	return err
}

func (v *Version) name() string { return strings.ToLower(v.Name) }

// lineage returns v, its base, that one's base and so on. It stops before a version would repeat.
func (v *Version) lineage() []*Version {
	var lineage []*Version
	for ancestor := v; ancestor != nil && !slices.Contains(lineage, ancestor); ancestor = ancestor.Base {
		lineage = append(lineage, ancestor)
	}
	return lineage
}

func (v *Version) isFork() bool { return v.Base != nil && v.Base.Protocol() == v.Protocol() }

// rules returns the rules of the nearest version that has any. v may be nil.
func (v *Version) rules() Rules {
	for _, ancestor := range v.lineage() {
		if ancestor.Rules != (Rules{}) || ancestor.declared != nil {
			return ancestor.Rules
		}
	}
	return Rules{}
}

// contents builds the version on first use.
func (v *Version) contents() (*contents, error) {
	v.building.Do(func() {
		lineage := v.lineage()
		if lineage[len(lineage)-1].Base != nil {
			v.err = fmt.Errorf("version %s: its bases form a circle", v.Name)
			return
		}
		v.built, v.err = v.build(nil)
		if v.err == nil {
			v.built.table = wire.NewTable(v.format(profileNamed(v.Protocol())), v.built.rows()...)
		}
	})
	return v.built, v.err
}

// format lets the cipher profile, if there is one, decide the width of opcodes and the charset.
func (v *Version) format(profile *cipher.Profile) wire.Format {
	rules := v.rules()
	format := wire.Format{Name: v.name(), OpcodeSize: [2]int{2, 2}, Trailing: !rules.NoTrailingBytes}
	if profile == nil {
		return format
	}
	format.OpcodeSize = [2]int{profile.OpcodeWidth, profile.OpcodeWidth}
	if profile.Header != cipher.LongHeader {
		format.MaxSize = math.MaxUint16
	}
	if !rules.TextIsUTF16 {
		format.Charset = profile.Text
	}
	return format
}

// profileNamed returns nil for a protocol that has no cipher profile.
func profileNamed(protocol string) *cipher.Profile {
	profile, err := cipher.Lookup(protocol)
	if err != nil {
		return nil
	}
	return &profile
}
