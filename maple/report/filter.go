package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/maplewire/maplewire/internal/lazyregexp"
	"github.com/maplewire/maplewire/internal/numbers"
	"github.com/maplewire/maplewire/maple"
	"github.com/maplewire/maplewire/maple/report/search"
)

// A Filter picks frames. One must pass each of the fields that is set.
type Filter struct {
	// Opcodes and Exclude hold names, in any letter case, numbers in decimal or 0x hex, and ranges
	// such as 0x10-0x1F or 0x100-, which include both ends.
	Opcodes, Exclude []string
	Directions       []maple.Direction
	Categories       []maple.Category
	Coverages        []maple.Coverage
	// From is the first [maple.Message.Index] that passes. To, if set, is the first that
	// no longer does.
	From, To int
	// Find, if set, is a value that the frame must hold.
	Find *search.Value
}

// Check returns an error if an opcode range does not rise, or has a number that is too large.
func (f Filter) Check() error {
	_, err := newOpcodeSet(slices.Concat(f.Opcodes, f.Exclude))
	return err
}

// Only returns the stage that drops the frames which f does not pick. It goes below the
// fold, which needs them all.
func Only(f Filter) maple.Middleware {
	filter := f.compile()
	return func(next maple.Handler) maple.Handler {
		return maple.HandlerFunc(func(w maple.Writer, m maple.Message) error {
			if m.Kind != maple.KindFrame || filter.picks(&m) {
				return next.ServeMessage(w, m)
			}
			return nil
		})
	}
}

type compiledFilter struct {
	Filter
	wanted, excluded opcodeSet
}

// compile leaves the mistakes to Check: a word with one picks no frame.
func (f Filter) compile() *compiledFilter {
	wanted, _ := newOpcodeSet(f.Opcodes)
	excluded, _ := newOpcodeSet(f.Exclude)
	return &compiledFilter{f, wanted, excluded}
}

func (f *compiledFilter) picks(m *maple.Message) bool {
	return m.Index >= f.From && (f.To == 0 || m.Index < f.To) &&
		among(f.Directions, m.Dir) && among(f.Categories, m.Category) && among(f.Coverages, m.Coverage) &&
		(len(f.Opcodes) == 0 || f.wanted.has(m)) && !f.excluded.has(m) && (f.Find == nil || f.Find.In(*m))
}

// Until returns the stage that ends a session after the frame with the given index, so
// that its report has the state of that moment.
func Until(index int) maple.Middleware {
	return func(next maple.Handler) maple.Handler {
		return maple.HandlerFunc(func(w maple.Writer, m maple.Message) error {
			if m.Kind == maple.KindFrame && m.Index >= index {
				w.Close()
			}
			return next.ServeMessage(w, m)
		})
	}
}

// UntilTime returns the stage that ends a session right after the time that end returns for the session's
// start. A frame at exactly that time is still served.
func UntilTime(end func(start time.Time) time.Time) maple.Middleware {
	return func(next maple.Handler) maple.Handler {
		return maple.HandlerFunc(func(w maple.Writer, m maple.Message) error {
			if m.Kind == maple.KindOpen {
				m.Session.AfterFunc(end(m.Time).Add(time.Nanosecond).Sub(m.Time), func(w maple.Writer) error {
					w.Close()
					return nil
				})
			}
			return next.ServeMessage(w, m)
		})
	}
}

func among[T comparable](allowed []T, v T) bool {
	return len(allowed) == 0 || slices.Contains(allowed, v)
}

type opcodeSet struct {
	ranges []opcodeRange
	names  []string
	// kinds are the names that may be the kind of an unknown frame.
	kinds []string
}

type opcodeRange struct{ first, last maple.Opcode }

var rangePattern = lazyregexp.New(`(?i)^(0x[\da-f]+|\d*)\s*-\s*(0x[\da-f]+|\d*)$`)

func newOpcodeSet(words []string) (set opcodeSet, err error) {
	part := numbers.Part{Max: 1<<31 - 1}
	for _, word := range words {
		word = strings.TrimSpace(word)
		ends := rangePattern().FindStringSubmatch(word)
		bounds := word + ":" + word
		if ends != nil {
			bounds = cmp.Or(ends[1], "0") + ":" + cmp.Or(ends[2], fmt.Sprint(part.Max))
		}
		switch n, notNumbers := numbers.Parse(bounds, part, part); {
		case notNumbers == nil && n[0] <= n[1] && word != "-":
			set.ranges = append(set.ranges, opcodeRange{maple.Opcode(n[0]), maple.Opcode(n[1])})
		case ends != nil:
			err = fmt.Errorf("%.40q is not a rising range of opcodes, such as 0x10-0x1F", word)
		case strings.Contains(strings.ToLower(word), "opcode_"):
			set.kinds = append(set.kinds, word)
			fallthrough
		default:
			set.names = append(set.names, word)
		}
	}
	return set, err
}

func (s *opcodeSet) has(m *maple.Message) bool {
	for _, r := range s.ranges {
		if r.first <= m.Opcode && m.Opcode <= r.last {
			return true
		}
	}
	kinds := s.names
	if m.Coverage == maple.Unknown { // whose kind is slow to write out
		kinds = s.kinds
	}
	return hasName(s.names, m.Name) || len(kinds) > 0 && hasName(kinds, kindOf(m))
}

func hasName(names []string, name string) bool {
	return slices.ContainsFunc(names, func(other string) bool { return strings.EqualFold(name, other) })
}
