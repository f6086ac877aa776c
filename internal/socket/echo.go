package socket

import "github.com/maplewire/maplewire/maple"

// A session hands over the bytes of a packet that it sends, and then serves that packet to its own handler:
// the echo. Where the handler is the server, the bytes wait for the echo. Otherwise a client could follow a
// handoff and open its next session before the stages of this one have seen the handoff.

// handler returns the session's handler.
func (k *link) handler() maple.Handler {
	if !k.plays(maple.ClientToServer) {
		return k.cfg.Handler
	}
	return maple.HandlerFunc(func(w maple.Writer, m maple.Message) error {
		err := k.cfg.Handler.ServeMessage(w, m)
		if m.Sent && m.Dir == maple.ServerToClient {
			k.queues[m.Dir].echoed()
		}
		return err
	})
}

func (q *queue) echoed() {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.awaitsEcho = false
	if q.holds == 0 {
		q.wake()
	}
}

// mayWrite reports whether bytes are ready for the peer. A long queue does not wait for an echo. It is called
// with the lock held.
func (q *queue) mayWrite() bool {
	return q.pending != nil && (!q.awaitsEcho || q.length >= highWater || q.ended)
}
