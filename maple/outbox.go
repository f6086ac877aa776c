package maple

import "fmt"

const (
	// maxReplyDepth limits a chain of replies that cause further replies.
	maxReplyDepth = 16
	// maxQueued is how many messages may wait for the end of one frame.
	maxQueued = 1 << 16
	// keptQueue is the largest queue buffer that a session keeps for reuse.
	keptQueue = 16
)

// outbox holds what handlers sent and emitted until the current frame is done.
type outbox struct {
	queue    []Message
	flushing bool
	closing  bool
	written  [2]int64
	forwards int // how many messages have been forwarded
}

func (o *outbox) push(m Message) error {
	if len(o.queue) >= maxQueued {
		return fmt.Errorf("more than %d messages are queued at once: send the rest from a timer", maxQueued)
	}
	m.Sent = true
	o.queue = append(o.queue, m)
	return nil
}

// flush empties the outbox. It is called again when a stage splits an echo into frames;
// that nested call does nothing.
func (s *Session) flush() error {
	o := &s.outbox
	s.category = ""
	if o.flushing || len(o.queue) == 0 && len(s.afterScript) == 0 {
		return nil
	}
	o.flushing = true
	defer func() { o.flushing = false }()
	for {
		if err := s.drain(); err != nil || s.scripted || len(s.afterScript) == 0 {
			return err
		}
		f := s.afterScript[0]
		s.afterScript = s.afterScript[1:]
		if err := f(Writer{session: s}); err != nil {
			return err
		}
	}
}

// drain sends the queue in rounds. The replies to the echoes of one round form the next.
func (s *Session) drain() error {
	o := &s.outbox
	for depth := 0; len(o.queue) > 0; depth++ {
		if depth > maxReplyDepth {
			return fmt.Errorf("a chain of replies is more than %d deep: a handler is answering what it sent",
				maxReplyDepth)
		}
		batch := o.queue
		o.queue = nil
		for i := range batch {
			if err := s.release(&batch[i]); err != nil {
				return err
			}
		}
		if o.queue == nil && cap(batch) <= keptQueue {
			clear(batch)
			o.queue = batch[:0]
		}
	}
	return nil
}

func (s *Session) release(m *Message) error {
	if !s.Live() {
		s.cast(*m)
		return nil
	}
	if m.Kind != KindEvent {
		if err := s.write(m); err != nil {
			return err
		}
	}
	return s.serve(m)
}

// cast gives [Config.Shadow] what a live session would have sent.
func (s *Session) cast(m Message) {
	if s.shadow == nil {
		return
	}
	m.Session, m.Time, m.Index = s, s.clock.now, s.frames[0]+s.frames[1]-1
	switch {
	case m.Kind == KindEvent:
		m.Name = m.Event.EventKind()
	case m.Kind == KindFrame && s.wiring.decode != nil:
		m = s.wiring.decode(m)
	}
	s.shadow(m)
}

// write seals m, hands it to the driver, and records its stream offset in m.
func (s *Session) write(m *Message) error {
	out := Message{Session: s, Time: s.clock.now, Kind: KindEnd, Dir: m.Dir, Offset: s.outbox.written[m.Dir]}
	if m.Kind != KindEnd {
		wire, err := s.wiring.sealer.Seal(*m)
		if err != nil {
			return err
		}
		out.Kind, out.Bytes, out.WireLength = KindData, wire, len(wire)
		s.outbox.written[m.Dir] += int64(len(wire))
	}
	m.Offset, m.WireLength, out.Sent = out.Offset, out.WireLength, m.Sent
	return s.output(out)
}
