package packet

import (
	"github.com/maplewire/maplewire/maple/wire"
)

// PlayerEnter is sent by the server for each other player who is on the map or
// comes to it.
type PlayerEnter struct {
	wire.FromServer
	Player CharacterID
	Level  int
	Name   string
	// Guild is the name of the player's guild (v83).
	Guild string

	// These are set only if [PlayerEnter.HasPosition].
	Job      int
	Position Point
	Stance   int
	Foothold int
	// Chair is the item on which the player sits, or 0.
	Chair uint32

	unplaced bool
	body     []byte // all that follows the fields which could be read
}

// HasPosition reports whether the packet could be read as far as the position. It
// cannot in protocol 300, nor in v83 behind a buff of unknown size; the player's next
// move then tells.
func (p *PlayerEnter) HasPosition() bool { return !p.unplaced }

func (p *PlayerEnter) classic(c *wire.Codec) {
	wire.Int(c.ID("player"), wire.U32, "player_id", &p.Player)
	wire.Int(c, wire.U8, "level", &p.Level)
	c.Text(wire.WStr0, "name", &p.Name)
	p.opaqueBody(c)
}

func (p *PlayerEnter) opaqueBody(c *wire.Codec) {
	c.Rest("body", &p.body)
	if c.Decoding() {
		p.unplaced = true
	}
}
