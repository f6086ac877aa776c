package export

import (
	"github.com/maplewire/maplewire/maple"
	"github.com/maplewire/maplewire/maple/wire"
)

// Hooks are the optional parts of a format of your own. They never run at the same time as a [Sink].
type Hooks struct {
	// Refill is called after the bytes of m are sanitized, if a layout fits them. It may replace the bytes,
	// to put back safe values where the layouts alone remove too much. original has the private values.
	Refill func(s Sanitizer, m *maple.Message, original maple.Packet) error
	// Close completes the output in [Writer.Close], unless there was an error.
	Close func() error
}

// NewWithHooks is [New] for a format that needs [Hooks].
func NewWithHooks(options Options, open func(*Connection) (Sink, error), hooks Hooks) *Writer {
	return &Writer{options: options, open: open, flush: hooks.Close, refill: hooks.Refill}
}

// A Sanitizer gives [Hooks.Refill] the replacements of its writer. It is valid only during that call.
type Sanitizer struct{ writer *Writer }

// ID returns the replacement of an id of the given type. It keeps 0 and -1, which mean "none", and the
// top 16 bits of a 64-bit id, which give the kind of object.
func (s Sanitizer) ID(t wire.Type, id uint64) uint64 { return s.writer.standIns.id(t, id) }

// Nested returns the sanitized form of b, a packet with its opcode that is carried inside the frame m.
func (s Sanitizer) Nested(m *maple.Message, b []byte) []byte {
	inner := maple.Plaintext(m.Dir, b)
	inner.Session = m.Session
	s.writer.sanitizeFields(&inner)
	return inner.Bytes
}

// CountChanged adds one to [Totals.Changed], for content that could not be restored.
func (s Sanitizer) CountChanged() { s.writer.totals.Changed++ }
