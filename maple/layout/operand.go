package layout

import (
	"math"
	"slices"
	"unicode/utf8"

	"github.com/maplewire/maplewire/maple/wire"
)

func (p *parser) operand() expression {
	if p.accept("(") {
		defer p.expect(")")
		return p.expression()
	}
	if !isName(p.peek()) {
		return constant(p.number())
	}
	name := p.next()
	if p.accept("(") {
		defer p.expect(")")
		return p.call(name)
	}
	switch _, shadowed := p.find(name); {
	case shadowed != nil:
	case name == "remaining":
		return expression{sized: true, integer: func(m *machine) int64 { return int64(len(m.Unread())) }}
	case name == "length":
		return expression{sized: true, integer: func(m *machine) int64 { return int64(m.Len()) }}
	}
	switch s, get := p.reference(name); {
	case s.kind.IsInteger() || s.kind == wire.TypeBool:
		return expression{field: s, integer: func(m *machine) int64 { return get(m).number }}
	case s.kind == wire.TypeF32 || s.kind == wire.TypeF64:
		return expression{float: func(m *machine) float64 { return get(m).float(s.kind) }}
	default:
		p.failf("%.40q is a %s, not a number", name, s.kind)
		return constant(0)
	}
}

func (v *value) float(kind wire.Type) float64 {
	if kind == wire.TypeF32 {
		return float64(math.Float32frombits(uint32(v.number)))
	}
	return math.Float64frombits(uint64(v.number))
}

func (p *parser) call(function string) expression {
	switch function {
	case "finite":
		e := p.expression()
		x := e.asFloat()
		return expression{sized: e.sized, integer: func(m *machine) int64 { return truth(math.Abs(x(m)) <= math.MaxFloat64) }}
	case "len":
		s, get := p.reference(p.name("a field"))
		if !s.kind.IsText() && s.kind != wire.TypeBytes && s.kind != wire.TypeList {
			p.failf("len takes text, bytes or a list")
		}
		return expression{integer: func(m *machine) int64 {
			v := get(m)
			m.spend(len(v.text) / 16)
			return int64(utf8.RuneCountInString(v.text) + len(v.bytes) + len(v.items))
		}}
	default:
		p.failf("unknown function %.40q: want len or finite", function)
		return constant(0)
	}
}

// find looks for an earlier field, from the innermost group outwards.
func (p *parser) find(name string) (depth int, s *shape) {
	for depth, group := range slices.Backward(p.scopes) {
		if s := group.fields[name]; s != nil {
			return depth, s
		}
	}
	return 0, nil
}

// absent is what a field in a branch that was not taken reads as.
var absent value

// reference reads the rest of a path such as head.counts or corners[0].x.
func (p *parser) reference(name string) (*shape, func(*machine) *value) {
	depth, s := p.find(name)
	var path []int64
	for s != nil {
		if path = append(path, int64(s.slot)); s.kind == wire.TypeList && p.accept("[") {
			path, s = append(path, p.number()), s.element
			p.expect("]")
		}
		if !p.accept(".") {
			break
		}
		name = p.name("a field")
		s = s.fields[name]
	}
	if s == nil {
		p.failf("no earlier field is named %.40q", name)
		s = &shape{kind: wire.U8}
	}
	return s, func(m *machine) *value {
		v, items := &absent, m.scopes[depth]
		for _, i := range path {
			if i < 0 || i >= int64(len(items)) || !items[i].present {
				return &absent
			}
			v, items = &items[i], items[i].items
		}
		return v
	}
}
