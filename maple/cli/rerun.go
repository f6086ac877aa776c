package cli

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"

	"github.com/spf13/cobra"

	"github.com/maplewire/maplewire/maple"
	"github.com/maplewire/maplewire/maple/games"
	"github.com/maplewire/maplewire/maple/rerun"
)

// exitDifferent is the status of a rerun that found differences.
const exitDifferent = 2

func newRerun(own *parts) *cobra.Command {
	var source sourceFlags
	var config rerun.Config
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "rerun RECORDING... --server HOST:PORT",
		Short: "Play a recorded client against your server, and compare the answers",
		Long: "Rerun plays the client's side of a recording against your server, and names each field that differs.\n" +
			"A recording is a capture, transcripts, or a folder of them. Only the given host is contacted.\n" +
			"$MAPLE_PASSWORD, $MAPLE_PIN and $MAPLE_PIC replace the recorded secrets.\n" +
			"The exit status is 0 for the same and 2 for different.",
		Example: "  maple rerun first-steps.pcapng --server 127.0.0.1:8484 --new-account\n" +
			"  maple rerun transcripts --server 127.0.0.1:8484 --ignore '*.fame' --json",
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if _, _, err := net.SplitHostPort(config.Server); err != nil {
				return usageErrorf("--server must be HOST:PORT")
			}
			if config.Wait <= 0 || config.MaxPause < 0 {
				return usageErrorf("--wait must be above 0, and --max-pause 0 or above")
			}
			config.MaxPause = cmp.Or(config.MaxPause, -1)
			config.Password = os.Getenv("MAPLE_PASSWORD")
			config.PIN, config.PIC = os.Getenv("MAPLE_PIN"), os.Getenv("MAPLE_PIC")
			recording, decode, err := readRecording(cmd, &source, args)
			if err != nil {
				return err
			}
			config.Decode = decode
			report, err := rerun.Run(cmd.Context(), recording, config)
			if err != nil {
				return err
			}
			return printRerun(cmd, report, asJSON)
		},
	}
	source.register(cmd, own)
	flags := cmd.Flags()
	flags.StringVar(&config.Server, "server", "", "`HOST:PORT` of your login server")
	flags.IntSliceVar(&config.Streams, "streams", nil, "play only the streams in this `LIST`, such as 0,4,5")
	flags.StringVar(&config.Account, "account", "", "`NAME` of the account, instead of the recorded one")
	flags.StringArrayVar(&config.Characters, "character", nil,
		"`NAME` for the next recorded character; may be repeated")
	flags.BoolVar(&config.NewAccount, "new-account", false, "make up names for the account and characters it creates")
	flags.BoolVar(&config.SkipLogin, "skip-login", false,
		"log in the usual way, and compare only the world connections")
	flags.StringSliceVar(&config.Ignore, "ignore", nil, "leave out a `PATTERN`: PACKET or PACKET.FIELD, with *")
	flags.StringSliceVar(&config.Compare, "compare", nil, "compare a `PATTERN` that is left out by default")
	flags.BoolVar(&config.Strict, "strict", false, "count a request that chance prevented as a difference")
	flags.DurationVar(&config.Wait, "wait", rerun.DefaultWait, "`TIME` to wait for an answer or a mob")
	flags.DurationVar(&config.MaxPause, "max-pause", rerun.DefaultMaxPause,
		"longest `TIME` of a recorded pause to keep")
	flags.BoolVar(&config.Reveal, "show-identifiers", false, "show ids, names and other private values")
	flags.BoolVar(&asJSON, "json", false, "write the report as JSON")
	return cmd
}

// readRecording also returns the stages that decoded it, which the live connections need too.
func readRecording(cmd *cobra.Command, f *sourceFlags, paths []string) (*rerun.Recording, maple.Middleware, error) {
	r, err := f.reader(cmd)
	if err != nil {
		return nil, nil, err
	}
	inputs, err := r.inputs(paths)
	if err != nil {
		return nil, nil, err
	}
	recording := new(rerun.Recording)
	var decode maple.Middleware
	errs := make([]error, len(inputs))
	for i, in := range inputs {
		_, err := r.read(in.path, func(g games.Game) maple.Handler {
			if g.Name != games.MapleStory {
				return maple.Chain().Then(nil)
			}
			decode = g.Decode
			return maple.Chain(g.Decode, printFindings(cmd)).Then(recording)
		})
		errs[i] = cmp.Or(in.err, err)
	}
	return recording, decode, r.joinFailures(inputs, errs)
}

func printRerun(cmd *cobra.Command, report *rerun.Report, asJSON bool) error {
	var err error
	if asJSON {
		encoder := json.NewEncoder(cmd.OutOrStdout())
		encoder.SetEscapeHTML(false)
		err = encoder.Encode(report)
	} else {
		_, err = fmt.Fprint(cmd.OutOrStdout(), report)
	}
	if err == nil && !report.Same {
		return codedError{errors.New("the server's answers differ from the recording"), exitDifferent}
	}
	return err
}
