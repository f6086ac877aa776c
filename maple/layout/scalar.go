package layout

import (
	"bytes"
	"math"
	"net/netip"
	"slices"

	"github.com/maplewire/maplewire/maple/wire"
)

const (
	maxFixedSize = math.MaxUint16 // of text[n] and of constant bytes
	setConstant  = "a constant cannot be changed"
)

// scalar compiles a value that holds no fields, with its constraint.
func (p *parser) scalar(t fieldType, s *shape) coder {
	switch kind := t.kind; {
	case kind.IsInteger():
		return p.constrained(kind, s)
	case kind == wire.TypeChars:
		size := p.fixedSize(*t.width)
		return func(m *machine, name string, v *value) { m.Chars(name, size, &v.text) }
	case kind.IsText():
		return func(m *machine, name string, v *value) { m.Text(kind, name, &v.text) }
	case kind != wire.TypeBytes:
		return plainCoders[kind]
	case t.width == nil:
		return func(m *machine, name string, v *value) { m.Rest(name, &v.bytes) }
	case p.accept("="):
		return p.constantBytes(p.fixedSize(*t.width))
	default:
		return p.run(*t.width)
	}
}

var plainCoders = map[wire.Type]coder{
	wire.TypeBool: func(m *machine, name string, v *value) {
		b := v.number != 0
		m.Bool(name, &b)
		v.number = truth(b)
	},
	wire.TypeF32: func(m *machine, name string, v *value) {
		f := math.Float32frombits(uint32(v.number))
		m.F32(name, &f)
		v.number = int64(math.Float32bits(f))
	},
	wire.TypeF64: func(m *machine, name string, v *value) {
		f := math.Float64frombits(uint64(v.number))
		m.F64(name, &f)
		v.number = int64(math.Float64bits(f))
	},
	wire.TypeIPv4: func(m *machine, name string, v *value) {
		addr, _ := netip.AddrFromSlice(v.bytes)
		m.IPv4(name, &addr)
		v.bytes = addr.AsSlice()
	},
}

func (p *parser) fixedSize(e expression) int {
	if e.literal {
		if n := e.integer(nil); 0 < n && n <= maxFixedSize {
			return int(n)
		}
	}
	p.failf("this size must be a number from 1 to %d", maxFixedSize)
	return 0
}

// constantBytes reads one number for every byte, or a list of them.
func (p *parser) constantBytes(size int) coder {
	var pattern []byte
	var numbers []int64
	times := 1
	if p.peek() == "{" {
		numbers = p.set()
	} else {
		numbers, times = []int64{p.number()}, size
	}
	for _, n := range p.fitting(wire.U8, numbers...) {
		pattern = append(pattern, byte(n))
	}
	if len(pattern)*times != size {
		p.failf("the constant has %d bytes, not %d", len(pattern), size)
	}
	p.tokens += size / 8 // so that the limit of a file bounds its memory
	want := bytes.Repeat(pattern, times)
	return func(m *machine, name string, v *value) {
		m.ConstBytes(name, want)
		m.Check(!v.edited || bytes.Equal(v.bytes, want), setConstant)
		v.bytes = want
	}
}

func (p *parser) constrained(t wire.Type, s *shape) coder {
	switch {
	case p.accept("="):
		want := p.fitting(t, p.number())[0]
		return func(m *machine, name string, v *value) {
			m.Const(t, name, want)
			m.Check(!v.edited || v.number == want, setConstant)
			v.number = want
		}
	case !p.accept("in"):
		return freeInteger(t, s)
	case p.peek() == "{" || p.peek() == "(":
		known := p.fitting(t, p.set()...)
		return func(m *machine, name string, v *value) { wire.Enum(m.Codec, t, name, &v.number, known...) }
	default:
		low := p.number()
		p.expect("..")
		high := p.number()
		if p.fitting(t, low, high); low > high {
			p.failf("the range is empty")
		}
		return func(m *machine, name string, v *value) { wire.Range(m.Codec, t, name, &v.number, low, high) }
	}
}

// freeInteger consults s as it runs, since later lines say what the integer is for.
func freeInteger(t wire.Type, s *shape) coder {
	return func(m *machine, name string, v *value) {
		if s.counts && len(s.branches) == 0 && 0 <= v.number && v.number <= math.MaxInt32 {
			v.number = int64(m.Count(t, name, int(v.number)))
		} else {
			wire.Selector(m.Codec, t, name, &v.number, s.branches...)
		}
	}
}

var widths = map[wire.Type]int{wire.U8: 8, wire.I8: 8, wire.U16: 16, wire.I16: 16, wire.U32: 32, wire.I32: 32, wire.Varint: 32}

// fitting refuses numbers that a field of type t cannot hold.
func (p *parser) fitting(t wire.Type, numbers ...int64) []int64 {
	width, narrow := widths[t]
	if !narrow {
		return numbers
	}
	low := int64(0)
	if t.IsSigned() {
		low = -1 << (width - 1)
	}
	if i := slices.IndexFunc(numbers, func(n int64) bool { return n < low || n >= low+1<<width }); i >= 0 {
		p.failf("%d does not fit in %s", numbers[i], t)
	}
	return numbers
}
