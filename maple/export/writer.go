package export

import (
	"errors"
	"sync"

	"github.com/maplewire/maplewire/maple"
)

// Options say what a [Writer] keeps. The zero value sanitizes.
type Options struct {
	// Unredacted keeps every private value, so that the output holds the sessions' secrets.
	Unredacted bool
}

// Totals count what a [Writer] has written, and what it could not keep.
type Totals struct {
	Sessions, Frames int
	// Zeroed counts the frames that no layout fits, whose bodies sanitizing has blanked.
	Zeroed int
	// Changed counts the frames that decode differently once sanitized, as when a layout
	// branches on a private value.
	Changed int
	// OmittedBytes counts the bytes that are in no frame, or in a frame that the format cannot hold.
	OmittedBytes int64
	// OmittedGaps and OmittedEvents count what the format cannot hold. Sanitizing omits the
	// runtime events of a transcript, since no layout says what is private in them.
	OmittedGaps, OmittedEvents int
}

// A Writer is a handler that writes the sessions which it serves, any number at once. It
// goes below the game's decoding stage. After an error, do not use its output.
type Writer struct {
	options Options
	open    func(*Connection) (Sink, error)
	flush   func() error
	refill  func(Sanitizer, *maple.Message, maple.Packet) error
	// wait, if set, returns when no goroutine writes to the output any more.
	wait func()

	connections maple.Local[Connection]
	mu          sync.Mutex
	standIns    standIns
	totals      Totals
	err         error
}

// A Sink writes one connection. It gets the greeting, if there is one, then frames of
// plaintext, gaps and recorded events, and last the closing. The frames are already
// sanitized: use their Bytes, since their Packet is nil.
type Sink func(*maple.Message) error

// New returns a writer of a format of your own. It calls open at the first greeting or frame
// of each connection. It never calls open or a sink from two goroutines at once.
func New(options Options, open func(*Connection) (Sink, error)) *Writer {
	return &Writer{options: options, open: open}
}

// A Format is a kind of file that sessions can be written as.
type Format struct {
	// Extension is such as ".msb", in lower case.
	Extension string
	// Description is for help text, such as "a MapleShark log".
	Description string
	// New returns the writer. One that puts all sessions in one file calls create once.
	New func(create Create, options Options) *Writer
}

// For returns the handler for the sessions of one game. Several games may share a writer.
// reframe may be nil if the format holds only plaintext.
func (w *Writer) For(reframe Reframe) maple.Handler {
	return maple.HandlerFunc(func(out maple.Writer, m maple.Message) error { return w.serveMessage(reframe, out, &m) })
}

func (w *Writer) serveMessage(reframe Reframe, out maple.Writer, m *maple.Message) error {
	c := w.connections.Get(m.Session)
	if m.Kind == maple.KindOpen {
		c.Session, c.Start, c.Unredacted = m.Session, m.Time, w.options.Unredacted
		c.totals, c.reframe, c.inverse = &w.totals, reframe, maple.NewSealer(*m)
		return maple.Stage{Name: "export.Writer", Needs: maple.Decoded}.Open(nil, out, *m)
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	err := errors.Join(w.serve(c, m), w.standIns.err)
	if w.err == nil {
		w.err = err
	}
	return err
}

// Close completes the output, once the sessions have closed, and returns the first error. Call it after
// an error too: until then, a capture's writer may still be writing.
func (w *Writer) Close() (Totals, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.wait != nil {
		w.wait()
	}
	if w.err == nil && w.flush != nil {
		w.err = w.flush()
	}
	return w.totals, w.err
}

func (w *Writer) serve(c *Connection, m *maple.Message) error {
	switch m.Kind {
	case maple.KindGreeting:
		return w.begin(c, m)
	case maple.KindFrame:
		return w.frame(c, m)
	case maple.KindData:
		w.totals.OmittedBytes += int64(len(m.Bytes))
	case maple.KindEnd:
		c.ended[m.Dir] = true
	case maple.KindEvent:
		return w.event(c, m)
	case maple.KindGap:
		if c.framing.Greeting == nil && !c.hasFrame[m.Dir] {
			c.Late = true
			return nil
		}
		return c.write(m)
	case maple.KindClose:
		if c.write != nil {
			return c.write(m)
		}
	default:
	}
	return nil
}

// begin opens the output of a connection at its greeting or, if it has none, its first frame.
func (w *Writer) begin(c *Connection, m *maple.Message) (err error) {
	if c.write != nil {
		return nil
	}
	c.Number = w.totals.Sessions + 1
	c.Client, c.Server = w.endpoints(c)
	if m.Kind == maple.KindGreeting {
		c.greeting = m.Bytes
	}
	if c.reframe != nil {
		c.framing, err = c.reframe(c)
		if err != nil {
			return err
		}
	}
	w.totals.Sessions++
	c.write, err = w.open(c)
	if err != nil || c.framing.Greeting == nil {
		return err
	}
	greeting := maple.Message{Kind: maple.KindGreeting, Dir: maple.ServerToClient, Bytes: c.framing.Greeting}
	greeting.Time = m.Time
	return c.write(&greeting)
}

func (w *Writer) frame(c *Connection, m *maple.Message) error {
	if err := w.begin(c, m); err != nil {
		return err
	}
	if !w.options.Unredacted {
		if err := w.sanitize(m); err != nil {
			return err
		}
	}
	w.totals.Frames++
	c.hasFrame[m.Dir], m.Packet = true, nil
	return c.write(m)
}

func (w *Writer) event(c *Connection, m *maple.Message) error {
	switch e := m.Event.(type) {
	case *maple.Finding:
		if e.Code == "no_session_key" { // the session would be written with nothing after its handshake
			return errors.New(e.Text)
		}
		if e.Code == "wrong_key" && !w.options.Unredacted {
			return errors.New("cannot sanitize a session that does not decrypt: " +
				"give the server's key and cipher layers")
		}
	case *maple.RecordedEvent:
		if w.options.Unredacted && c.write != nil {
			return c.write(m)
		}
		w.totals.OmittedEvents++
	}
	return nil
}
