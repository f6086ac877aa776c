package maple

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"runtime/debug"
	"sync"
	"time"
)

// ErrClosed is the result of using a session that has ended without an error.
var ErrClosed = errors.New("session is closed")

// Info is what is known about a connection. The driver fills in what it can,
// and stages add what the traffic shows.
type Info struct {
	// Stream numbers the connection within its capture or listener.
	Stream int
	// Client and Server are the endpoints, if known. They are private.
	Client, Server netip.AddrPort
	// Protocol names the version, such as "gms83". Empty means not known yet.
	Protocol string
	// Connection names its kind, such as "login". Empty means not known yet.
	Connection string
	// Build is the client's build number, in a game that has one. Zero means not known.
	Build uint32
}

// Config describes a session to [NewSession]. The zero value is an offline
// session on the wall clock.
type Config struct {
	Info Info
	// Layer says how far the input is already unwrapped.
	Layer Layer
	// Start, if set, puts the session on a clock that begins there and moves
	// only by [Session.Advance].
	Start time.Time
	// Output receives what is sent or forwarded to a peer: messages of [KindData] with
	// wire bytes, which it may keep, and of [KindEnd]. It must queue them and never
	// block; its error ends the session. A session without it is offline. A message that
	// is marked Sent goes down the chain next, and a forwarded one does not.
	Output func(Message) error
	// Shadow, if set, receives what an offline session's handlers send and emit.
	Shadow func(Message)
	// WaitForEarlier is for a driver that serves the sessions of one recording on several
	// goroutines. [Session.WaitForEarlier] calls it.
	WaitForEarlier func()
}

// A Session is one connection that a handler serves.
//
// A session runs one piece of work at a time, which is called its turn: a handler, a
// timer or the function given to Do. Feed, FeedMessage, Advance, AdvanceContext, Do,
// Close and Err are for drivers and other goroutines. They wait for the turn, so a
// handler must not call them on its own session. Context may be called anywhere.
// Everything else, including the Info field, may be used only during the turn.
type Session struct {
	Info Info

	handler Handler
	output  func(Message) error
	shadow  func(Message)
	ctx     context.Context //nolint:containedctx // a session is a request's lifetime
	cancel  context.CancelCauseFunc
	unwatch func() bool
	trial   bool

	waitForEarlier func()

	mu     sync.Mutex
	closed bool
	err    error

	clock  clock
	outbox outbox
	slab   slab
	locals []local
	wiring wiring

	unclosed []unclosed // from the top of the chain down
	tapped   bool       // the code that is running belongs to the side of a Tap

	frames   [2]int // delivered so far, by direction
	fed      [2]int64
	category Category // of the frame being served, for the events that it causes

	scripted    bool
	afterScript []func(Writer) error
}

// NewSession opens a session: it sends [KindOpen] down h, and returns the error
// of a chain that is wrongly assembled. The session ends when ctx does.
func NewSession(ctx context.Context, h Handler, cfg Config) (*Session, error) {
	return open(ctx, h, cfg, false)
}

func open(ctx context.Context, h Handler, cfg Config, trial bool) (*Session, error) {
	s := &Session{Info: cfg.Info, handler: h, output: cfg.Output, shadow: cfg.Shadow, trial: trial}
	s.waitForEarlier = cfg.WaitForEarlier
	s.ctx, s.cancel = context.WithCancelCause(ctx)
	s.clock.start(cfg.Start)
	err := s.turn(func() error {
		s.unwatch = context.AfterFunc(ctx, func() { _ = s.Close(context.Cause(ctx)) })
		err := s.serve(&Message{Kind: KindOpen, Layer: cfg.Layer, Event: &assembly{}})
		if trial {
			s.end(err) // before any queued message is sent
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return s, nil
}

// Context is done once the session has ended.
func (s *Session) Context() context.Context { return s.ctx }

// Live reports whether the session has peers to write to.
func (s *Session) Live() bool { return s.output != nil }

// WaitForEarlier is for a stage that shares data between sessions. It returns when the other sessions
// have served all that comes before the current message in the recording. For later messages, it does not
// return until this one is served. A stage that calls it before each use of the shared data therefore
// gives the same result on any number of workers.
//
// It slows parallel reading, so call it rarely, and never while you hold a lock. In a live session it
// returns at once, so the shared data still needs a mutex.
func (s *Session) WaitForEarlier() {
	if s.waitForEarlier != nil {
		s.waitForEarlier()
	}
}

// Feed serves bytes that arrived from a peer, in pieces of any size. It copies them. An
// error means that the session has ended.
func (s *Session) Feed(dir Direction, data []byte) error {
	return s.feed(&Message{Kind: KindData, Dir: dir, Bytes: data})
}

// FeedMessage is Feed for any input between the opening and the closing: a
// [Plaintext] frame, a gap, a recorded event or the end of one direction.
func (s *Session) FeedMessage(m Message) error { return s.feed(&m) }

func (s *Session) feed(m *Message) error {
	return s.turn(func() error {
		if m.Kind == KindOpen || m.Kind == KindClose {
			return fmt.Errorf("a message of kind %s cannot be fed", m.Kind)
		}
		m.Bytes = s.slab.clone(m.Bytes)
		s.place(m)
		return s.serve(m)
	})
}

// place gives unframed input its offset in the stream.
func (s *Session) place(m *Message) {
	if m.Layer != Stream {
		return
	}
	m.Offset, m.WireLength = s.fed[m.Dir], len(m.Bytes)
	s.fed[m.Dir] += int64(len(m.Bytes))
	if gap, ok := m.Event.(*Gap); ok {
		m.Event = &Gap{Offset: m.Offset, Bytes: gap.Bytes, Frames: gap.Frames}
		s.fed[m.Dir] += max(gap.Bytes, 0)
	}
}

// Do runs f in the session's turn and returns once what f sent has been queued
// for the peers. An error from f is only returned; a panic ends the session.
func (s *Session) Do(f func(Writer) error) error {
	var result error
	err := s.turn(func() error {
		result = f(Writer{session: s})
		return nil
	})
	return errors.Join(result, err)
}

// Close ends the session, if it is still open: it cancels the timers and sends
// [KindClose] down the chain, with cause as its Err. It returns the same as Err.
func (s *Session) Close(cause error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.end(cause)
	return s.err
}

// Err returns what ended the session: nil while it is open or after a normal end.
func (s *Session) Err() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.err
}

// turn runs work under the session's lock, and then sends what it queued.
func (s *Session) turn(work func() error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		if s.err != nil {
			return s.err
		}
		return ErrClosed
	}
	s.clock.tick()
	if err := s.settle(work); err != nil || s.outbox.closing {
		s.end(err)
	}
	return s.err
}

func (s *Session) settle(work func() error) (err error) {
	defer rescue(&err)
	if err := work(); err != nil {
		return err
	}
	return s.flush()
}

func (s *Session) end(cause error) {
	if s.closed {
		return
	}
	s.closed = true
	s.clock.stop()
	s.outbox.queue, s.afterScript = nil, nil
	s.unwatch()
	s.err = cause
	s.serveClosing()
	s.cancel(s.err)
}

func rescue(err *error) {
	if v := recover(); v != nil {
		*err = fmt.Errorf("handler panicked: %v\n%s", v, debug.Stack())
	}
}

// serve stamps m and sends it down the whole chain.
func (s *Session) serve(m *Message) error {
	if m.Kind == KindFrame {
		return ServeFrame(s.handler, Writer{session: s}, *m)
	}
	s.stamp(m)
	return s.handler.ServeMessage(Writer{session: s}, *m)
}

// stamp gives a message that is not a frame its session, time and place.
func (s *Session) stamp(m *Message) {
	m.Session, m.Time = s, s.clock.now
	m.Index, m.DirIndex = s.frames[0]+s.frames[1]-1, s.frames[m.Dir]-1
	if m.Kind == KindEvent {
		m.Name = m.Event.EventKind()
	}
}

// ServeFrame is for a stage that splits a stream, which calls it for each frame. It
// numbers m, passes it to next, and then sends the replies, so that the next frame sees
// the state after them.
func ServeFrame(next Handler, w Writer, m Message) error {
	s := w.session
	if s.outbox.closing && !m.Sent {
		return nil
	}
	m.Session, m.Time, m.Kind = s, s.clock.now, KindFrame
	m.Index, m.DirIndex = s.frames[0]+s.frames[1], s.frames[m.Dir]
	s.frames[m.Dir]++
	if err := next.ServeMessage(w, m); err != nil || s.tapped {
		return err
	}
	return s.flush()
}
