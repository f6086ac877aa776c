package report

import (
	"slices"
	"strings"

	"github.com/maplewire/maplewire/internal/numbers"
	"github.com/maplewire/maplewire/maple"
)

// A Filter picks frames. One must pass each of the fields that is set.
type Filter struct {
	// Opcodes and Exclude hold names, in any letter case, and numbers in decimal or 0x hex.
	Opcodes, Exclude []string
	Directions       []maple.Direction
	Categories       []maple.Category
	Coverages        []maple.Coverage
	// From is the first [maple.Message.Index] that passes. To, if set, is the first that
	// no longer does.
	From, To int
}

// Only returns the stage that drops the frames which f does not pick. It goes below the
// fold, which needs them all.
func Only(f Filter) maple.Middleware {
	wanted, excluded := newOpcodeSet(f.Opcodes), newOpcodeSet(f.Exclude)
	return func(next maple.Handler) maple.Handler {
		return maple.HandlerFunc(func(w maple.Writer, m maple.Message) error {
			if m.Kind != maple.KindFrame || m.Index >= f.From && (f.To == 0 || m.Index < f.To) &&
				among(f.Directions, m.Dir) && among(f.Categories, m.Category) && among(f.Coverages, m.Coverage) &&
				(len(f.Opcodes) == 0 || wanted.has(&m)) && !excluded.has(&m) {
				return next.ServeMessage(w, m)
			}
			return nil
		})
	}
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

func among[T comparable](allowed []T, v T) bool {
	return len(allowed) == 0 || slices.Contains(allowed, v)
}

type opcodeSet struct {
	numbers []maple.Opcode
	names   []string
}

func newOpcodeSet(words []string) (set opcodeSet) {
	for _, word := range words {
		if n, err := numbers.Parse(word, numbers.Part{Max: 1<<31 - 1}); err == nil {
			set.numbers = append(set.numbers, maple.Opcode(n[0]))
		} else {
			set.names = append(set.names, strings.TrimSpace(word))
		}
	}
	return set
}

func (s opcodeSet) has(m *maple.Message) bool {
	return slices.Contains(s.numbers, m.Opcode) || slices.ContainsFunc(s.names, func(name string) bool {
		return strings.EqualFold(name, m.Name) || strings.EqualFold(name, kindOf(m))
	})
}
