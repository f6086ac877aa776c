package report

import (
	"cmp"
	"fmt"
	"io"
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode"

	"github.com/maplewire/maplewire/internal/escape"
	"github.com/maplewire/maplewire/internal/naming"
	"github.com/maplewire/maplewire/maple"
	"github.com/maplewire/maplewire/maple/redact"
	"github.com/maplewire/maplewire/maple/report/search"
	"github.com/maplewire/maplewire/maple/wire"
)

// A Printer is a handler that writes each decoded frame as it comes, on one line and in
// one write. It may serve any number of sessions at once.
type Printer struct {
	Out io.Writer
	// JSON writes the packet record in place of text.
	JSON bool
	// Hex adds to the text a view of the bytes, with each field labelled.
	Hex bool
	// Reveal shows private values, and adds the plaintext to the JSON.
	Reveal bool
	// Source, if set, names the file: at the start of each line of text, and as "source" in the JSON.
	Source string
	// Find, if set, adds the places at which each frame holds this value, and leaves out gaps.
	Find *search.Value

	mu     sync.Mutex
	starts maple.Local[time.Time]
}

// ServeMessage writes m if it is a frame or, in text, a gap.
func (p *Printer) ServeMessage(w maple.Writer, m maple.Message) error {
	switch {
	case m.Kind == maple.KindOpen:
		*p.starts.Get(m.Session) = m.Time
		return maple.Stage{Name: "report.Printer", Needs: maple.Decoded}.Open(nil, w, m)
	case m.Kind == maple.KindGap && !p.JSON && p.Find == nil:
		gap, _ := m.Event.(*maple.Gap)
		return p.write(fmt.Appendf(p.appendPrefix(nil, &m), " %s\n", describeGap(gap)))
	case m.Kind == maple.KindFrame:
		buffers := lineBuffers.Get().(*lineBuffer) //nolint:forcetypeassert // the pool holds nothing else
		defer lineBuffers.Put(buffers)
		return p.write(p.render(buffers, &m))
	default:
		return nil
	}
}

// A lineBuffer is the memory in which a frame's line is made.
type lineBuffer struct{ record, line []byte }

var lineBuffers = sync.Pool{New: func() any { return new(lineBuffer) }}

// render returns what is written for a frame.
func (p *Printer) render(b *lineBuffer, m *maple.Message) []byte {
	if !p.JSON {
		b.line = p.appendText(b.line[:0], m)
		return b.line
	}
	record := packetRecord{Message: m, view: p.view(*m), source: p.Source}
	record.matches, record.moreMatches = p.hits(m)
	b.record = record.appendTo(b.record[:0])
	b.line = append(escape.AppendLine(b.line[:0], b.record), '\n')
	return b.line
}

func (p *Printer) write(text []byte) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	_, err := p.Out.Write(text)
	return err
}

func (p *Printer) view(m maple.Message) redact.View {
	view := redact.ViewOf(m)
	view.Reveal = p.Reveal
	return view
}

// appendPrefix appends the source, stream, frame index, time and sender.
func (p *Printer) appendPrefix(b []byte, m *maple.Message) []byte {
	if p.Source != "" {
		b = append(append(b, printable(p.Source)...), ": "...)
	}
	var room [32]byte
	index := append(room[:0], '-')
	if m.Kind == maple.KindFrame {
		index = strconv.AppendInt(room[:0], int64(m.Index), 10)
	}
	b = append(strconv.AppendInt(b, int64(m.Session.Info.Stream), 10), ':')
	b = append(appendLeft(b, index, 5), ' ')
	elapsed := m.Time.Sub(*p.starts.Get(m.Session))
	b = appendRight(b, appendSeconds(room[:0], elapsed), 8)
	return append(b, 's', ' ', byte(unicode.ToUpper(rune(m.Dir.Sender()[0]))))
}

func describeGap(gap *maple.Gap) string {
	switch {
	case gap == nil || gap.Bytes < 0:
		return "gap: the recording starts late"
	case gap.Frames < 0:
		return fmt.Sprintf("gap: %s missing", count(int(gap.Bytes), "byte"))
	default:
		return fmt.Sprintf("gap: %s missing, %s lost", count(int(gap.Bytes), "byte"), count(gap.Frames, "frame"))
	}
}

func (p *Printer) appendText(b []byte, m *maple.Message) []byte {
	var room [64]byte
	b = appendOpcode(append(p.appendPrefix(b, m), ' '), m.Opcode)
	b = appendLeft(append(b, ' '), escape.AppendLine(room[:0], []byte(cmp.Or(m.Name, "?"))), 24)
	b = appendLeft(append(b, ' '), []byte(m.Coverage.String()), 7)
	b = appendRight(append(b, ' '), strconv.AppendInt(room[:0], int64(len(m.Bytes)), 10), 4)
	b = append(b, " B"...)
	if m.WireOpcode != 0 {
		b = append(appendOpcode(append(b, "  [wire "...), m.WireOpcode), ']')
	}
	if hits, more := p.hits(m); len(hits) > 0 {
		b = append(append(b, "  "...), describeHits(hits, more)...)
	}
	naming.BorrowFields(m, func(fields []wire.Field) { b = p.appendFields(b, m, fields) })
	return b
}

// appendFields appends the rest of a frame's line, and the hex view.
func (p *Printer) appendFields(b []byte, m *maple.Message, fields []wire.Field) []byte {
	view, start := p.view(*m), len(b)
	if !p.Hex && len(fields) > 0 {
		b = view.Append(append(b, ' '), &wire.Field{Type: wire.TypeGroup, Fields: fields})
		b[start+1], b = ' ', b[:len(b)-1] // without the group's braces
	}
	if m.Err != nil && (m.Coverage != maple.Unknown || len(fields) > 1) {
		b = fmt.Appendf(b, "  (%s)", printable(m.Err.Error()))
	}
	b = append(b, '\n')
	if p.Hex {
		var hexView strings.Builder
		writeHexView(&hexView, m.Bytes, fields, view)
		b = append(b, hexView.String()...)
	}
	return b
}
