package gw2

import (
	"fmt"
	"slices"

	"github.com/maplewire/maplewire/maple"
	"github.com/maplewire/maplewire/maple/wire"
)

const (
	splitName = "gw2.Split"
	// fullBuffer is the size at which the client sends in the middle of a message.
	fullBuffer = 1460
	// maxMessage is the maximum number of bytes buffered for an incomplete message.
	maxMessage = 128 << 10
)

// splitter cuts what one client sends into messages. It takes data of layer Framed as
// a whole send buffer, and of layer Decrypted as a stream that is cut anywhere.
type splitter struct {
	table  *wire.Table
	held   []byte // the start of a message
	offset int64  // of held
	lost   bool   // the stream passed a message whose end cannot be found

	doubted map[maple.Opcode]bool // the schemas that warnOfShortSchema has named
}

func split(table func() *wire.Table) maple.Middleware {
	splitters := &maple.Local[splitter]{New: func(*maple.Session) *splitter { return &splitter{table: table()} }}
	stage := maple.Stage{Name: splitName, Gives: maple.Decrypted}
	return func(next maple.Handler) maple.Handler {
		return maple.HandlerFunc(func(w maple.Writer, m maple.Message) error {
			s := splitters.Get(m.Session)
			switch {
			case m.Kind == maple.KindOpen:
				m.Session.Info.Protocol = Protocol
				return stage.Open(next, w, m)
			case m.Dir != maple.ClientToServer:
			case m.Kind == maple.KindData && (m.Layer == maple.Framed || m.Layer == maple.Decrypted && !s.lost):
				return s.data(next, w, m)
			case m.Kind == maple.KindGap || m.Kind == maple.KindEnd || m.Kind == maple.KindClose:
				s.lost = true
				if err := s.emit(next, w, len(s.held)); err != nil {
					return err
				}
			}
			return next.ServeMessage(w, m)
		})
	}
}

func (s *splitter) data(next maple.Handler, w maple.Writer, m maple.Message) error {
	s.held = append(s.held, m.Bytes...)
	cut := m.WireLength > len(m.Bytes)
	open := m.Layer == maple.Decrypted || len(m.Bytes) == fullBuffer && !cut
	plan := planner{table: s.table, b: s.held, deadEnds: map[int]bool{}}
	var previous []byte
	for len(s.held) > 0 {
		lengths, short := s.table.Measure("", maple.ClientToServer, s.held)
		if len(lengths) == 0 {
			if short && open && len(s.held) < maxMessage {
				return nil
			}
			if !open && !cut {
				if err := s.warnOfShortSchema(next, w, m, previous); err != nil {
					return err
				}
			}
			return s.giveUp(next, w, m, short && cut)
		}
		n := lengths[0]
		if !open && len(lengths) > 1 {
			// An opcode with several layouts can be resolved only if the buffer's end is
			// known.
			start := len(plan.b) - len(s.held)
			n = lengths[max(slices.IndexFunc(lengths, func(n int) bool { return plan.splits(start + n) }), 0)]
		}
		previous = s.held[:n]
		if err := s.emit(next, w, n); err != nil {
			return err
		}
	}
	return nil
}

// warnOfShortSchema is for a buffer that cannot be split after the message previous. With no length on the
// wire, that is the only sign of a schema that lacks its last fields. It warns once for each opcode.
func (s *splitter) warnOfShortSchema(next maple.Handler, w maple.Writer, m maple.Message, previous []byte) error {
	l := s.table.Decode("", maple.ClientToServer, previous).Layout
	if l == nil || !s.table.Added(l) || s.doubted[l.Opcode] {
		return nil
	}
	if s.doubted == nil {
		s.doubted = map[maple.Opcode]bool{}
	}
	s.doubted[l.Opcode] = true
	return next.ServeMessage(w, m.WithEvent(&maple.Finding{
		Severity: maple.Warning, Code: "bytes_after_schema", Frame: m.Index,
		Text: fmt.Sprintf("%s ends at offset %d, and the rest of its buffer is not a known message: "+
			"its schema may be too short, or the next message's schema is missing or wrong", l.Name, len(previous)),
	}))
}

// giveUp passes on the remaining bytes as one frame. Searching them for an opcode would
// give false matches.
func (s *splitter) giveUp(next maple.Handler, w maple.Writer, m maple.Message, truncated bool) error {
	if err := s.emit(next, w, len(s.held)); err != nil || truncated || m.Layer == maple.Framed {
		return err
	}
	s.lost = true
	return next.ServeMessage(w, m.WithEvent(&maple.Finding{
		Severity: maple.Warning, Code: "unsplit_stream", Frame: m.Index,
		Text: "the client's stream cannot be split past a message that has no schema: load the build's table",
	}))
}

func (s *splitter) emit(next maple.Handler, w maple.Writer, n int) error {
	if n == 0 {
		return nil
	}
	frame := maple.Plaintext(maple.ClientToServer, s.held[:n:n])
	frame.Offset, frame.WireLength = s.offset, n
	s.held, s.offset = s.held[n:], s.offset+int64(n)
	return maple.ServeFrame(next, w, frame)
}

// planner finds out whether the rest of a buffer is whole messages.
type planner struct {
	table    *wire.Table
	b        []byte
	deadEnds map[int]bool // by offset; false where the rest does split
}

func (p *planner) splits(offset int) bool {
	dead, known := p.deadEnds[offset]
	if !known && offset < len(p.b) {
		lengths, _ := p.table.Measure("", maple.ClientToServer, p.b[offset:])
		dead = !slices.ContainsFunc(lengths, func(n int) bool { return p.splits(offset + n) })
		p.deadEnds[offset] = dead
	}
	return !dead
}
