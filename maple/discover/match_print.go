package discover

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/maplewire/maplewire/internal/lazyregexp"
	"github.com/maplewire/maplewire/maple"
)

// WriteTable writes the pairs and their totals. Unpaired opcodes that were never seen are only counted.
func (m *Matching) WriteTable(w io.Writer) error {
	table := [][]string{{"OLD", "NEW", "SHIFT", "CERTAINTY", "OLD FRAMES", "NEW FRAMES", "NAME"}}
	counts := map[Certainty]int{}
	for _, p := range m.Pairs {
		counts[p.Certainty]++
		number, shift := Key{Dir: p.Dir, Number: p.New}.String(), fmt.Sprintf("%+d", p.shift())
		if p.Certainty == Unpaired {
			number, shift = "-", "-"
		}
		if p.Certainty != Unpaired || p.OldFrames > 0 {
			table = append(table, []string{
				Key{Dir: p.Dir, Number: p.Old}.String(), number, shift, string(p.Certainty),
				strconv.Itoa(p.OldFrames), strconv.Itoa(p.NewFrames), cmp.Or(p.Name, "-"),
			})
		}
	}
	var totals, added []string
	for _, grade := range []Certainty{Certain, Likely, Inferred, Possible, Unpaired} {
		totals = append(totals, fmt.Sprintf("%d %s", counts[grade], grade))
	}
	for _, key := range m.Added {
		added = append(added, key.String())
	}
	_, err := fmt.Fprintf(w, "%s\nNew opcodes with no pair: %s\n%s to %s: %s\n", aligned("", table),
		cmp.Or(strings.Join(added, ", "), "none"), m.OldProtocol, m.NewProtocol, strings.Join(totals, ", "))
	return err
}

// WriteNames writes a .properties file that gives the old names of one sender their new numbers. An old
// opcode with no name is called, for example, was_00F8. A pair that is not trusted is a comment.
//
// Numbers whose meaning is not known get a name such as unknown_00F8. That stops a version with the same
// protocol from reading them with the layouts that they had before.
func (m *Matching) WriteNames(w io.Writer, dir maple.Direction) error {
	var text strings.Builder
	fmt.Fprintf(&text, "# The %s's opcodes of %s, matched from %s.\n", dir.Sender(), m.NewProtocol, m.OldProtocol)
	// The unknown numbers come first: the last name of a number wins, so a user can uncomment a guess.
	for _, number := range m.unknownNumbers(dir) {
		fmt.Fprintf(&text, "unknown_%04X = 0x%04[1]X\n", uint32(number))
	}
	used := map[string]bool{}
	for _, p := range m.Pairs {
		if p.Dir != dir || p.Certainty == Unpaired {
			continue
		}
		name := p.Name
		// A second match must not keep the made-up names of the first, since they could be made again.
		if name == "" || used[strings.ToLower(name)] || madeUpName().MatchString(name) {
			name = fmt.Sprintf("was_%04X", uint32(p.Old))
		}
		used[strings.ToLower(name)] = true
		if !p.Trusted() {
			text.WriteString("# ")
		}
		fmt.Fprintf(&text, "%s = 0x%04X # %s, was 0x%04X\n", name, uint32(p.New), p.Certainty, uint32(p.Old))
	}
	_, err := io.WriteString(w, text.String())
	return err
}

var madeUpName = lazyregexp.New(`(?i)^(was|unknown)_[0-9A-F]{4}$`)

// unknownNumbers returns the numbers that were seen in the new version or would keep an old name there,
// and that no trusted pair has.
func (m *Matching) unknownNumbers(dir maple.Direction) []maple.Opcode {
	unknown := map[maple.Opcode]bool{}
	for _, key := range m.Added {
		if key.Dir == dir {
			unknown[key.Number] = true
		}
	}
	pairs := slices.DeleteFunc(slices.Clone(m.Pairs), func(p Pair) bool { return p.Dir != dir })
	for _, p := range pairs {
		if p.Certainty == Possible {
			unknown[p.New] = true
		}
		if !p.Trusted() && p.Name != "" && m.OldProtocol == m.NewProtocol {
			unknown[p.Old] = true
		}
	}
	for _, p := range pairs {
		if p.Trusted() {
			delete(unknown, p.New)
		}
	}
	return slices.Sorted(maps.Keys(unknown))
}
