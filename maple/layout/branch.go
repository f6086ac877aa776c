package layout

import (
	"slices"
	"strings"

	"github.com/maplewire/maplewire/maple/wire"
)

// branch is a body and when to run it.
type branch struct {
	taken func(*machine) bool
	body  step
}

func always(*machine) bool { return true }

func firstOf(branches []branch) step {
	return func(m *machine) {
		for _, b := range branches {
			if b.taken(m) {
				b.body(m)
				return
			}
		}
	}
}

// condition makes a test of e. The packet's size is not known while it is encoded, so
// the record keeps the outcome of a test that asks for it.
func (p *parser) condition(e expression) func(*machine) bool {
	holds := p.integer(e)
	if !e.sized {
		return func(m *machine) bool { return holds(m) != 0 }
	}
	slot := p.scopes[len(p.scopes)-1].newSlot()
	return func(m *machine) bool {
		outcome := m.slot(slot)
		taken := outcome.number != 0
		m.When(&taken, m.Decoding() && holds(m) != 0)
		outcome.number = truth(taken)
		return taken
	}
}

// conditional compiles an if and the else lines after it.
func (c *compiler) conditional(lines []*line) step {
	var branches []branch
	for i, l := range lines {
		p, taken := c.parser(l), always
		if p.accept("else"); p.accept("if") {
			taken = p.condition(p.expression())
		} else if i < len(lines)-1 {
			p.failf("an else with no condition must be the last")
		}
		p.end()
		branches = append(branches, branch{taken, p.statements(l.children)})
	}
	return firstOf(branches)
}

func (p *parser) selection() step {
	subject, cases := p.expression(), p.line.children
	if p.end(); len(cases) == 0 {
		p.failf("a switch needs a case indented under it")
	}
	var branches []branch
	seen := map[int64]bool{}
	for i, l := range cases {
		q, taken := p.parser(l), always
		switch {
		case q.accept("case"):
			values := q.numbers()
			for _, v := range values {
				if seen[v] {
					q.failf("there is already a case %d", v)
				}
				seen[v] = true
			}
			taken = q.condition(q.member(subject, values))
		case i < len(cases)-1 || !q.accept("default"):
			q.want(`"case", or "default" as the last`)
		}
		q.end()
		branches = append(branches, branch{taken, q.statements(l.children)})
	}
	unknown := branch{always, func(m *machine) { m.Expect(false, "no layout is known for this value") }}
	choose, cost := firstOf(append(branches, unknown)), tokenCount(cases)+len(cases)*len(p.line.tokens)
	return func(m *machine) {
		if m.spend(cost) {
			choose(m)
		}
	}
}

func (p *parser) member(e expression, values []int64) expression {
	e.compareWith(values...)
	x := p.integer(e)
	return expression{sized: e.sized, integer: func(m *machine) int64 { return truth(slices.Contains(values, x(m))) }}
}

// rule compiles a condition that judges the packet.
func (p *parser) rule(judge func(c *wire.Codec, ok bool, reason string)) step {
	reason := "it breaks the rule " + strings.Join(p.rest, " ")
	holds := p.condition(p.expression())
	p.endLeaf()
	return func(m *machine) { judge(m.Codec, holds(m), reason) }
}
