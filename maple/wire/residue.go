package wire

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/maplewire/maplewire/maple"
)

// A Packet is a pointer to a struct that embeds [FromClient], [FromServer] or
// [Residue].
type Packet interface {
	maple.Packet
	residue() *Residue
}

// Residue keeps what a packet's fields cannot say but its bytes did: which of
// several opcodes it had, trailing bytes, a true that was 5, junk behind a name.
// So re-encoding is exact, and a packet with none of these equals its literal.
//
// A type that travels both ways embeds it and has a Direction method of its own.
type Residue struct {
	layout *Layout
	odd    *oddities
}

func (r *Residue) residue() *Residue { return r }

// FromClient is embedded in the packets that clients send.
type FromClient struct{ Residue }

// Direction returns [maple.ClientToServer].
func (*FromClient) Direction() maple.Direction { return maple.ClientToServer }

// FromServer is embedded in the packets that servers send.
type FromServer struct{ Residue }

// Direction returns [maple.ServerToClient].
func (*FromServer) Direction() maple.Direction { return maple.ServerToClient }

type oddities struct {
	spellings []spelling // by ordinal
	trailing  []byte
}

// spelling is a value that was not written in the usual way.
type spelling struct {
	ordinal       int
	usual, actual []byte
}

func (c *Codec) oddities() *oddities {
	if c.odd == nil {
		c.odd = new(oddities)
	}
	return c.odd
}

// keepSpelling remembers the bytes of the field that was just read.
func (c *Codec) keepSpelling(usual []byte) {
	odd := c.oddities()
	odd.spellings = append(odd.spellings, spelling{c.ordinal, usual, c.buf[c.lastStart:c.pos]})
}

// spelling returns the bytes that a field had, if its value is still the same.
func (c *Codec) spelling(ordinal int, usual []byte) []byte {
	if c.odd == nil {
		return nil
	}
	i, ok := slices.BinarySearchFunc(c.odd.spellings, ordinal, func(s spelling, n int) int { return cmp.Compare(s.ordinal, n) })
	if !ok || !bytes.Equal(c.odd.spellings[i].usual, usual) {
		return nil
	}
	return c.odd.spellings[i].actual
}

// respell gives the field that was just written the bytes that it was read from.
// A rewrite leaves those of private fields behind: junk can be an older name.
func (c *Codec) respell(f Field) {
	c.ordinal++
	if actual := c.spelling(c.ordinal, c.buf[c.lastStart:]); actual != nil && (c.rewrite == nil || !f.Private) {
		c.buf = append(c.buf[:c.lastStart], actual...)
	}
}
