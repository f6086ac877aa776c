package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"net"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/maplewire/maplewire/internal/socket"
	"github.com/maplewire/maplewire/maple"
	"github.com/maplewire/maplewire/maple/admin"
	"github.com/maplewire/maplewire/maple/bus"
	"github.com/maplewire/maplewire/maple/capture"
	"github.com/maplewire/maplewire/maple/games"
	"github.com/maplewire/maplewire/maple/replay"
	"github.com/maplewire/maplewire/maple/summary"
	"github.com/maplewire/maplewire/maple/view"
)

const serviceName = "maplestory-classic-custom-server"

// A listening is a command's open listeners. Call stages and then run, and defer close.
type listening struct {
	*listenerFlags
	cmd    *cobra.Command
	logger *slog.Logger
	// port is the one that the game listener got.
	port      uint16
	game, web net.Listener
	// others are further game listeners, from listenAgain.
	others []net.Listener
	api    *admin.API
	view   *view.View
	mode   string
}

// listen checks the flags and binds the ports. mode is such as "replay_connection".
func (f *listenerFlags) listen(cmd *cobra.Command, mode string) (l *listening, err error) {
	if err := f.check(cmd); err != nil {
		return nil, err
	}
	l = &listening{
		listenerFlags: f, cmd: cmd, mode: mode, logger: slog.New(slog.NewTextHandler(cmd.ErrOrStderr(), nil)),
	}
	if cmd.Flags().Changed("http-api-port") {
		l.web, err = admin.Listen(hostPort(f.apiHost, f.apiPort))
		if err != nil {
			return nil, err
		}
	}
	l.game, err = net.Listen("tcp", hostPort(f.host, f.port))
	if err == nil && f.transcriptDir != "" {
		err = os.MkdirAll(f.transcriptDir, 0o700)
	}
	if err != nil {
		l.close()
		return nil, err
	}
	l.port = socket.AddrPort(l.game.Addr()).Port()
	return l, nil
}

// listenAgain opens one more game listener, on a free port. Call it before stages.
func (l *listening) listenAgain() error {
	listener, err := net.Listen("tcp", hostPort(l.host, 0))
	if err == nil {
		l.others = append(l.others, listener)
	}
	return err
}

func (l *listening) gameListeners() []net.Listener {
	return append([]net.Listener{l.game}, l.others...)
}

// idleTimeout returns the flag as the IdleTimeout of a server.
func (l *listening) idleTimeout() time.Duration {
	switch {
	case !l.cmd.Flags().Changed(idleFlag):
		return 0 // the default, which waits for the delays of a script
	case l.idle == 0:
		return -1
	default:
		return time.Duration(l.idle)
	}
}

func hostPort(host string, port uint16) string {
	return net.JoinHostPort(strings.Trim(host, "[]"), strconv.Itoa(int(port)))
}

func (l *listening) close() {
	if l.view != nil {
		l.view.Close()
	}
	for _, listener := range append(l.gameListeners(), l.web) {
		if listener != nil {
			_ = listener.Close()
		}
	}
}

// keys is a JSON object of options, for a transcript's connect record or the API's config.
type keys map[string]any

func (k keys) json() json.RawMessage {
	text, _ := json.Marshal(k) // it holds only the values of flags
	return text
}

// stages returns the game's stages with the live view, the recorder and the HTTP API, as far as the
// flags ask for them. From recorder it uses Mode, Label, Connect and Describe.
func (l *listening) stages(
	game games.Game, recorder capture.Recorder, config keys, protocol map[string]admin.Section,
) maple.Middleware {
	var meter summary.Meter
	if l.web != nil {
		game.Decode = meter.Measure(game.Decode)
	}
	stages := []maple.Middleware{game.Decode}
	if l.view != nil {
		stages = append(stages, maple.Tap(l.view.Gather(game.Name)))
	}
	if l.transcriptDir != "" {
		recorder.Dir, recorder.MaxBytes, recorder.Logger = l.transcriptDir, l.maxCaptureBytes, l.logger
		stages = append(stages, capture.Record(recorder))
	}
	stages = append(stages, game.Fold)
	if l.web != nil {
		events, sections := new(bus.Bus), map[string]admin.Section{}
		maps.Copy(sections, protocol)
		sections["bus"] = admin.SectionOf(events.Stats)
		sections["statistics"] = admin.SectionOf(meter.Statistics)
		var others []net.Addr
		for _, listener := range l.others {
			others = append(others, listener.Addr())
		}
		l.api = admin.New(admin.Config{
			Token: os.Getenv(admin.TokenVariable), Injection: l.injection, State: game.Report.State,
			Service: serviceName, Mode: l.mode, Listener: l.game.Addr(), OtherListeners: others, Bus: events,
			Settings: admin.SectionOf(func() keys { return config }), Protocol: sections,
		})
		stages = append(stages, l.api.Track())
	}
	return maple.Chain(stages...)
}

// A server is a proxy.Server or a replay.Server.
type server interface {
	Serve(net.Listener) error
	Close() error
}

// replay serves a handler that plays the server.
func (l *listening) replay(h maple.Handler) error {
	s := &replay.Server{Handler: h, MaxConnections: l.maxConnections, IdleTimeout: l.idleTimeout(), Logger: l.logger}
	return l.run(h, s)
}

// run serves the game listeners with s until an interrupt. h is the handler of s.
func (l *listening) run(h maple.Handler, s server) error {
	if err := maple.Check(h); err != nil { // before the command says that it listens
		return err
	}
	listeners := l.gameListeners()
	var addresses []string
	for _, listener := range listeners {
		addresses = append(addresses, listener.Addr().String())
	}
	l.console.stderr.Flush() // so that the warnings of the start come before the addresses
	group, ctx := errgroup.WithContext(l.cmd.Context())
	_, _ = fmt.Fprintf(l.cmd.OutOrStdout(), "listening mode=%s addresses=%s\n", l.mode, strings.Join(addresses, ","))
	if l.view != nil {
		printViewAddress(l.cmd, l.view)
	}
	// The API stops after the sessions, so that its event streams report their end.
	apiCtx, stopAPI := context.WithCancel(context.WithoutCancel(ctx))
	if l.api != nil {
		_, _ = fmt.Fprintf(l.cmd.OutOrStdout(), "http_api addresses=%s\n", l.web.Addr())
		group.Go(func() error { return l.api.Serve(apiCtx, l.web) })
	}
	for _, listener := range listeners {
		group.Go(func() error {
			if err := s.Serve(listener); !errors.Is(err, socket.ErrServerClosed) {
				return err
			}
			return nil
		})
	}
	<-ctx.Done()
	err := s.Close()
	stopAPI()
	return errors.Join(err, group.Wait())
}
