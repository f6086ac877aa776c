package export

import (
	"errors"
	"fmt"
	"sync"

	"github.com/maplewire/maplewire/maple"
	"github.com/maplewire/maplewire/maple/cipher"
	"github.com/maplewire/maplewire/maple/frame"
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
	// OmittedBytes are those of no frame, or of one that the form cannot hold.
	OmittedBytes int64
	// OmittedGaps and OmittedEvents count what the form cannot hold. Sanitizing omits the
	// runtime events of a transcript, since no layout says what is private in them.
	OmittedGaps, OmittedEvents int
}

// A Writer is a handler that writes the sessions which it serves, any number at once. It
// goes below packet.Decode. After an error its output is not to be used.
type Writer struct {
	options Options
	open    func(*connection) (sink, error)
	flush   func() error

	connections maple.Local[connection]
	mu          sync.Mutex
	standIns    standIns
	totals      Totals
	err         error
}

// A sink writes one connection. It gets the greeting, if there is one, then frames of
// plaintext, gaps and recorded events, and last the closing.
type sink func(*maple.Message) error

// ServeMessage writes m.
func (w *Writer) ServeMessage(out maple.Writer, m maple.Message) error {
	c := w.connections.Get(m.Session)
	if m.Kind == maple.KindOpen {
		c.session, c.start, c.totals = m.Session, m.Time, &w.totals
		return maple.Stage{Name: "export.Writer", Needs: maple.Decoded}.Open(nil, out, m)
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	err := errors.Join(w.serve(c, &m), w.standIns.err)
	if w.err == nil {
		w.err = err
	}
	return err
}

// Close completes the output, once the sessions have closed, and returns the first error.
func (w *Writer) Close() (Totals, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.err == nil && w.flush != nil {
		w.err = w.flush()
	}
	return w.totals, w.err
}

func (w *Writer) serve(c *connection, m *maple.Message) error {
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
		if c.greeting == nil && c.streams[m.Dir] == nil {
			c.late = true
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
func (w *Writer) begin(c *connection, m *maple.Message) (err error) {
	if c.write != nil {
		return nil
	}
	if cipher.ProfileOf(c.session) == nil {
		return fmt.Errorf("only MapleStory sessions can be sanitized or exported, and this one is %q", c.session.Info.Protocol)
	}
	w.totals.Sessions++
	c.number, c.greeting = w.totals.Sessions, frame.GreetingOf(c.session)
	c.client, c.server = w.endpoints(c)
	if c.greeting != nil && !w.options.Unredacted {
		c.greeting = withNewIVs(*c.greeting, c.number)
	}
	if c.greeting == nil && !c.late { // a log of plaintext
		if c.greeting, err = c.madeUpGreeting(); err != nil {
			return err
		}
	}
	if c.write, err = w.open(c); err != nil || c.greeting == nil {
		return err
	}
	b, err := c.greeting.MarshalBinary()
	if err != nil {
		return err
	}
	return c.write(&maple.Message{Kind: maple.KindGreeting, Dir: maple.ServerToClient, Time: m.Time, Bytes: b})
}

func (w *Writer) frame(c *connection, m *maple.Message) error {
	if err := w.begin(c, m); err != nil {
		return err
	}
	if !w.options.Unredacted {
		w.sanitize(m)
	}
	w.totals.Frames++
	c.stream(m.Dir)
	return c.write(m)
}

func (w *Writer) event(c *connection, m *maple.Message) error {
	switch e := m.Event.(type) {
	case *maple.Finding:
		if e.Code == "wrong_key" && !w.options.Unredacted {
			return errors.New("it does not decrypt, so it cannot be sanitized: give the server's key and cipher layers")
		}
	case *maple.RecordedEvent:
		if w.options.Unredacted && c.write != nil {
			return c.write(m)
		}
		w.totals.OmittedEvents++
	}
	return nil
}
