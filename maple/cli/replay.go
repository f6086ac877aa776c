package cli

import (
	"errors"
	"fmt"

	"github.com/hashicorp/go-multierror"
	"github.com/spf13/cobra"

	"github.com/maplewire/maplewire/maple"
	"github.com/maplewire/maplewire/maple/admin"
	"github.com/maplewire/maplewire/maple/capture"
	"github.com/maplewire/maplewire/maple/packet"
	"github.com/maplewire/maplewire/maple/replay"
	"github.com/maplewire/maplewire/maple/report"
)

const replayMode = "replay_connection"

// A replayPart is a group of the replay command's flags.
type replayPart interface {
	register(*cobra.Command)
	apply(*replaySetup)
	// settings returns the part's keys in the "config" of the status.
	settings(*replaySetup) keys
}

type replayFlags struct {
	source        oneSourceFlags
	listener      listenerFlags
	frames        frameFlags
	edits         editFlags
	parts         []replayPart
	options       replay.Options
	validateLogin bool
}

func newReplay(own *parts) *cobra.Command {
	policies := &policyFlags{own: own}
	f := &replayFlags{parts: []replayPart{
		// Each is applied once the source is loaded, the edits are known and the frames are resolved.
		policies,
		&mobMoveFlags{policies: policies},
	}}
	cmd := &cobra.Command{
		Use:   "replay",
		Short: "Play the server's part of one connection, with changes",
		Long: "Replay plays a recorded connection to each client. Flags add edits, replies and policies.\n" +
			"HEX is a plaintext packet, and REF is FILE@STREAM:FRAME[?TRANSFORM], a server frame in a file.",
		Example: `  maple replay --pcap testdata/gms83-session.pcapng --tcp-stream 1 --listen-port 7575 --no-strict \
    --keep-world-open --hold-open-seconds 3600 --rewrite-initial-current-hp 1`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return f.run(cmd) },
	}
	f.source.register(cmd, own)
	f.listener.injectable = true
	f.listener.register(cmd)
	f.listener.page.registerForListener(cmd)
	requireFlags(cmd, "listen-port")
	f.frames.register(cmd)
	f.edits.register(cmd)
	for _, part := range f.parts {
		part.register(cmd)
	}
	flags, o := cmd.Flags(), &f.options
	flags.BoolVar(&o.Loose, "no-strict", false, "accept any client frame instead of the recorded one")
	flags.Float64Var(&o.TimingScale, "timing-scale", 0, "multiply the recorded pauses by `X`; 0 means no pauses")
	flags.Var((*secondsFlag)(&o.InitialDelay), "initial-delay-seconds", "pause before the greeting")
	flags.Var((*secondsFlag)(&o.HoldOpen), "hold-open-seconds", "how long to keep the connection open after the script")
	flags.Var((*secondsFlag)(&o.ReadTimeout), "read-timeout-seconds", "how long to wait for the client (default 300)")
	flags.Var((*secondsFlag)(&o.StartDelay), "post-transcript-start-delay-seconds",
		"pause before the first frame after the source")
	flags.Var((*secondsFlag)(&o.FrameDelay), "post-transcript-frame-delay-seconds", "pause between two such frames")
	flags.Func("post-transcript-gap-delay-seconds", "pause `S` for the next gap between them (repeatable)",
		func(text string) error {
			delay, err := parseSeconds(text)
			o.GapDelays = append(o.GapDelays, delay)
			return err
		})
	flags.BoolVar(&o.QueueReplies, "queue-client-opcode-replies", false,
		"hold back replies on a client opcode until the source ends")
	flags.BoolVar(&o.RewriteTransitionWorld, "rewrite-channel-transition-world", false,
		"put the selected world into the replies to its selection")
	flags.BoolVar(&f.validateLogin, "validate-login-state", false,
		"print the login's report, and stop if it is invalid")
	return cmd
}

func (f *replayFlags) run(cmd *cobra.Command) error {
	s, err := f.setUp(cmd)
	if err != nil {
		return err
	}
	script, err := replay.NewScript(s.source, s.options)
	if err := multierror.Append(s.problems, f.listener.check(cmd), err).ErrorOrNil(); err != nil {
		return err
	}
	l, err := f.listener.listen(cmd, replayMode)
	if err != nil {
		return err
	}
	defer l.close()
	s.addScriptStatus(script)
	s.config.Overrides = append(s.config.Overrides, s.source.Override)
	if err := l.startView(&f.source.gameFlags, s.config); err != nil {
		return err
	}
	connect := scriptKeys(script)
	connect["source_transcript"] = f.source.path()
	stages := l.stages(s.config.Game(), l.replayRecorder(connect), f.settings(s, script), s.status)
	return l.replay(maple.Chain(stages, maple.Chain(s.stages...)).Then(replay.Play(script)))
}

func (l *listening) replayRecorder(connect keys) capture.Recorder {
	connect["listen_port"] = l.port
	return capture.Recorder{Mode: "replay", Label: fmt.Sprint("replay_", l.port), Connect: connect.json()}
}

func (f *replayFlags) setUp(cmd *cobra.Command) (*replaySetup, error) {
	f.validateLogin = f.validateLogin || f.edits.has("rewrite-handoff")
	if f.validateLogin && f.source.connection == "" {
		f.source.connection = packet.Login
	}
	r, err := f.source.reader(cmd)
	if err != nil {
		return nil, err
	}
	s := &replaySetup{
		cmd: cmd, config: r.config, pcap: f.source.pcap, options: f.options, status: map[string]admin.Section{},
	}
	s.loader, err = newLoader(r.config)
	if err != nil {
		return nil, err
	}
	loader, err := sourceLoader(cmd, r.config, f.source.connection)
	if err != nil {
		return nil, err
	}
	s.source, err = loader.Load(cmd.Context(), f.source.path(), f.source.stream)
	switch {
	case errors.Is(err, replay.ErrChooseStream):
		return nil, usageErrorf("%s: %w, with --tcp-stream; 'maple streams' lists them", f.source.path(), err)
	case err != nil:
		return nil, fmt.Errorf("%s: %w", f.source.path(), err)
	}
	if f.validateLogin {
		if err := printLogin(r, f.source.path()); err != nil {
			return nil, err
		}
	}
	f.edits.apply(s)
	if err := f.frames.apply(s); err != nil {
		return nil, err
	}
	for _, part := range f.parts {
		part.apply(s)
	}
	return s, nil
}

func printLogin(r *reader, path string) error {
	flags := reportFlags{failOnInvalid: true}
	reports, err := flags.analyze(r, path, 1)
	err = errors.Join(err, flags.write(reports, func(done *report.Report) error {
		return done.WriteKeyValues(r.cmd.OutOrStdout())
	}))
	if errors.Is(err, errInvalid) {
		return errors.New("the login is invalid")
	}
	return err
}
