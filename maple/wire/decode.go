package wire

import (
	"fmt"

	"github.com/maplewire/maplewire/maple"
)

// Result is the outcome of decoding a packet with a table.
type Result struct {
	Opcode   maple.Opcode
	Coverage maple.Coverage
	// Layout is the row that fits, or else the one that came closest. It is nil for
	// an opcode that the table does not have.
	Layout *Layout
	// Packet is nil unless the coverage is full or partial.
	Packet maple.Packet
	// Err is an [*Error]: why the packet is unknown or invalid, or a note on a
	// partial one.
	Err error
}

// attempt is the outcome of one layout.
type attempt struct {
	Result
	fields   []Field
	consumed int
	refuted  bool // a value breaks one of the layout's rules; the packet is not just too short or too long
	disputed bool // another layout reads the bytes after consumed differently, so fields leaves them out
}

// Decode reads b, which starts with the opcode. Of several layouts, the first that
// consumes b wins. An empty connection means that its kind is not known: an opcode
// that several kinds use is then unknown.
func (t *Table) Decode(connection string, dir maple.Direction, b []byte) Result {
	if r, ok := t.decodeQuickly(connection, dir, b, nil); ok {
		return r
	}
	return t.decode(connection, dir, b, false).Result
}

// accept finishes a packet that its layout fits, and returns its coverage.
func (t *Table) accept(l row, p Packet, c *Codec) maple.Coverage {
	if c.odd != nil {
		p.residue().odd = c.odd
	}
	if l.pinned || l.sharesType && t.LayoutOf(p) != l.Layout {
		p.residue().layout = l.Layout
	}
	if c.opaque || c.note != nil {
		return maple.Partial
	}
	return maple.Full
}

// Fields lists the fields of b after the opcode, as far as they can be read. Bytes
// beyond that are a last, private field: "trailing" if the layout fits, and "unread"
// if not. Past [MaxFields], the bytes that remain are one private field, "unlisted".
//
// If the opcode has several layouts and none consumes b, the list ends where they start to differ.
func (t *Table) Fields(connection string, dir maple.Direction, b []byte) []Field {
	a := t.decode(connection, dir, b, true)
	if a.consumed == len(b) {
		return a.fields
	}
	rest := privateRun("unread", b, a.consumed)
	if a.Packet != nil && !a.disputed {
		rest.Name = "trailing"
	}
	return append(a.fields, rest)
}

func (t *Table) decode(connection string, dir maple.Direction, b []byte, tracing bool) attempt {
	size := t.format.OpcodeSize[dir]
	if len(b) < size {
		err := &Error{Reason: "the packet is too short for an opcode"}
		return attempt{Result: Result{Coverage: maple.Invalid, Err: err}}
	}
	best := attempt{Result: Result{Opcode: maple.Opcode(littleEndian(b[:size]))}, consumed: size}
	layouts := t.byOpcode[dir][best.Opcode]
	if connection == "" && ambiguous(layouts) {
		best.Err = &Error{
			Opcode: best.Opcode,
			Reason: "its meaning depends on the kind of connection, which is not known yet",
		}
		return best
	}
	tried := 0
	for _, l := range layouts {
		switch {
		case !l.serves(connection):
		case l.run != nil:
			a := t.try(l, b, tracing)
			if a.Packet != nil && a.consumed == len(b) {
				return a
			}
			best = a
			tried++
		case best.Layout == nil:
			best.Layout = l
		}
	}
	if tried > 1 {
		return t.settle(layouts, connection, b)
	}
	if tried == 0 {
		best.Err = &Error{Opcode: best.Opcode, Offset: size, Reason: "no layout is known"}
	}
	return best
}

func ambiguous(layouts []*Layout) bool {
	var kind string
	for _, l := range layouts {
		if l.Connection != "" && kind != "" && l.Connection != kind {
			return true
		}
		kind = max(kind, l.Connection)
	}
	return false
}

func (t *Table) try(l *Layout, b []byte, tracing bool) attempt {
	c := t.codec()
	defer c.release()
	c.buf, c.pos, c.tracing = b, t.format.OpcodeSize[l.Dir], tracing
	p := l.create()
	l.run(p, c)
	if tracing && !c.tracing {
		c.listRest()
	}
	refuted := c.err != nil && !c.ranOut
	if c.err == nil && c.pos < len(b) {
		t.leftOver(c)
	}

	a := attempt{Result: Result{Opcode: l.Opcode, Layout: l}, fields: c.fields, consumed: c.pos, refuted: refuted}
	if c.err != nil {
		c.err.Opcode = l.Opcode
		a.Coverage, a.Err = c.err.coverage, c.err
		return a
	}
	if c.note != nil {
		c.note.Opcode, a.Err = l.Opcode, c.note
	}
	a.Packet, a.Coverage = p, t.accept(t.rowOf(l), p, c)
	return a
}

func (t *Table) leftOver(c *Codec) {
	c.lastName, c.lastStart = "", c.pos
	reason := fmt.Sprintf("%d bytes are left over", len(c.buf)-c.pos)
	if !t.format.Trailing {
		c.fail(maple.Invalid, reason)
		return
	}
	c.Note(reason)
	c.oddities().trailing = c.buf[c.pos:]
}

func (t *Table) codec() *Codec {
	c := codecs.Get().(*Codec) //nolint:forcetypeassert // the pool holds nothing else
	c.charset = t.format.Charset
	return c
}

func (c *Codec) release() {
	scratch := c.scratch
	*c = Codec{}
	c.scratch = scratch
	codecs.Put(c)
}
