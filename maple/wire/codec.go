package wire

import (
	"fmt"
	"math/rand/v2"
	"sync"

	"golang.org/x/text/encoding"

	"github.com/maplewire/maplewire/maple"
)

// A Codec decodes or encodes one packet by running its layout. It is valid only during
// the layout's call.
type Codec struct {
	encoding bool
	// quick is decoding that does not track fields, and so cannot say where it failed.
	quick     bool
	buf       []byte // the input, or the output so far
	pos       int    // of the next byte to read
	nextBit   int    // inside BitFields, the position of the next bit
	charset   encoding.Encoding
	bigEndian bool

	err    *Error
	note   *Error
	opaque bool // some bytes have no known meaning
	ranOut bool // err is caused by too few bytes

	next      mark
	publicAt  int    // where the field that is marked public starts
	hidden    bool   // inside a private group or list
	lastName  string // of the latest field, for Check
	lastStart int

	odd     *oddities
	ordinal int // counts the fields whose value has several possible encodings

	tracing  bool
	fields   []Field      // of the innermost open group
	room     *fieldRoom   // if set, it has the memory for fields
	listed   int          // how many fields have been listed
	listedTo int          // where the latest of them ends
	rewrite  func(*Field) // may change each value before it is written
	scratch  *Field       // what rewrite gets
	random   *rand.Rand   // generates the input as it is read, for samples
	planned  bool         // the next integer is already generated
}

// mark is what the layout said about the next field.
type mark struct {
	private, public bool
	id              string
}

var codecs = sync.Pool{New: func() any { return new(Codec) }}

// Decoding reports whether the packet is being filled from bytes. Only then may
// a layout write to it.
func (c *Codec) Decoding() bool { return !c.encoding }

// Failed reports whether the codec has met an error. A loop that a layout writes
// itself must stop when it has.
func (c *Codec) Failed() bool { return c.err != nil }

// Private marks the next field, with all that is nested in it, as private.
func (c *Codec) Private() *Codec {
	c.next.private = true
	return c
}

// ID marks the next field as the private id of a kind of thing, such as "mob".
// Reports show it by an alias.
func (c *Codec) ID(kind string) *Codec {
	if !c.quick {
		c.next = mark{private: true, id: kind}
	}
	return c
}

// Public marks the next text or byte run as understood and safe to show.
func (c *Codec) Public() *Codec {
	c.next.public, c.publicAt = true, c.offset()
	return c
}

// Check makes the packet invalid unless ok, with an error that names the latest field.
// The reason must hold no value from the packet.
func (c *Codec) Check(ok bool, reason string) {
	if !ok {
		c.fail(maple.Invalid, reason)
	}
}

// Expect is Check for a rule that is based on few samples: a packet that breaks it is an
// unknown variant, not an invalid packet.
func (c *Codec) Expect(ok bool, reason string) {
	if !ok {
		c.fail(maple.Unknown, reason)
	}
}

// Note makes the packet partial, with reason as its note, and goes on.
func (c *Codec) Note(reason string) {
	if c.note == nil && c.err == nil {
		c.note = &Error{Field: c.lastName, Offset: c.lastStart, Reason: reason, coverage: maple.Partial}
	}
}

// Unread returns the bytes that are still to be decoded, for a layout that must
// look ahead. It returns nil while encoding.
func (c *Codec) Unread() []byte {
	if c.encoding || c.err != nil {
		return nil
	}
	return c.buf[c.pos:]
}

// Len returns the length of the packet that is being decoded, opcode included.
// While encoding it is that of the bytes written so far.
func (c *Codec) Len() int { return len(c.buf) }

// When selects a branch that no field announces, such as an optional tail. While decoding
// it stores found, which the layout works out from [Codec.Unread], in *present. It
// returns *present.
func (c *Codec) When(present *bool, found bool) bool {
	if c.random != nil {
		found = c.random.IntN(2) == 0
	}
	if !c.encoding {
		*present = found
	}
	return *present && c.err == nil
}

// Optional is [Codec.When] for a tail that is there if any bytes are left.
func (c *Codec) Optional(present *bool) bool { return c.When(present, len(c.Unread()) > 0) }

func (c *Codec) fail(coverage maple.Coverage, reason string) {
	c.quick = false
	if c.err == nil {
		c.err = &Error{Field: c.lastName, Offset: c.lastStart, Reason: reason, coverage: coverage}
	}
}

// offset is where the next field starts.
func (c *Codec) offset() int {
	if c.encoding {
		return len(c.buf)
	}
	return c.pos
}

// begin starts a field and uses up its mark.
func (c *Codec) begin(name string) mark {
	m := c.next
	c.next = mark{}
	c.lastStart = c.offset()
	m.public = m.public && c.publicAt == c.lastStart // quick decoding does not clear marks, so ignore an old one
	if name != "" {
		c.lastName = name
	}
	return m
}

// describe returns the field that began last, without its value.
func (c *Codec) describe(t Type, name string, m mark) Field {
	secretType := t.IsText() || t == TypeBytes || t == TypeIPv4
	return Field{
		Name: name, Type: t, Offset: c.lastStart, Length: c.offset() - c.lastStart,
		Private: c.hidden || m.private || secretType && !m.public, ID: m.id,
	}
}

// traced reports whether the field that was just read is to be listed.
func (c *Codec) traced() bool { return c.tracing && c.err == nil }

// take reads n bytes. It reports false, and fails the packet, if they are not there.
func (c *Codec) take(n int) ([]byte, bool) {
	if c.err != nil {
		return nil, false
	}
	if n < 0 || n > len(c.buf)-c.pos {
		c.short()
		return nil, false
	}
	b := c.buf[c.pos : c.pos+n : c.pos+n]
	c.pos += n
	return b, true
}

// short fails the packet for lack of bytes. The field's bytes count as unread.
func (c *Codec) short() {
	if c.err != nil {
		return
	}
	c.pos, c.ranOut = c.lastStart, true
	c.fail(maple.Invalid, fmt.Sprintf("it runs past the end of the packet, which has %d bytes", len(c.buf)))
}
