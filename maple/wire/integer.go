package wire

import (
	"encoding/binary"
	"fmt"
	"math"
	"reflect"
	"slices"

	"github.com/maplewire/maplewire/maple"
)

// Integer is any integer type.
type Integer interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64
}

// Int is an integer of wire type t. A value that T cannot hold, by its size or its sign,
// makes the packet invalid, and encoding refuses one that t cannot hold. A T of exactly
// t's width holds every value as the same bits, as in a Go conversion: an [I8] of -1 is
// 255 in a uint8.
func Int[T Integer](c *Codec, t Type, name string, v *T) {
	if pos := c.pos; c.quick && len(c.buf)-pos >= 4 {
		// Decoding spends most of its time here, so the common types are read inline.
		switch b := c.buf[pos : pos+4]; t {
		case U8:
			if x := b[0]; T(x) >= 0 {
				*v, c.pos = T(x), pos+1
				return
			}
		case U16:
			if x := binary.LittleEndian.Uint16(b); int64(T(x)) == int64(x) {
				*v, c.pos = T(x), pos+2
				return
			}
		case I16:
			if x := int16(binary.LittleEndian.Uint16(b)); int64(T(x)) == int64(x) && (T(x) < 0) == (x < 0) {
				*v, c.pos = T(x), pos+2
				return
			}
		case U32:
			if x := binary.LittleEndian.Uint32(b); int64(T(x)) == int64(x) {
				*v, c.pos = T(x), pos+4
				return
			}
		default:
		}
	}
	if c.encoding {
		encodeInt(c, t, name, *v)
		return
	}
	x := c.readInt(t, name)
	*v = T(x)
	if !agree(*v, t, x) {
		c.fail(maple.Invalid, fmt.Sprintf("the %s value does not fit in a Go field of type %T", t, *v))
	}
}

func encodeInt[T Integer](c *Codec, t Type, name string, v T) {
	x := t.extend(uint64(v))
	c.writeInt(t, name, x, c.rewrite)
	if !agree(v, t, x) {
		c.fail(maple.Invalid, "the value does not fit in "+t.String())
	}
}

// agree reports whether nothing was lost in converting between v and x, a value of type t
// as decoding widens it.
func agree[T Integer](v T, t Type, x uint64) bool {
	sameNumber := uint64(v) == x && (v < 0) == (t.IsSigned() && int64(x) < 0)
	return sameNumber || int(reflect.TypeFor[T]().Size()) == t.size()
}

// Ints is a fixed run of integers, such as an array sliced with [:].
func Ints[T Integer](c *Codec, t Type, name string, values []T) {
	id := c.next.id
	list := c.open(name)
	for i := range values {
		c.next.id = id
		Int(c, t, "", &values[i])
	}
	c.shut(TypeList, list)
}

// Default is [Int] for an unexported field whose usual value is not zero. *v holds
// the value XOR usual, so a literal that leaves it out encodes as usual.
func Default[T Integer](c *Codec, t Type, name string, v *T, usual T) {
	x := *v ^ usual
	Int(c, t, name, &x)
	if !c.encoding {
		*v = x ^ usual
	}
}

// Enum is [Int] for a field that has one of the known values. Any other makes the
// packet an unknown variant.
func Enum[T Integer](c *Codec, t Type, name string, v *T, known ...T) {
	if c.random != nil {
		c.plan(t, uint64(known[c.random.IntN(len(known))]))
	}
	Int(c, t, name, v)
	c.Expect(slices.Contains(known, *v), "no layout is known for this value")
}

// Selector is [Int] for a field that may have any value, but on which the layout
// branches for the listed ones. Samples favour them, so tests reach each branch.
func Selector[T Integer](c *Codec, t Type, name string, v *T, branches ...T) {
	if c.random != nil {
		if i := c.random.IntN(len(branches) + 1); i < len(branches) {
			c.plan(t, uint64(branches[i]))
		}
	}
	Int(c, t, name, v)
}

// Range is [Int] for a field that is invalid outside low to high.
func Range[T Integer](c *Codec, t Type, name string, v *T, low, high T) {
	if c.random != nil {
		c.plan(t, uint64(low)+c.random.Uint64N(max(uint64(high)-uint64(low)+1, 1)))
	}
	Int(c, t, name, v)
	c.Check(low <= *v && *v <= high, "the value is out of range")
}

// Mask is [Int] for bits that announce later fields. A bit outside known makes
// the packet an unknown variant.
func Mask[T Integer](c *Codec, t Type, name string, v *T, known T) {
	if c.random != nil {
		c.plan(t, c.random.Uint64()&uint64(known))
	}
	Int(c, t, name, v)
	c.Expect(*v&^known == 0, "no layout is known for one of its bits")
}

// Const is an integer that every known packet has. Any other value makes the
// packet an unknown variant. The value is a pattern of bits, so -1 and 0xFF are the same
// byte; one with more bits than t makes every packet invalid.
func (c *Codec) Const(t Type, name string, value int64) {
	want := t.extend(uint64(value))
	if c.encoding {
		c.writeInt(t, name, want, nil)
		c.Check(t.hasRoomFor(value), constantTooWide)
		return
	}
	if c.random != nil {
		c.plan(t, want)
	}
	found := c.readInt(t, name)
	c.Check(t.hasRoomFor(value), constantTooWide)
	c.Expect(found == want, notConstant)
}

const (
	notConstant     = "it differs from the constant in every known packet"
	constantTooWide = "the layout's constant does not fit in its type"
)

// Count is the length of a later list or run. It writes n, or reads and returns
// the count.
func (c *Codec) Count(t Type, name string, n int) int {
	if c.encoding {
		c.writeInt(t, name, uint64(n), nil)
		c.Check(n >= 0, "the count is negative")
		c.Check(t.extend(uint64(n)) == uint64(n), "there are more elements than the count field can hold")
		return n
	}
	if c.random != nil {
		c.plan(t, c.random.Uint64N(sampleCount+1))
	}
	count := c.readInt(t, name)
	if count > math.MaxInt32 {
		c.fail(maple.Invalid, "the count is negative or too large")
		return 0
	}
	return int(count)
}

// Bool is one byte, true unless zero. A value above 1 is kept when the packet is encoded
// again.
func (c *Codec) Bool(name string, v *bool) { c.boolean(TypeBool, name, v) }

// Flag is [Codec.Bool] for a byte that dumps should show as a number.
func (c *Codec) Flag(name string, v *bool) { c.boolean(U8, name, v) }

func (c *Codec) boolean(t Type, name string, v *bool) {
	m := c.begin(name)
	if c.encoding {
		f := c.describe(t, name, m)
		if *v {
			f.Number = 1
		}
		f = c.rewritten(f)
		c.buf = append(c.buf, byte(min(f.Number, 1)))
		c.respell(f)
		return
	}
	if c.random != nil {
		c.buf = append(c.buf, []byte{0, 0, 1, 1, 5}[c.random.IntN(5)])
	}
	c.ordinal++
	b, ok := c.take(1)
	if !ok {
		return
	}
	*v = b[0] != 0
	if b[0] > 1 {
		c.keepSpelling([]byte{1})
	}
	if c.tracing {
		c.traceNumber(t, name, m, uint64(b[0]))
	}
}

func (c *Codec) readInt(t Type, name string) uint64 {
	if end := c.pos + t.size(); c.quick && t < Varint && end <= len(c.buf) {
		b := c.buf[c.pos:end]
		c.pos = end
		return t.extend(littleEndian(b))
	}
	m := c.begin(name)
	if c.random != nil {
		c.inventInt(t)
	}
	var x uint64
	if t >= Varint {
		x = c.readVariable(t)
	} else if b, ok := c.take(t.size()); ok {
		x = t.extend(c.ordered(t, littleEndian(b)))
	}
	if c.traced() {
		c.traceNumber(t, name, m, x)
	}
	return x
}

func (c *Codec) writeInt(t Type, name string, x uint64, rewrite func(*Field)) {
	m := c.begin(name)
	if rewrite == nil && t < Varint {
		c.buf = appendInt(c.buf, t, c.ordered(t, x))
		return
	}
	f := c.scratchField()
	f.Name, f.Type, f.Offset, f.Number = name, t, c.lastStart, x
	f.Private, f.ID = c.hidden || m.private, m.id
	if rewrite != nil {
		rewrite(f)
		c.Check(t.extend(f.Number) == f.Number, "the rewritten value does not fit in its type")
	}
	c.buf = appendInt(c.buf, t, c.ordered(t, t.extend(f.Number)))
	if t >= Varint {
		c.respell(*f)
	}
}

func littleEndian(b []byte) uint64 {
	switch len(b) {
	case 1:
		return uint64(b[0])
	case 2:
		return uint64(binary.LittleEndian.Uint16(b))
	case 4:
		return uint64(binary.LittleEndian.Uint32(b))
	default:
		return binary.LittleEndian.Uint64(b)
	}
}

func appendInt(b []byte, t Type, x uint64) []byte {
	switch t {
	case Varint:
		return binary.AppendUvarint(b, x)
	case Packed:
		return appendPacked(b, x)
	default:
		return binary.LittleEndian.AppendUint64(b, x)[:len(b)+t.size()]
	}
}
