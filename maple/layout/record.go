package layout

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/maplewire/maplewire/maple"
	"github.com/maplewire/maplewire/maple/wire"
)

// ErrAbsent is the error for a field that the layout has but the packet has not: it
// is in a branch that was not taken, or past the end of a list.
var ErrAbsent = errors.New("the packet does not have it")

// A Record is a packet that was decoded with a layout file. Its fields are named by
// paths as [wire.Leaves] gives them, such as "offers[2].price". Like any packet, it
// is read-only in a handler: [maple.Edit] gives a copy to change.
type Record struct {
	wire.Residue
	program *program
	root    value
}

// Direction says which way the packet travels.
func (r *Record) Direction() maple.Direction { return r.layout().dir }

// Name returns the name in the packet's header.
func (r *Record) Name() string { return r.layout().Name }

// String returns the name, and so no private value.
func (r *Record) String() string { return r.Name() }

var noProgram = program{shape: new(shape)}

func (r *Record) layout() *program {
	if r.program == nil {
		return &noProgram
	}
	return r.program
}

// Len returns the number of elements in a list.
func (r *Record) Len(path string) (int, error) {
	v, err := r.list(path, false)
	if err != nil {
		return 0, err
	}
	return len(v.items), nil
}

// SetLen cuts a list short, or extends it with elements that are zero. A field that
// counts the list must be set to match.
func (r *Record) SetLen(path string, n int) error {
	if limit := maxSteps / valueCost; n < 0 || n > limit {
		return r.errorAt(path, fmt.Errorf("a list has 0 to %d elements", limit))
	}
	v, err := r.list(path, true)
	if err != nil {
		return err
	}
	kept := v.items[:min(n, len(v.items))]
	v.items = slices.Concat(kept, slices.Repeat([]value{{present: true}}, n-len(kept)))
	v.present, v.edited = true, true
	return nil
}

func (r *Record) list(path string, writing bool) (*value, error) {
	s, v, err := r.locate(path, writing)
	if err == nil && s.kind != wire.TypeList {
		err = fmt.Errorf("it is a %s, not a list", s.kind)
	}
	return v, r.errorAt(path, err)
}

func (r *Record) errorAt(path string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("field %q of %s: %w", path, r.Name(), err)
}

var errNoField = errors.New("the layout has no such field")

// locate follows a path. For writing it also enters branches that were not taken.
func (r *Record) locate(path string, writing bool) (*shape, *value, error) {
	s, v := r.layout().shape, &r.root
	for part := range strings.SplitSeq(strings.ToLower(path), ".") {
		name, index, indexed := strings.Cut(part, "[")
		field := s.fields[name]
		if field == nil {
			return nil, nil, errNoField
		}
		if v.items == nil && writing {
			v.items, v.present = make([]value, s.slots), true
		}
		if v.items == nil {
			return nil, nil, ErrAbsent
		}
		if s, v = field, &v.items[field.slot]; !indexed {
			continue
		}
		digits, closed := strings.CutSuffix(index, "]")
		i, err := strconv.Atoi(digits)
		if !closed || err != nil || s.element == nil {
			return nil, nil, errNoField
		}
		if i < 0 || i >= len(v.items) {
			return nil, nil, ErrAbsent
		}
		s, v = s.element, &v.items[i]
	}
	if !v.present && !writing {
		return nil, nil, ErrAbsent
	}
	return s, v, nil
}
