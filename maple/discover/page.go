package discover

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/maplewire/maplewire/internal/lazyregexp"
	"github.com/maplewire/maplewire/maple"
	"github.com/maplewire/maplewire/maple/wire"
)

// WritePage writes the packet's page in Markdown: its counts and lengths, the pathway,
// evidence and fields of each declared layout, and a proposal unless those consume every
// sample. It holds no private value.
func (o *Opcode) WritePage(w io.Writer) error {
	j, err := o.Judge()
	if err != nil {
		return err
	}
	var page strings.Builder
	fmt.Fprintf(&page, "# %s\n", escape(o.String()))
	var classes []string
	for class, frames := range o.Coverage {
		if frames > 0 {
			classes = append(classes, fmt.Sprintf("%d %s", frames, maple.Coverage(class)))
		}
	}
	writeTable(&page, [][]string{
		{"Protocol", o.place()},
		{"Sender", o.Dir.Sender()},
		{"Frames", strings.Join(classes, ", ")},
		{"Bytes, with the opcode", o.lengths()},
		{"Verdict", j.sentence()},
		{"Comes after", o.describe(o.Before())},
		{"Comes before", o.describe(o.After())},
	})
	page.WriteString("\n## Variants\n\n")
	for _, v := range j.Variants {
		fmt.Fprintf(&page, "- %s\n", escape(v.describe()))
	}
	for _, l := range o.declared() {
		o.writeLayout(&page, l)
	}
	if slices.ContainsFunc(j.Variants, func(v Variant) bool { return !v.Fits && !v.Truncated }) {
		p, err := o.Propose(Options{})
		if err != nil {
			return err
		}
		page.WriteString("\n## Proposed layout\n")
		writeTable(&page, [][]string{
			{"Pathway", "Evidence", "Confidence"},
			{"none yet", string(wire.Unverified), string(p.Confidence)},
		})
		writeTable(&page, o.fieldTable(p.table, o.samples))
		fmt.Fprintf(&page, "\n```\n%s```\n", p.Text)
	}
	_, err = io.WriteString(w, page.String())
	return err
}

var listIndex = lazyregexp.New(`\[\d+\]`)

// fieldTable lists the fields that a table reads in the samples. The elements of a list share their rows.
func (o *Opcode) fieldTable(table *wire.Table, samples []*sample) [][]string {
	type seen struct {
		path, kind, shown string
		offsets, sizes    Tally
		last              *sample
	}
	var fields []*seen
	byName := map[[2]string]*seen{}
	for _, s := range samples {
		for path, f := range wire.Leaves(table.Fields(o.Connection, o.Dir, s.bytes)) {
			name := [2]string{listIndex().ReplaceAllString(path, "[]"), f.Type.String()}
			field := byName[name]
			if field == nil {
				field = &seen{path: name[0], kind: name[1], shown: privacy(f)}
				fields, byName[name] = append(fields, field), field
			}
			field.sizes.add(f.Length)
			if field.last != s {
				field.last = s
				field.offsets.add(f.Offset)
			}
		}
	}
	slices.SortStableFunc(fields, func(a, b *seen) int { return cmp.Compare(a.offsets.MinLength, b.offsets.MinLength) })
	rows := [][]string{{"Field", "Type", "Offset", "Bytes", "Samples", "Privacy"}}
	for _, f := range fields {
		rows = append(rows, []string{
			f.path, f.kind, f.offsets.lengths(), f.sizes.lengths(), strconv.Itoa(f.offsets.Frames), f.shown,
		})
	}
	return rows
}

func privacy(f wire.Field) string {
	switch {
	case f.ID != "":
		return f.ID + " id"
	case f.Private:
		return "private"
	default:
		return "public"
	}
}

func writeTable(page *strings.Builder, rows [][]string) {
	page.WriteByte('\n')
	for i, cells := range rows {
		for _, cell := range cells {
			fmt.Fprintf(page, "| %s ", escape(cell))
		}
		page.WriteString("|\n")
		if i == 0 {
			page.WriteString(strings.Repeat("|---", len(cells)) + "|\n")
		}
	}
}

// markup matches what Markdown or HTML would act on. An underscore inside a word is plain.
var markup = lazyregexp.New("[\\\\`*<>|&~!]|\\]\\(|\\b_|_\\b")

func escape(s string) string { return markup().ReplaceAllString(printable(s), `\$0`) }
