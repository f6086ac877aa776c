package layout

import (
	"fmt"
	"math"
	"slices"

	"github.com/maplewire/maplewire/maple/wire"
)

// A size says how long a list or run is. It gets the length that the record has now.
type size func(m *machine, have int) int

// sampleSize stands in for a size that depends on bytes which a sample has yet to make up.
const sampleSize = 2

func (p *parser) size(e expression) size {
	n := p.integer(e)
	if e.field != nil {
		e.field.counts = true
	}
	return func(m *machine, have int) int {
		var sampling bool
		switch {
		case e.sized && !m.Decoding():
			return have
		case e.sized && m.When(&sampling, false):
			return sampleSize
		default:
			return int(max(-1, min(n(m), math.MaxInt32)))
		}
	}
}

// counted returns the coder of a list whose length is count.
func (p *parser) counted(count expression, element func(*machine, *value)) coder {
	size := p.size(count)
	return func(m *machine, name string, v *value) {
		n := size(m, len(v.items))
		if !m.Decoding() && count.literal && v.items == nil && n > 0 && m.spend(min(n, maxSteps)*valueCost) {
			v.items = make([]value, n) // an edit has switched to its branch
		}
		wire.List(m.Codec, name, n, &v.items, func(item *value, _ *wire.Codec) { m.element(item, element) })
	}
}

func (m *machine) element(item *value, code func(*machine, *value)) {
	if m.spend(valueCost) {
		code(m, item)
		item.present = true
	}
}

// list reads "as NAME", and declares a list of groups.
func (p *parser) list() (string, *shape, marker) {
	p.expect("as")
	name := p.name("the list's name")
	mark := p.mark(wire.TypeList)
	if p.end(); len(p.line.children) == 0 {
		p.failf("a list needs fields indented under it")
	}
	s := p.declare(name, wire.TypeList)
	s.element = p.adopt(s.element, wire.TypeGroup)
	return name, s, mark
}

func (p *parser) repeat() (string, step) {
	if len(p.rest) > 2 && slices.Equal(p.rest[:2], []string{"to", "end"}) {
		p.rest = p.rest[2:]
		name, s, mark := p.list()
		element := p.nested(s.element, p.line.children)
		return name, into(s, name, func(m *machine, name string, v *value) {
			wire.ToEnd(mark(m.Codec), name, &v.items, func(item *value, _ *wire.Codec) { m.element(item, element) })
		})
	}
	count := p.expression()
	name, s, mark := p.list()
	return name, into(s, name, mark.before(p.counted(count, p.nested(s.element, p.line.children))))
}

func (p *parser) until() (string, step) {
	t := types[p.peek()]
	if !t.IsInteger() {
		p.want("an integer type")
		return "", nil
	}
	p.next()
	key := p.name("a name for the integer that starts each element")
	p.expect("==")
	end := p.fitting(t, p.number())[0]
	name, s, mark := p.list()
	element := p.scoped(s.element, func() step {
		keyShape := p.declare(key, t)
		first, rest := into(keyShape, key, freeInteger(t, keyShape)), p.statements(p.line.children)
		return func(m *machine) { first(m); rest(m) }
	})
	return name, into(s, name, func(m *machine, name string, v *value) {
		wire.Until(mark(m.Codec), name, t, end, &v.items, func(item *value, _ *wire.Codec) { m.element(item, element) })
	})
}

var runTooLong = fmt.Sprintf("it is longer than the limit of %d bytes", maxRun)

// run returns the coder of bytes[n].
func (p *parser) run(n expression) coder {
	size := p.size(n)
	return func(m *machine, name string, v *value) {
		n := size(m, len(v.bytes))
		if !m.Decoding() && n > maxRun {
			m.Check(false, runTooLong)
			return
		}
		m.Bytes(name, n, &v.bytes)
	}
}
