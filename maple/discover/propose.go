package discover

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/maplewire/maplewire/internal/lazyregexp"
	"github.com/maplewire/maplewire/maple/layout"
	"github.com/maplewire/maplewire/maple/wire"
)

// ErrNoSamples is the error for an opcode whose frames were counted but not kept.
var ErrNoSamples = errors.New("no sample was kept: the limits are 64 KiB for a frame and 64 MiB for all")

// Options adjust a proposal.
type Options struct {
	// Reveal shows constants and ranges, which may be private.
	Reveal bool
}

// Confidence grades a proposal.
type Confidence string

// The grades. Medium needs 5 distinct samples and 75% of those held out; High needs 10,
// 90%, evidence for half of the bytes, and a check against every frame. A proposal that
// fails on any frame is Low.
const (
	Low    Confidence = "low"
	Medium Confidence = "medium"
	High   Confidence = "high"
)

// A Proposal is a layout that has been checked to consume every sample.
type Proposal struct {
	// Text is a whole layout file.
	Text       string
	Confidence Confidence
	// Samples counts the frames that it was made from, and Distinct those that differ.
	Samples, Distinct int
	// HeldOut tests the method: a layout is inferred from two thirds of the samples, and this is the share
	// of the last third that it reads.
	HeldOut float64
	// Reasoned is the share of the bytes in strings, counts, selectors, counters, clocks
	// and values known to the fold. The other fields are guessed from their values alone.
	Reasoned float64
	// Checked counts the frames that it was then tried on, and Misfits those of them that it
	// does not consume. Unchecked counts the others: see [Collector.Spool].
	Checked, Misfits, Unchecked int

	table *wire.Table
}

// Propose infers a layout from the samples alone, whether or not one is declared, and
// checks it against every frame that [Collector.Keep] picked.
func (o *Opcode) Propose(options Options) (*Proposal, error) {
	if len(o.samples) == 0 {
		return nil, fmt.Errorf("%s: %w", o.Key, ErrNoSamples)
	}
	d, err := o.bestDraft(options)
	if err != nil {
		return nil, err
	}
	p := &Proposal{
		Samples: len(d.samples), HeldOut: o.heldOut(d.samples), Reasoned: 1, table: d.table,
		Checked: o.archive.frames, Misfits: d.misfits, Unchecked: o.picked - o.archive.frames,
	}
	p.Distinct = len(histogram(each(o.rows(d.samples), func(r row) string { return string(r.bytes) })))
	if reasoned, all := weigh(d.lines); all > 0 {
		p.Reasoned = float64(reasoned) / float64(all)
	}
	switch {
	case p.Misfits > 0:
		p.Confidence = Low
	case p.Distinct >= 10 && p.HeldOut >= 0.9 && p.Reasoned >= 0.5 && p.Unchecked == 0:
		p.Confidence = High
	case p.Distinct >= 5 && p.HeldOut >= 0.75:
		p.Confidence = Medium
	default:
		p.Confidence = Low
	}
	p.Text = fmt.Sprintf("# Consumes %s of %s (%d distinct). Confidence: %s.\n"+
		"# Held-out samples consumed: %.0f%%. Bytes with evidence for their role: %.0f%%.\n%s",
		quantity(p.Samples, "sample"), quantity(o.Frames, "frame"), p.Distinct, p.Confidence,
		100*p.HeldOut, 100*p.Reasoned, p.checkNote()+d.text)
	return p, nil
}

func (o *Opcode) rows(samples []*sample) (rs rows) {
	for _, s := range samples {
		rs = append(rs, row{s, o.opcodeSize(), len(s.bytes)})
	}
	return rs
}

func (o *Opcode) compile(text string) (*wire.Table, error) {
	file, err := layout.Parse("proposal", strings.NewReader(text))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", o.Key, err)
	}
	format := o.table.Format()
	format.Trailing = false
	return wire.NewTable(format, file.Layouts(strings.ToLower(o.Protocol))...), nil
}

func (o *Opcode) consumed(table *wire.Table, samples []*sample) float64 {
	return share(samples, func(s *sample) bool { return o.consumes(table, s.bytes) })
}

func (o *Opcode) consumes(table *wire.Table, frame []byte) bool {
	return table.Decode("", o.Dir, frame).Packet != nil
}

func (o *Opcode) heldOut(samples []*sample) float64 {
	const third = 3
	if len(samples) < third {
		return 0
	}
	seen := len(samples) - len(samples)/third
	table, err := o.compile(o.render(new(inference).explain(o.rows(samples[:seen]), 0)))
	if err != nil {
		return 0
	}
	return o.consumed(table, samples[seen:])
}

// weigh counts the bytes that have evidence for their role, and all bytes.
func weigh(lines []*node) (reasoned, all int) {
	for _, line := range lines {
		r, a := weigh(line.children)
		reasoned, all = reasoned+r, all+a+line.bytes
		if line.reasoned {
			reasoned += line.bytes
		}
	}
	return reasoned, all
}

var plainName = lazyregexp.New(`^[A-Za-z_]\w*$`)

// render writes the lines as a layout file. It keeps the declared name and category, on
// which filters and routes rely.
func (o *Opcode) render(lines []*node) string {
	name := fmt.Sprintf("%s_%04x", o.Dir.Sender(), uint32(o.Number))
	if plainName().MatchString(o.Name) {
		name = strings.ToLower(o.Name)
	}
	declared := cmp.Or(o.table.Decode(o.Connection, o.Dir, o.samples[0].bytes).Layout, new(wire.Layout))
	var text strings.Builder
	fmt.Fprintf(&text, "%s %s", o.Key, name)
	for _, attribute := range [][2]string{
		{"protocol", o.Protocol}, {"connection", o.Connection}, {"category", string(declared.Category)},
	} {
		if plainName().MatchString(attribute[1]) && attribute[1] != "unknown" {
			fmt.Fprintf(&text, " %s=%s", attribute[0], attribute[1])
		}
	}
	text.WriteByte('\n')
	renderLines(&text, lines, "  ", map[string]int{})
	return text.String()
}

// renderLines writes the lines. A name that is used again gets a number, as in count_2.
func renderLines(text *strings.Builder, lines []*node, indent string, uses map[string]int) {
	const noteColumn = 34
	for _, line := range lines {
		uses[line.name]++
		if uses[line.name] > 1 && line.name != "" {
			line.name = fmt.Sprintf("%s_%d", line.name, uses[line.name])
		}
		code := indent + strings.Replace(line.text, "%s", line.name, 1)
		if line.reads != nil {
			code = strings.Replace(code, "@", line.reads.name, 1)
		}
		if line.note != "" {
			code = fmt.Sprintf("%-*s # %s", noteColumn, code, line.note)
		}
		text.WriteString(code + "\n")
		renderLines(text, line.children, indent+"  ", uses)
	}
}
