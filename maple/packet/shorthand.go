package packet

import (
	"github.com/maplewire/maplewire/maple/wire"
)

// noBody is the layout of a packet that is only its opcode.
func noBody[P wire.Packet](P, *wire.Codec) {}

// nonZero is an integer that no known packet leaves at zero.
func nonZero[T wire.Integer](c *wire.Codec, t wire.Type, name string, v *T) {
	wire.Int(c, t, name, v)
	c.Expect(*v != 0, "it is zero, unlike in every known packet")
}

// opaque is n bytes of unknown meaning. Zeros decode as nil, which is what a literal has.
func opaque(c *wire.Codec, name string, n int, v *[]byte) {
	c.Bytes(name, n, v)
	if c.Decoding() && allZero(*v) {
		*v = nil
	}
}

// zeros is n bytes that are zero in every known packet.
func zeros(c *wire.Codec, name string, n int) { c.ConstBytes(name, zeroBytes[:n]) }

var zeroBytes [16]byte

// constants is n integers that have the same value in every known packet.
func constants(c *wire.Codec, t wire.Type, name string, n int, value int64) {
	wire.Array(c, name, make([]struct{}, n), func(_ *struct{}, c *wire.Codec) { c.Const(t, "", value) })
}

// counted is a list behind its count.
func counted[T any](c *wire.Codec, t wire.Type, countName, name string, list *[]T, element func(*T, *wire.Codec)) {
	wire.List(c, name, c.Count(t, countName, len(*list)), list, element)
}

// column is a fixed list whose elements each hold one named integer.
func column[T wire.Integer](c *wire.Codec, name string, t wire.Type, field string, values []T) {
	wire.Array(c, name, values, func(v *T, c *wire.Codec) { wire.Int(c, t, field, v) })
}

// present decides a branch that no field announces, and that a literal takes if usual.
// *odd remembers that a decoded packet did otherwise.
func present(c *wire.Codec, odd *bool, usual, found bool) bool {
	taken := usual != *odd
	c.When(&taken, found)
	store(c, odd, taken != usual)
	return taken
}

// store puts what a layout worked out into the packet, unless that is being encoded.
func store[T any](c *wire.Codec, field *T, value T) {
	if c.Decoding() {
		*field = value
	}
}

// filled returns *part for a layout to work on, and makes it first if it is nil.
func filled[T any](c *wire.Codec, part **T) *T {
	if *part != nil {
		return *part
	}
	fresh := new(T)
	store(c, part, fresh)
	return fresh
}
