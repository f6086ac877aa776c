package layout

import (
	"cmp"
	"slices"
)

// expression has one of integer and float.
type expression struct {
	integer func(*machine) int64
	float   func(*machine) float64
	field   *shape // if it is only the name of an integer
	literal bool   // it is only a number, and needs no machine
	sized   bool   // it depends on the size of the packet
}

func constant(n int64) expression {
	return expression{integer: func(*machine) int64 { return n }, literal: true}
}

func truth(b bool) int64 {
	if b {
		return 1
	}
	return 0
}

// compareWith lets samples reach the branches that these values choose.
func (e expression) compareWith(values ...int64) {
	if e.field != nil {
		e.field.branches = append(e.field.branches, values...)
	}
}

func (p *parser) integer(e expression) func(*machine) int64 {
	if e.float != nil {
		p.failf("a float can only be compared, or given to finite")
	}
	return e.integer
}

func (e expression) asFloat() func(*machine) float64 {
	if e.float != nil {
		return e.float
	}
	return func(m *machine) float64 { return float64(e.integer(m)) }
}

func (p *parser) expression() expression { return p.chain(p.conjunction, "or") }

func (p *parser) conjunction() expression { return p.chain(p.negation, "and") }

func (p *parser) negation() expression {
	if p.accept("not") {
		return compare("==", p.negation(), constant(0))
	}
	return p.comparison()
}

func (p *parser) comparison() expression {
	left := p.sum()
	switch {
	case p.accept("in"):
		return p.member(left, p.set())
	case slices.Contains([]string{"==", "!=", "<", "<=", ">", ">="}, p.peek()):
		operator, right := p.next(), p.sum()
		if right.literal {
			left.compareWith(right.integer(nil))
		}
		return compare(operator, left, right)
	default:
		return left
	}
}

func (p *parser) sum() expression { return p.chain(p.product, "+", "-", "|", "^") }

func (p *parser) product() expression { return p.chain(p.operand, "*", "/", "%", "<<", ">>", "&") }

// chain reads operands with operators of one precedence between them.
func (p *parser) chain(operand func() expression, operators ...string) expression {
	left := operand()
	for slices.Contains(operators, p.peek()) {
		operator, right := p.next(), operand()
		left = expression{integer: operate(operator, p.integer(left), p.integer(right)), sized: left.sized || right.sized}
	}
	return left
}

var arithmetic = map[string]func(a, b int64) int64{
	"+":  func(a, b int64) int64 { return a + b },
	"-":  func(a, b int64) int64 { return a - b },
	"|":  func(a, b int64) int64 { return a | b },
	"^":  func(a, b int64) int64 { return a ^ b },
	"*":  func(a, b int64) int64 { return a * b },
	"/":  func(a, b int64) int64 { return a / b },
	"%":  func(a, b int64) int64 { return a % b },
	"&":  func(a, b int64) int64 { return a & b },
	"<<": func(a, b int64) int64 { return a << uint64(b) },
	">>": func(a, b int64) int64 { return int64(uint64(a) >> uint64(b)) },
}

func operate(operator string, a, b func(*machine) int64) func(*machine) int64 {
	apply := arithmetic[operator]
	switch operator {
	case "or":
		return func(m *machine) int64 { return truth(a(m) != 0 || b(m) != 0) }
	case "and":
		return func(m *machine) int64 { return truth(a(m) != 0 && b(m) != 0) }
	case "/", "%":
		return func(m *machine) int64 {
			divisor := b(m)
			m.Check(divisor != 0, "its layout divides by zero")
			return apply(a(m), cmp.Or(divisor, 1))
		}
	default:
		return func(m *machine) int64 { return apply(a(m), b(m)) }
	}
}

func compare(operator string, a, b expression) expression {
	e := expression{sized: a.sized || b.sized}
	if a.float != nil || b.float != nil {
		e.integer = ordered(operator, a.asFloat(), b.asFloat())
	} else {
		e.integer = ordered(operator, a.integer, b.integer)
	}
	return e
}

func ordered[T int64 | float64](operator string, a, b func(*machine) T) func(*machine) int64 {
	return func(m *machine) int64 {
		switch x, y := a(m), b(m); operator {
		case "==":
			return truth(x == y)
		case "!=":
			return truth(x != y)
		case "<":
			return truth(x < y)
		case "<=":
			return truth(x <= y)
		case ">":
			return truth(x > y)
		default:
			return truth(x >= y)
		}
	}
}
