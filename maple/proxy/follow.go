package proxy

import (
	"cmp"
	"log/slog"
	"net/netip"
	"sync/atomic"

	"github.com/maplewire/maplewire/maple"
	"github.com/maplewire/maplewire/maple/wire"
)

// A Handoff is a packet that sends the client to another server.
type Handoff interface {
	maple.Packet
	// Destination returns a pointer to the packet's address field, and the kind of
	// connection that the client makes there. If the packet is a refusal without an
	// address, endpoint is nil or points to the zero value.
	Destination() (endpoint *netip.AddrPort, connection string)
}

// Follow keeps the client inside the proxy: it rewrites each [Handoff] from the server
// to its [Detour]. Stages above it see the real destination. Offline it does nothing.
//
// If a session's version has no such packet (see [CanFollow]), the [Server.Logger] gets a
// warning, which is not repeated for further sessions of that version.
func Follow() maple.Middleware {
	stage := maple.Stage{Name: "proxy.Follow", Needs: maple.Decoded, Sends: true}
	var watch versionWatch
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
			watch.check(&m)
			if handoff, ok := m.Packet.(Handoff); ok && m.Session.Live() && leadsSomewhere(handoff) {
				return rewriting.ServeMessage(w, m)
			}
			return next.ServeMessage(w, m)
		})
	}
}

// CanFollow reports whether a version's table has a [Handoff] for [Follow] to rewrite.
// Without one, a client that is sent to another server leaves the proxy.
func CanFollow(table *wire.Table) bool {
	for range wire.LayoutsOf[Handoff](table) {
		return true
	}
	return false
}

// A versionWatch warns of sessions whose handoffs cannot be followed.
type versionWatch struct {
	checked maple.Local[bool]
	warned  atomic.Value // the name of the last version that it warned of
}

func (v *versionWatch) check(m *maple.Message) {
	if m.Kind != maple.KindGreeting && m.Kind != maple.KindFrame {
		return
	}
	s := m.Session
	checked := v.checked.Get(s)
	if *checked {
		return
	}
	table := wire.TableOf(s)
	if table == nil {
		return
	}
	*checked = true
	server, proxied := s.Context().Value(serverKey{}).(*Server)
	if !proxied || CanFollow(table) {
		return
	}
	version := table.Format().Name
	if previous := v.warned.Swap(version); previous != version {
		cmp.Or(server.Logger, slog.Default()).Warn(
			"this version has no handoff layout: a client that is sent to another server will leave the proxy",
			"protocol", version, "stream", s.Info.Stream)
	}
}

func leadsSomewhere(handoff Handoff) bool {
	endpoint, _ := handoff.Destination()
	return endpoint != nil && endpoint.IsValid() && endpoint.Port() != 0
}
