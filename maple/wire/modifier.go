package wire

import (
	"math/bits"

	"golang.org/x/text/encoding"
)

// Label sets [Field.Label] for the field that was just read. It calls name only while fields are listed.
func (c *Codec) Label(name func() string) {
	if c.traced() && len(c.fields) > 0 {
		c.fields[len(c.fields)-1].Label = name()
	}
}

// BigEndian runs layout with its fixed-size integers and its floats in big-endian order.
// It is for numbers only, not for text or for [Until].
func (c *Codec) BigEndian(layout func()) {
	quick, outer := c.quick, c.bigEndian
	c.quick, c.bigEndian = false, true // the quick paths know only little-endian
	layout()
	c.quick, c.bigEndian = quick && c.err == nil, outer
}

// ordered converts between a number and the little-endian reading of its bytes.
func (c *Codec) ordered(t Type, x uint64) uint64 {
	if !c.bigEndian || t >= Varint {
		return x
	}
	return bits.ReverseBytes64(x) >> (64 - 8*t.size())
}

// AdjustRewrite runs layout. During [Table.Rewrite], adjust gets each of its values after the
// caller's function has changed it, so that a layout can keep a packet readable. It must not keep the field.
func (c *Codec) AdjustRewrite(adjust func(*Field), layout func()) {
	rewrite := c.rewrite
	if rewrite != nil {
		c.rewrite = func(f *Field) {
			rewrite(f)
			adjust(f)
		}
	}
	layout()
	c.rewrite = rewrite
}

// WideMask is a mask that is too wide for an integer: a public run of len(known) bytes. Samples set only
// the bits that are set in known. Like a count, it says which fields follow, so a rewrite keeps it.
func (c *Codec) WideMask(name string, v *[]byte, known []byte) {
	if c.random != nil {
		for _, b := range known {
			c.buf = append(c.buf, b&byte(c.random.Uint32()&c.random.Uint32()))
		}
		c.planned = true
	}
	rewrite := c.rewrite
	c.rewrite = nil
	c.Public().Bytes(name, len(known), v)
	c.rewrite = rewrite
}

// Charset returns the encoding of the table's 8-bit text. Nil means UTF-8.
func (c *Codec) Charset() encoding.Encoding { return c.charset }
