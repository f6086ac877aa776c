package script

import (
	"bytes"
	"cmp"
	"errors"
	"sync/atomic"

	"github.com/maplewire/maplewire/maple"
	"github.com/maplewire/maplewire/maple/wire"
)

// computedName is the empty first field of a group whose name was computed. Its label is that name.
const computedName = "(name)"

// scriptPacket is a packet that a script has read. It keeps the fields that the script found, so it
// is encoded without running the script again.
type scriptPacket struct {
	wire.Residue
	dir    maple.Direction
	file   string
	fields []*node
	values []value // of the fields that are not groups, in wire order
}

type value struct {
	number int64
	single float32
	double float64
	flag   bool
	text   string
	bytes  []byte
}

// Direction says which way the packet travels.
func (p *scriptPacket) Direction() maple.Direction { return p.dir }

// Script names the file that read the packet. A fold knows such packets by this method.
func (p *scriptPacket) Script() string { return p.file }

// layout gives the first mistake of the script to warn, if that is not nil.
func (s *script) layout(spec wire.Spec, dir maple.Direction, warn func(error)) *wire.Layout {
	create := func() *scriptPacket { return &scriptPacket{dir: dir, file: s.main.name} }
	// latest spares a run when a packet is read again, to list or to hide its fields. It belongs to the
	// layout, because the script may also serve a version with another charset.
	var latest atomic.Pointer[reading]
	return wire.DefineFunc(spec, s.main.name, create, func(p *scriptPacket, c *wire.Codec) {
		failure := ""
		if c.Decoding() {
			result := latest.Load()
			if result == nil || !bytes.Equal(result.body, c.Unread()) {
				result = s.read(c.Unread(), c.Charset())
				latest.Store(result)
			}
			p.fields, failure = result.fields, result.failure
			p.values = make([]value, countValues(p.fields))
		}
		codeFields(c, p.fields, p.values)
		if failure != "" { // the group makes the error point at the unread bytes, and is not listed
			c.Group("unread", func() { c.Check(false, failure) })
		}
		if warn != nil && (failure != "" || len(c.Unread()) > 0) && !s.warned.Swap(true) {
			warn(errors.New(cmp.Or(failure, s.main.name+": the script ends before the packet does")))
		}
	}, nil)
}

func countValues(fields []*node) (count int) {
	for _, n := range fields {
		if n.kind == wire.TypeGroup {
			count += countValues(n.children)
		} else {
			count++
		}
	}
	return count
}

// codeFields decodes or encodes fields, and returns the values that it has not used.
func codeFields(c *wire.Codec, fields []*node, values []value) []value {
	for _, n := range fields {
		if n.kind != wire.TypeGroup {
			codeValue(c.Private(), n, &values[0])
			c.Label(func() string { return n.fullName })
			values = values[1:]
			continue
		}
		c.Group(n.name, func() {
			if n.fullName != "" {
				c.Bytes(computedName, 0, new([]byte))
				c.Label(func() string { return n.fullName })
			}
			values = codeFields(c, n.children, values)
		})
	}
	return values
}

func codeValue(c *wire.Codec, n *node, v *value) {
	switch n.kind {
	case wire.TypeBool:
		c.Bool(n.name, &v.flag)
	case wire.TypeF32:
		c.F32(n.name, &v.single)
	case wire.TypeF64:
		c.F64(n.name, &v.double)
	case wire.TypeBytes:
		c.Bytes(n.name, n.size, &v.bytes)
	case wire.TypeChars:
		c.Chars(n.name, n.size, &v.text)
	case wire.Str, wire.WStr:
		c.Text(n.kind, n.name, &v.text)
	default:
		wire.Int(c, n.kind, n.name, &v.number)
	}
}
