package wire

import (
	"encoding/binary"

	"github.com/maplewire/maplewire/maple"
)

// Rewrite returns a copy of b after calling change on every value except constants and
// counts. change must keep the length of byte runs, and must not make the layout take
// another branch. The fields that it gets have no Length, unless they are byte runs.
//
// If no layout fits b, or the layout refuses a changed value, Rewrite keeps only the
// opcode and the public fields that can be read, and blanks the rest. It does the same
// if b has bytes left over and the opcode's layouts read it differently.
func (t *Table) Rewrite(connection string, dir maple.Direction, b []byte, change func(*Field)) []byte {
	return t.RewriteBorrowed(connection, dir, b, func(f *Field) {
		own := *f
		change(&own)
		*f = own
	})
}

// RewriteBorrowed is [Table.Rewrite] for a change that does not keep the fields that it gets. It is faster,
// because it reuses their memory.
func (t *Table) RewriteBorrowed(connection string, dir maple.Direction, b []byte, change func(*Field)) []byte {
	quick, fits := t.decodeQuickly(connection, dir, b, nil)
	a := attempt{Result: quick}
	if !fits {
		a = t.decode(connection, dir, b, false)
	}
	if a.Packet != nil && !a.disputed {
		if out, err := t.encode(a.Packet, change); err == nil {
			return out
		}
	}
	out := make([]byte, len(b))
	if size := t.format.OpcodeSize[dir]; len(b) >= size {
		copy(out, b[:size])
		keepPublic(out, b, t.Fields(connection, dir, b))
	}
	return out
}

// keepPublic copies the public fields, and as much of the private ones as keeps the
// others in their places.
func keepPublic(out, b []byte, fields []Field) {
	for _, f := range fields {
		to, from := out[f.Offset:f.Offset+f.Length], b[f.Offset:]
		switch {
		case f.Type == TypeZlib:
		case f.Type.IsNested():
			keepPublic(out, b, f.Fields)
		case !f.Private:
			copy(to, from)
		case f.Type == Str || f.Type == WStr || f.Type == WStr0:
			copy(to[:2], from)
		case f.Type == LStr:
			copy(to[:4], from)
		case f.wide:
			binary.LittleEndian.PutUint16(to, 1<<(f.Length-2)-1)
		case f.Type == Packed:
			to[0] = 1<<(f.Length-1) - 1
		case f.Type == Varint:
			fill(to[:f.Length-1], 0x80)
		case f.Type == CStr:
			fill(to[:f.Length-1], 'x')
		case f.Type == WCStr:
			fill(to[:f.Length-2], 'x')
		}
	}
}

func fill(b []byte, with byte) {
	for i := range b {
		b[i] = with
	}
}

// rewritten returns f as it is to be written.
func (c *Codec) rewritten(f Field) Field {
	if c.rewrite == nil {
		return f
	}
	changed := c.scratchField()
	*changed = f
	c.rewrite(changed)
	return *changed
}

// scratchField returns an empty field that is valid until the next call. A local one would be allocated,
// because the rewrite function gets its address.
func (c *Codec) scratchField() *Field {
	if c.scratch == nil {
		c.scratch = new(Field)
	}
	*c.scratch = Field{}
	return c.scratch
}
