package layout

import (
	"slices"

	"github.com/maplewire/maplewire/maple/wire"
)

var keywords = []string{"if", "else", "switch", "case", "default", "repeat", "until", "group", "check", "expect", "note", "block"}

// statements compiles sibling lines.
func (p *parser) statements(lines []*line) step {
	if p.depth++; p.depth > maxDepth {
		p.failf("statements nest deeper than the limit of %d, or a block uses itself", maxDepth)
	}
	var steps []step
	names, cost := map[string]bool{}, 0
	for len(lines) > 0 && p.err == nil {
		q, used := p.parser(lines[0]), 1
		if q.peek() == "if" {
			for used < len(lines) && lines[used].tokens[0] == "else" {
				used++
			}
			steps = append(steps, p.conditional(lines[:used]))
		} else {
			name, s := q.statement()
			if names[name] {
				q.failf("there is already a field %.40q", name)
			}
			names[name], steps = name != "", append(steps, s)
		}
		cost += tokenCount(lines[:used])
		lines = lines[used:]
	}
	p.depth--
	return func(m *machine) {
		m.spend(cost)
		for _, s := range steps {
			if m.Failed() {
				return
			}
			s(m)
		}
	}
}

func tokenCount(lines []*line) (n int) {
	for _, l := range lines {
		n += len(l.tokens)
	}
	return n
}

// statement also returns the name that the line declares, if any.
func (p *parser) statement() (string, step) {
	switch word := p.next(); word {
	case "switch":
		return "", p.selection()
	case "check":
		return "", p.rule((*wire.Codec).Check)
	case "expect":
		return "", p.rule((*wire.Codec).Expect)
	case "note":
		return "", p.rule(func(c *wire.Codec, ok bool, reason string) {
			if !ok {
				c.Note(reason)
			}
		})
	case "repeat":
		return p.repeat()
	case "until":
		return p.until()
	case "group":
		return p.group()
	default:
		if slices.Contains(keywords, word) {
			p.failf("%q is out of place: check its indentation", word)
		}
		return p.field(word)
	}
}

// scoped compiles a body whose fields belong to a group of their own.
func (p *parser) scoped(group *shape, compile func() step) func(*machine, *value) {
	p.scopes = append(p.scopes, group)
	body := compile()
	p.scopes = p.scopes[:len(p.scopes)-1]
	return func(m *machine, v *value) { m.within(group, v, body) }
}

func (p *parser) nested(group *shape, lines []*line) func(*machine, *value) {
	return p.scoped(group, func() step { return p.statements(lines) })
}

func (p *parser) group() (string, step) {
	name := p.name("the group's name")
	mark := p.mark(wire.TypeGroup)
	p.end()
	s := p.declare(name, wire.TypeGroup)
	body := p.nested(s, p.line.children)
	return name, into(s, name, func(m *machine, name string, v *value) {
		mark(m.Codec).Group(name, func() { body(m, v) })
	})
}
