package retail

import "github.com/maplewire/maplewire/maple/wire"

// codec is the wire codec together with the patch that it is working on.
type codec struct {
	*wire.Codec
	patch Patch
}

func (c codec) u8(name string, v *uint8)   { wire.Int(c.Codec, wire.U8, name, v) }
func (c codec) u32(name string, v *uint32) { wire.Int(c.Codec, wire.U32, name, v) }
func (c codec) i32(name string, v *int32)  { wire.Int(c.Codec, wire.I32, name, v) }

// A Vec3 is a point, in yards.
type Vec3 struct{ X, Y, Z float32 }

func (c codec) vec3(name string, v *Vec3) {
	c.Group(name, func() {
		c.F32("x", &v.X)
		c.F32("y", &v.Y)
		c.F32("z", &v.Z)
	})
}

// repeat is a list of n elements.
func repeat[T any](c codec, name string, n int, list *[]T, element func(*T, codec)) {
	wire.List(c.Codec, name, n, list, func(v *T, _ *wire.Codec) { element(v, c) })
}

// counted is a list that directly follows its count, which has four bytes.
func counted[T any](c codec, count, name string, list *[]T, element func(*T, codec)) {
	repeat(c, name, c.Count(wire.U32, count, len(*list)), list, element)
}

// flag is a bit that has a byte to itself.
func (c codec) flag(name string, v *bool) {
	c.BitFields(func() { c.Bit(name, v) })
}

// bits is one bit for each name, inside BitFields. It is for values that the library does not read.
func (c codec) bits(values []bool, names ...string) {
	for i, name := range names {
		c.Bit(name, &values[i])
	}
}

// numbers is one integer for each name. It is for values that the library does not read.
func numbers[T wire.Integer](c codec, t wire.Type, values []T, names ...string) {
	for i, name := range names {
		wire.Int(c.Codec, t, name, &values[i])
	}
}

// countInBits is a count that shares its bytes with no other field.
func (c codec) countInBits(width int, name string, n int) int {
	c.BitFields(func() { n = c.BitCount(width, name, n) })
	return n
}

// sizedName is a length in bits, and then a private name.
func (c codec) sizedName(width int, v *string) {
	var length wire.TextLength
	c.BitFields(func() { length = c.BitLength(width, "name_length") })
	c.SizedText(length, "name", v)
}

// widened returns the type of a field that has four bytes from 11.2.5 on.
func (c codec) widened(before wire.Type) wire.Type {
	if c.patch == Patch5 {
		return wire.U32
	}
	return before
}

// announce is the bit that says whether an optional block follows. While decoding, it makes the block.
func announce[T any](c codec, name string, block **T) {
	present := *block != nil
	c.Bit(name, &present)
	if c.Decoding() && present {
		*block = new(T)
	}
}

// announced is a block that is there unless it is nil.
func announced[T any](c codec, name string, block *T, layout func(*T, codec)) {
	if block != nil {
		c.Group(name, func() { layout(block, c) })
	}
}

// announcedInt is an integer that is there unless it is nil.
func announcedInt[T wire.Integer](c codec, t wire.Type, name string, v *T) {
	if v != nil {
		wire.Int(c.Codec, t, name, v)
	}
}

func (c codec) announcedFloat(name string, v *float32) {
	if v != nil {
		c.F32(name, v)
	}
}

func (c codec) announcedGUID(name string, g *GUID) {
	if g != nil {
		c.guid(name, g)
	}
}

func byteElement(v *uint8, c codec)    { c.u8("", v) }
func wordElement(v *uint32, c codec)   { c.u32("", v) }
func floatElement(v *float32, c codec) { c.F32("", v) }
