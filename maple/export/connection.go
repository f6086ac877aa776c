package export

import (
	"net/netip"
	"time"

	"github.com/maplewire/maplewire/maple"
	"github.com/maplewire/maplewire/maple/cipher"
	"github.com/maplewire/maplewire/maple/frame"
)

// connection is a session as the output has it.
type connection struct {
	session *maple.Session
	totals  *Totals
	write   sink // nil until the first greeting or frame

	number         int // among the writer's, from 1
	start          time.Time
	client, server netip.AddrPort
	greeting       *frame.Greeting // nil if the recording began late
	late           bool
	streams        [2]*cipher.Stream
	ended          [2]bool
}

// stream returns the cipher of a direction. It is made at the first frame, by when the
// session has measured the mask.
func (c *connection) stream(dir maple.Direction) *cipher.Stream {
	if c.streams[dir] == nil {
		iv := madeUpIV(c.number, dir)
		if c.greeting != nil {
			iv = c.greeting.IV(dir)
		}
		c.streams[dir] = cipher.ProfileOf(c.session).Stream(dir, iv)
	}
	return c.streams[dir]
}

// seal returns the wire bytes of the greeting or the next frame.
func (c *connection) seal(m *maple.Message) ([]byte, error) {
	if m.Kind == maple.KindGreeting {
		return m.Bytes, nil
	}
	return c.stream(m.Dir).Seal(nil, m.Bytes)
}

func (c *connection) madeUpGreeting() (*frame.Greeting, error) {
	return frame.NewGreeting(cipher.ProfileOf(c.session).Name,
		madeUpIV(c.number, maple.ClientToServer), madeUpIV(c.number, maple.ServerToClient))
}

// endpoints makes up those that are private, and those that a log lacks.
func (w *Writer) endpoints(c *connection) (client, server netip.AddrPort) {
	client, server = c.session.Info.Client, c.session.Info.Server
	if w.options.Unredacted && client.IsValid() && server.IsValid() && client.Addr().Is4() == server.Addr().Is4() {
		return client, server
	}
	const firstEphemeral, ephemerals = 49152, 16384
	return netip.AddrPortFrom(w.standIns.address(client.Addr()), uint16(firstEphemeral+c.number%ephemerals)),
		netip.AddrPortFrom(w.standIns.address(server.Addr()), w.standIns.serverPort(server.Port()))
}
