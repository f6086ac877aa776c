package proxy

import (
	"net/netip"

	"github.com/maplewire/maplewire/maple"
)

// A Handoff is a packet that sends the client to another server.
type Handoff interface {
	maple.Packet
	// Destination points to the packet's own field that holds the address, and names
	// the kind of connection to be made there. A refusal has a nil endpoint.
	Destination() (endpoint *netip.AddrPort, connection string)
}

// Follow keeps the client inside the proxy: it rewrites each [Handoff] from the server
// to its [Detour]. Stages above it see the real destination. Offline it does nothing.
func Follow() maple.Middleware {
	stage := maple.Stage{Name: "proxy.Follow", Needs: maple.Decoded, Sends: true}
	rewrite := maple.Edit(func(m maple.Message, handoff Handoff) (err error) {
		endpoint, connection := handoff.Destination()
		*endpoint, err = Detour(m.Session, endpoint.String(), connection)
		return err
	})
	return func(next maple.Handler) maple.Handler {
		rewriting := rewrite(next)
		return maple.HandlerFunc(func(w maple.Writer, m maple.Message) error {
			if m.Kind == maple.KindOpen {
				return stage.Open(next, w, m)
			}
			if handoff, ok := m.Packet.(Handoff); ok && m.Session.Live() && leadsSomewhere(handoff) {
				return rewriting.ServeMessage(w, m)
			}
			return next.ServeMessage(w, m)
		})
	}
}

func leadsSomewhere(handoff Handoff) bool {
	endpoint, _ := handoff.Destination()
	return endpoint != nil && endpoint.IsValid() && endpoint.Port() != 0
}
