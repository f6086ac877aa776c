package packet

import (
	"github.com/maplewire/maplewire/maple"
	"github.com/maplewire/maplewire/maple/wire"
)

// An Option adds to the tables that [Decode] uses.
type Option func(*options)

type options struct{}

// Decode returns the stage that gives each decrypted frame its name, coverage and
// packet, and lets the session send packets.
func Decode(...Option) maple.Middleware {
	return wire.Decoder("packet.Decode", "cipher.Decrypt", func(s *maple.Session) *wire.Table {
		return Table(s.Info.Protocol)
	})
}
