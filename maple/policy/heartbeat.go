package policy

import (
	"fmt"
	"time"

	"github.com/maplewire/maplewire/maple"
	"github.com/maplewire/maplewire/maple/packet"
	"github.com/maplewire/maplewire/maple/wire"
)

// Heartbeat returns the policy that probes the client at every interval, the first time
// one interval after the script, or else after the greeting. It skips the beats that it
// was too busy to send, and never closes a silent connection.
func Heartbeat(interval time.Duration) maple.Middleware {
	stage := maple.Stage{Name: "policy.Heartbeat", Needs: maple.Decoded, Source: "packet.Decode", Sends: true}
	var started maple.Local[bool]
	return func(next maple.Handler) maple.Handler {
		return maple.HandlerFunc(func(w maple.Writer, m maple.Message) error {
			switch s := m.Session; {
			case m.Kind == maple.KindOpen && interval <= 0:
				return fmt.Errorf("policy.Heartbeat needs an interval above 0, not %s", interval)
			case m.Kind == maple.KindOpen:
				return stage.Open(next, w, m)
			case (m.Kind == maple.KindGreeting || m.Kind == maple.KindFrame) && !*started.Get(s):
				*started.Get(s) = true
				s.AfterScript(func(maple.Writer) error {
					beat(s, s.Now(), interval)
					return nil
				})
			}
			return next.ServeMessage(w, m)
		})
	}
}

// beat sets a timer for the next whole interval since start.
func beat(s *maple.Session, start time.Time, interval time.Duration) {
	s.AfterFunc(interval-s.Now().Sub(start)%interval, func(w maple.Writer) error {
		if wire.TableOf(s).LayoutOf(&packet.Heartbeat{}) == nil {
			return nil // the version has no known probe
		}
		beat(s, start, interval)
		return w.Send(&packet.Heartbeat{})
	})
}
