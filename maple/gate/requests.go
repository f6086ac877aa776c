package gate

import (
	"github.com/maplewire/maplewire/maple"
	"github.com/maplewire/maplewire/maple/fold"
)

// Requests returns the stage that rations requests of type T to the policy, or the
// real server, below it. Each one that it lets through is a decision, whatever the
// answer. Unless the trigger is [Immediate], it must have fired since the previous
// request. The others get a [fold.Rejection] and go on as answered.
func Requests[T maple.Packet](g *Gate) maple.Middleware {
	begin := func(maple.Writer, *connection) error { return nil }
	triggered := func(_ maple.Writer, c *connection) error {
		c.waiting = 1 // triggers are not saved up
		return nil
	}
	return maple.Chain(g.watch("gate.Requests", begin, triggered), maple.Answer(func(w maple.Writer, m maple.Message, _ T) error {
		c := g.connections.Get(m.Session)
		defer c.publish()
		reason, err := c.admitRequest(w)
		if err != nil {
			return err
		}
		if reason != "" {
			return w.Emit(&fold.Rejection{Policy: g.options.Name, Reason: reason, Frame: m.Index})
		}
		// The decision ends behind what the policy sends.
		m.Session.AfterScript(func(w maple.Writer) error {
			defer c.publish()
			return c.end(w, "")
		})
		return maple.ErrPass
	}))
}

func (c *connection) admitRequest(w maple.Writer) (fold.Reason, error) {
	if c.waiting == 0 && !c.options.Trigger.immediate() {
		return NoTrigger, nil
	}
	c.waiting = 0
	return c.admit(w)
}
