package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/netip"
	"os"
	"sync"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/maplewire/maplewire/internal/escape"
	"github.com/maplewire/maplewire/internal/folders"
	"github.com/maplewire/maplewire/maple"
	"github.com/maplewire/maplewire/maple/capture"
	"github.com/maplewire/maplewire/maple/games"
	"github.com/maplewire/maplewire/maple/summary"
)

// longRead is the size of file from which a terminal gets a progress bar.
const longRead = 32 << 20

var errInterrupted = errors.New("interrupted: the output covers what was read so far")

// sourceFlags are those of the commands that read recordings.
type sourceFlags struct {
	gameFlags
	stream  int
	address string
	joined  []string // the files of --join
}

func (f *sourceFlags) register(cmd *cobra.Command, own *parts) {
	f.gameFlags.register(cmd, own)
	cmd.Flags().IntVar(&f.stream, "tcp-stream", -1, "read only the stream with Wireshark's number `N`")
	cmd.Flags().Lookup("tcp-stream").DefValue = "0" // keeps -1 out of the help
	cmd.Flags().StringVar(&f.address, "address", "", "read only the streams to or from this `IP` or IP:PORT")
	f.registerJoin(cmd)
}

// A reader serves recordings as the flags say.
type reader struct {
	cmd     *cobra.Command
	config  games.Config
	options capture.Options
	// joined, if set, is read in place of any path.
	joined        []string
	suggestedJoin *sync.Once
	// skipsFold is for output that needs no state.
	skipsFold bool
	// meter, if set, measures each frame.
	meter *summary.Meter

	// These are set for the reader of one of several files.
	backlog     *backlog
	label       string // starts each finding
	sharesCores bool   // there are enough files to keep all cores busy
}

func (f *sourceFlags) reader(cmd *cobra.Command) (*reader, error) {
	config, err := f.load(cmd)
	if err != nil {
		return nil, err
	}
	if cmd.Flags().Changed("tcp-stream") && f.stream < 0 {
		return nil, usageErrorf("--tcp-stream counts from 0")
	}
	endpoint, _ := netip.ParseAddrPort(f.address)
	host, _ := netip.ParseAddr(f.address)
	if f.address != "" && !endpoint.IsValid() && !host.IsValid() {
		return nil, usageErrorf("--address must be an IP address, with or without a port")
	}
	wanted := func(at netip.AddrPort) bool {
		return f.address == "" || at.IsValid() && (at == endpoint || at.Addr() == host)
	}
	return &reader{cmd: cmd, config: config, joined: f.joined, suggestedJoin: new(sync.Once), options: capture.Options{
		Connection: f.connection,
		Select: func(stream int, a, b netip.AddrPort) bool {
			return (f.stream < 0 || stream == f.stream) && (wanted(a) || wanted(b))
		},
	}}, nil
}

// serve runs the sessions of a file, or with "-" of standard input, through their game's
// stages and then the handler that below returns for that game.
func (r *reader) serve(path string, below func(games.Game) maple.Handler) error {
	warn := printLabelledFindings(r.cmd, r.label)
	// Above the fold, findings are about reading the file, not about the game's rules.
	_, err := r.read(path, func(g games.Game) maple.Handler {
		if r.meter != nil {
			g.Decode = r.meter.Measure(g.Decode)
		}
		if r.skipsFold {
			return maple.Chain(g.Decode, warn).Then(below(g))
		}
		return maple.Chain(g.Decode, warn, g.Fold).Then(below(g))
	})
	return err
}

// printFindings returns the stage that prints findings to standard error.
func printFindings(cmd *cobra.Command) maple.Middleware { return printLabelledFindings(cmd, "") }

func printLabelledFindings(cmd *cobra.Command, label string) maple.Middleware {
	var mu sync.Mutex
	return maple.On(func(_ maple.Writer, m maple.Message, f *maple.Finding) error {
		mu.Lock()
		defer mu.Unlock()
		cmd.PrintErrf("%sstream %d: %s\n", label, m.Session.Info.Stream, f)
		return nil
	})
}

func printWarning(cmd *cobra.Command, path string, warning maple.Finding) {
	cmd.PrintErrf("warning: %s: %s\n", escape.Line(path), warning.Text)
}

// read is serve for a whole chain. It prints the warnings, and names the file in an error.
func (r *reader) read(path string, chain func(games.Game) maple.Handler) (*capture.Summary, error) {
	in, done, err := r.open(path)
	if err != nil {
		return new(capture.Summary), err
	}
	options := r.options
	options.ReadAhead = r.backlog == nil && !isStream(path) // several files keep the cores busy already
	if r.joined != nil {
		path = "the joined files"
	}
	found, err := r.config.Serve(r.cmd.Context(), options, in, chain)
	done()
	for _, warning := range found.Warnings {
		printWarning(r.cmd, path, warning)
	}
	r.suggestJoin(found)
	switch {
	case r.cmd.Context().Err() != nil:
		return found, errInterrupted
	case err != nil:
		return found, fmt.Errorf("%s: %w", path, err)
	default:
		return found, nil
	}
}

func (r *reader) open(path string) (in io.Reader, done func(), err error) {
	if r.joined != nil {
		files, err := capture.Join(r.joined...)
		return files, func() { _ = files.Close() }, err
	}
	if path == "-" {
		in, done = interruptible(r.cmd.Context(), r.cmd.InOrStdin())
		return in, done, nil
	}
	f, err := os.Open(path)
	if err != nil {
		return nil, nil, err
	}
	if isStream(path) {
		in, stop := interruptible(r.cmd.Context(), f)
		return in, func() { stop(); _ = f.Close() }, nil
	}
	stat, err := f.Stat()
	printsToTerminal := r.cmd.Name() == "dump" && isTerminal(r.cmd.OutOrStdout())
	if err != nil || stat.Size() < longRead || !isTerminal(r.cmd.ErrOrStderr()) || printsToTerminal {
		return f, func() { _ = f.Close() }, nil
	}
	bar := progressbar.NewOptions64(stat.Size(), progressbar.OptionSetWriter(unescaped(r.cmd.ErrOrStderr())),
		progressbar.OptionShowBytes(true), progressbar.OptionClearOnFinish())
	return io.TeeReader(f, bar), func() { _, _ = bar.Finish(), f.Close() }, nil
}

// isStream reports whether more bytes may still arrive at path, as with <(tcpdump -w -).
func isStream(path string) bool { return path == "-" || folders.IsSpecial(path) }

// interruptible returns a reader that gives up when ctx ends, even if a read of in is blocked.
func interruptible(ctx context.Context, in io.Reader) (_ io.Reader, done func()) {
	out, feed := io.Pipe()
	go func() {
		_, err := io.Copy(feed, in)
		_ = feed.CloseWithError(err)
	}()
	stop := context.AfterFunc(ctx, func() { _ = feed.CloseWithError(errInterrupted) })
	return out, func() { stop(); _ = out.Close() }
}

func isTerminal(w io.Writer) bool {
	f, ok := unescaped(w).(*os.File)
	return ok && term.IsTerminal(int(f.Fd()))
}
