package cli

import (
	"bufio"
	"cmp"
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"github.com/maplewire/maplewire/maple"
	"github.com/maplewire/maplewire/maple/games"
	"github.com/maplewire/maplewire/maple/report"
	"github.com/maplewire/maplewire/maple/report/search"
)

// A dump is the flags of that command, and what its files add up to.
type dump struct {
	source      sourceFlags
	view        viewFlags
	find, where []string
	until       string
	count       bool

	query   *search.Query
	end     maple.Middleware
	counter report.Counter
	mu      sync.Mutex
	unseen  unseenNames
}

func newDump(own *parts) *cobra.Command {
	var d dump
	cmd := &cobra.Command{
		Use:   "dump FILE...",
		Short: "Print one line for each frame, or search for frames",
		Long: "Dump prints stream:frame, time, sender, opcode, name, coverage, length and fields.\n" +
			"A FILE may be a folder. A FILE of - is standard input, shown as it arrives.",
		Example: `  maple dump session.pcapng --category mob --exclude mob_move
  maple dump session.pcapng --opcode 0x1F --hex
  maple dump logs/ --find 2000000
  maple dump session.pcapng --where 'name=use_item slot>1'
  maple dump logs/ --count --opcode 0x100-0x1FF
  tcpdump -U -w - port 8484 | maple dump -`,
		Args: cobra.MinimumNArgs(1),
		RunE: untilOutputCloses(d.run),
	}
	d.source.register(cmd, own)
	d.view.register(cmd)
	flags := cmd.Flags()
	flags.StringArrayVar(&d.find, "find", nil,
		"show only frames that hold this `VALUE`, and where: a number, text, text:123 or hex:80841e00")
	flags.StringArrayVar(&d.where, "where", nil,
		"show only frames that match these search `TERMS`, such as 'name=use_item slot>1'")
	flags.StringVar(&d.until, "until", "", untilUsage)
	flags.BoolVar(&d.count, "count", false, "print frames, bytes and lengths for each opcode, instead of the frames")
	cmd.MarkFlagsMutuallyExclusive("count", "hex")
	return cmd
}

func (d *dump) parse() (err error) {
	switch {
	case len(d.find) > 1:
		return usageErrorf("--find takes one value")
	case len(d.find) == 1:
		d.view.filter.Find, err = search.ParseValue(d.find[0])
		if err != nil {
			return usageErrorf("--find: %w", err)
		}
	}
	// Each is checked alone, so that a quote cannot run on into the next.
	for i, terms := range d.where {
		if _, err := search.Parse(terms); err != nil {
			return usageErrorf("--where: %w", err)
		}
		d.query, _ = search.Parse(strings.Join(d.where[:i+1], " "))
	}
	d.unseen = *d.view.opcodeNames()
	d.end, err = untilStage(d.until)
	return errors.Join(err, d.view.parse())
}

func (d *dump) run(cmd *cobra.Command, args []string) error {
	r, err := d.source.reader(cmd)
	if err := cmp.Or(err, d.parse()); err != nil {
		return err
	}
	if len(d.view.directions) == 1 {
		r.options.Sender = d.view.directions[0]
	}
	inputs, err := r.inputs(args)
	if err != nil {
		return err
	}
	err = r.each(inputs, d.read)
	switch {
	case !d.count || err != nil && !inputs[0].several && !errors.Is(err, errInterrupted):
	case d.view.printer.JSON:
		err = errors.Join(err, d.counter.WriteJSON(cmd.OutOrStdout()))
	default:
		err = errors.Join(err, d.counter.WriteText(cmd.OutOrStdout()))
	}
	if err != nil {
		return err
	}
	for _, name := range d.unseen {
		cmd.PrintErrf("warning: no frame is named %.40q; 'maple opcodes' lists the names\n", name)
	}
	return nil
}

func (d *dump) read(r *reader, in inputFile) error {
	buffered, style := bufio.NewWriterSize(r.cmd.OutOrStdout(), 64<<10), &d.view.printer
	printer := &report.Printer{
		Out: buffered, JSON: style.JSON, Hex: style.Hex, Reveal: style.Reveal, Find: d.view.filter.Find,
	}
	if isStream(in.path) {
		printer.Out = r.cmd.OutOrStdout()
	}
	if in.several {
		printer.Source = in.source(style.Reveal || !style.JSON)
	}
	above, unseen := d.end, d.view.opcodeNames()
	if len(*unseen) > 0 {
		above = maple.Chain(above, maple.Tap(unseen))
	}
	r.skipsFold = d.count && d.query == nil
	err := r.serve(in.path, func(g games.Game) maple.Handler {
		options := search.Options{Reveal: style.Reveal, ContinuesAnswer: g.Draw.ContinuesAnswer}
		frames := report.Search{Filter: d.view.filter, Where: d.query, Options: options}
		if d.count {
			return above.Then(frames.Count(&d.counter))
		}
		return above.Then(frames.Print(printer))
	})
	d.mu.Lock()
	d.unseen = slices.DeleteFunc(d.unseen, func(name string) bool { return !slices.Contains(*unseen, name) })
	d.mu.Unlock()
	return cmp.Or(buffered.Flush(), err)
}
