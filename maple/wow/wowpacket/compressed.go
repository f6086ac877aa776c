package wowpacket

import (
	"encoding/binary"
	"iter"

	"github.com/maplewire/maplewire/maple"
	"github.com/maplewire/maplewire/maple/wire"
)

// MaxInflated is the maximum decompressed size of a packet, in bytes. A packet that
// declares more is invalid, and is not decompressed.
const MaxInflated = 2 << 20

// limitParts refuses more blocks or moves than twice the objects that a fold keeps. A part of 3 bytes takes
// up to 72 in memory, so a compressed packet of 2 KB could otherwise take hundreds of megabytes.
func (c codec) limitParts(count int) {
	c.Check(count <= 65536, "the packet is above the limit of 65536 parts")
}

const (
	opCompressedUpdate = 0x1F6
	opCompressedMoves  = 0x2FB
)

// CompressedMoves is a batch of small packets, mostly [MonsterMove], in 1.12.1. One with
// more than 65,536 of them is invalid.
type CompressedMoves struct {
	wire.FromServer
	Moves []BatchedMove
}

// A BatchedMove is one packet of a [CompressedMoves].
type BatchedMove struct {
	Opcode uint16
	Body   []byte
}

func (p *CompressedMoves) layout(c codec) {
	c.Zlib("data", MaxInflated, func() {
		toEnd(c, "moves", &p.Moves, func(move *BatchedMove, c codec) {
			move.layout(c)
			c.limitParts(len(p.Moves))
		})
	})
}

func (p *BatchedMove) layout(c codec) {
	size := c.Count(wire.U8, "size", 2+len(p.Body))
	c.Check(size >= 2, "it leaves no room for an opcode")
	wire.Int(c.Codec, wire.U16, "opcode", &p.Opcode)
	c.Bytes("body", size-2, &p.Body)
}

// Packets yields the batched packets that have a layout and fit it. It skips those
// that are compressed themselves, which would get around [MaxInflated].
func (p *CompressedMoves) Packets() iter.Seq[maple.Packet] {
	return func(yield func(maple.Packet) bool) {
		for _, move := range p.Moves {
			if move.Opcode == opCompressedUpdate || move.Opcode == opCompressedMoves {
				continue
			}
			b := binary.LittleEndian.AppendUint16(make([]byte, 0, 2+len(move.Body)), move.Opcode)
			inner := Table(Vanilla).Decode("", maple.ServerToClient, append(b, move.Body...)).Packet
			if inner != nil && !yield(inner) {
				return
			}
		}
	}
}
