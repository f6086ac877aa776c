package cli

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"

	"github.com/spf13/cobra"

	"github.com/maplewire/maplewire/maple"
	"github.com/maplewire/maplewire/maple/eventpb"
	"github.com/maplewire/maplewire/maple/games"
	"github.com/maplewire/maplewire/maple/report"
	"github.com/maplewire/maplewire/maple/summary"
)

var errInvalid = codedError{errors.New("a session is invalid"), exitUsage}

// reportFlags are the flags that the analyze commands share.
type reportFlags struct {
	options             report.Options
	json, failOnInvalid bool
	stats               bool
	eventStream         bool // in place of reports
	summaryOnly         bool // the output has no use for the state as JSON
	until               string
}

func (f *reportFlags) register(cmd *cobra.Command, events bool) {
	flags := cmd.Flags()
	flags.BoolVar(&f.json, "json", false, "write JSON")
	flags.BoolVar(&f.options.Packets, "packets", false, "add every packet")
	if events {
		flags.BoolVar(&f.options.Events, "events", false, "add every event")
	}
	flags.BoolVar(&f.options.Reveal, "show-identifiers", false,
		"show ids, names and addresses in the state and the events")
	flags.BoolVar(&f.failOnInvalid, "fail-on-invalid", false,
		"exit with 2 if a session has an issue or an invalid packet")
	flags.BoolVar(&f.stats, "stats", false,
		"add frame counts and processing times by category; the times differ from run to run")
	flags.StringVar(&f.until, "until", "", untilUsage)
}

// analyze returns the reports of the file, in stream order. number is its place among the inputs.
func (f *reportFlags) analyze(r *reader, path string, number int) (reports []*report.Report, err error) {
	end, err := untilStage(f.until)
	if err != nil {
		return nil, err
	}
	if f.stats {
		r.meter = new(summary.Meter)
	}
	var mu sync.Mutex
	if !r.sharesCores {
		r.options.Workers = runtime.GOMAXPROCS(0)
	}
	err = r.serve(path, func(g games.Game) maple.Handler {
		options := f.options
		options.Game = g.Report
		if f.summaryOnly {
			options.Game.State, options.Game.Handshake = nil, nil
		}
		return end.Then(report.Analyze(options, func(done *report.Report) {
			done.Source = inputFile{path: path, number: number}.source(options.Reveal)
			mu.Lock()
			defer mu.Unlock()
			reports = append(reports, done)
		}))
	})
	slices.SortStableFunc(reports, func(a, b *report.Report) int { return cmp.Compare(a.Info.Stream, b.Info.Stream) })
	return reports, err
}

// write writes and closes the reports.
func (f *reportFlags) write(reports []*report.Report, write func(*report.Report) error) (err error) {
	valid := true
	for _, r := range reports {
		err, valid = cmp.Or(err, write(r), r.Close()), valid && r.Summary.Valid
	}
	if err == nil && !valid && f.failOnInvalid {
		return errInvalid
	}
	return err
}

func newAnalyze(own *parts) *cobra.Command {
	var source sourceFlags
	var flags reportFlags
	var format string
	cmd := &cobra.Command{
		Use:   "analyze FILE...",
		Short: "Summarize every game session in a recording",
		Long: "Analyze finds every game session, and prints positions, stats, inventory, coverage and findings.\n" +
			"A FILE may be a folder. A FILE of - is standard input.",
		Example: `  maple analyze session.pcapng
  maple analyze session.pcapng --tcp-stream 5 --until 120 --json`,
		Args: cobra.MinimumNArgs(1),
		RunE: untilOutputCloses(func(cmd *cobra.Command, paths []string) error {
			if err := flags.setFormat(format, cmd.Flags().Changed("format")); err != nil {
				return err
			}
			r, err := source.reader(cmd)
			if err != nil {
				return err
			}
			if _, err := untilStage(flags.until); err != nil {
				return err
			}
			inputs, err := r.inputs(paths)
			if err != nil {
				return err
			}
			if flags.eventStream {
				return r.each(inputs, flags.writeEvents)
			}
			return r.each(inputs, flags.writeReports)
		}),
	}
	source.register(cmd, own)
	flags.register(cmd, true)
	cmd.Flags().BoolVar(&flags.options.Reveal, "unredacted", false, "the same as --show-identifiers")
	cmd.Flags().StringVar(&format, "format", "text",
		"`FORMAT`: text, json (one report per line), proto (events and final states) "+
			"or events (the same as JSON lines)")
	complete(cmd, "format", analyzeFormats...)
	return cmd
}

var analyzeFormats = []string{"text", "json", "proto", "events"}

// setFormat checks --format against the other flags. given says that the user typed it.
func (f *reportFlags) setFormat(format string, given bool) error {
	isJSON := format == "json" || format == "events"
	if f.json && given && !isJSON || !slices.Contains(analyzeFormats, format) {
		return usageErrorf("--format must be text, json, proto or events, and agree with --json")
	}
	f.json, f.eventStream = f.json || isJSON, format == "proto" || format == "events"
	f.summaryOnly = !f.json
	if f.stats && f.eventStream {
		return usageErrorf("--stats needs --format text or json")
	}
	return nil
}

func (f *reportFlags) writeReports(r *reader, in inputFile) error {
	reports, err := f.analyze(r, in.path, in.number)
	out := r.cmd.OutOrStdout()
	return errors.Join(err, f.write(reports, func(done *report.Report) error {
		if f.json {
			return done.WriteJSON(out, "")
		}
		if done != reports[0] || in.number > 1 {
			_, _ = fmt.Fprintln(out)
		}
		if done == reports[0] && in.several {
			writeHeading(out, in)
		}
		return done.WriteText(out)
	}))
}

func (f *reportFlags) writeEvents(r *reader, in inputFile) error {
	end, err := untilStage(f.until)
	if err != nil {
		return err
	}
	out, valid := bufio.NewWriter(unescaped(r.cmd.OutOrStdout())), true
	judge := maple.Tap(maple.HandlerFunc(func(_ maple.Writer, m maple.Message) error {
		valid = valid && (m.Kind != maple.KindClose || summary.Of(m.Session).Valid)
		return nil
	}))
	err = r.serve(in.path, func(g games.Game) maple.Handler {
		events := &eventpb.Writer{Out: out, JSON: f.json, Reveal: f.options.Reveal, State: g.Report.State}
		return maple.Chain(end, judge).Then(events)
	})
	err = cmp.Or(out.Flush(), err)
	if err == nil && !valid && f.failOnInvalid {
		return errInvalid
	}
	return err
}
