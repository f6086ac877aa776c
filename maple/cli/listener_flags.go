package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/maplewire/maplewire/internal/socket"
	"github.com/maplewire/maplewire/maple/admin"
)

const (
	injectionFlag = "enable-http-packet-injection"
	idleFlag      = "idle-timeout-seconds"
)

// listenerFlags are those of every command that accepts game clients. Set injectable,
// any defaults for port and transcriptDir, and the command's RunE, before register.
type listenerFlags struct {
	injectable bool

	host, apiHost   string
	port, apiPort   uint16
	maxConnections  int
	transcriptDir   string
	maxCaptureBytes int64
	injection       bool
	idle            secondsFlag

	console console
	page    pageFlags // registered only by the commands that have --view
}

func (f *listenerFlags) register(cmd *cobra.Command) {
	f.console.attach(cmd)
	flags := cmd.Flags()
	flags.StringVar(&f.host, "listen-host", "127.0.0.1", "`HOST` to listen on")
	flags.Uint16Var(&f.port, "listen-port", f.port, "`PORT` to listen on; 0 picks a free one")
	flags.IntVar(&f.maxConnections, "max-connections", socket.DefaultMaxConnections,
		"accept at most `N` clients at once")
	f.idle = secondsFlag(socket.DefaultIdleTimeout)
	flags.Var(&f.idle, idleFlag, "end a session after this long without traffic; 0 means never")
	flags.StringVar(&f.transcriptDir, "transcript-dir", f.transcriptDir, "record each connection in `DIR`")
	flags.Int64Var(&f.maxCaptureBytes, "max-capture-bytes", 16<<20, "record at most `N` bytes of each direction")
	flags.StringVar(&f.apiHost, "http-api-host", "127.0.0.1", "loopback `HOST` of the HTTP API")
	flags.Uint16Var(&f.apiPort, "http-api-port", 0,
		"serve the HTTP API on `PORT`; $"+admin.TokenVariable+" sets a bearer token")
	flags.BoolVar(&f.injection, injectionFlag, false, "let the HTTP API send server packets")
	flags.Lookup(injectionFlag).Hidden = !f.injectable
}

func requireFlags(cmd *cobra.Command, flags ...string) {
	for _, flag := range flags {
		_ = cmd.MarkFlagRequired(flag) // the flag exists
	}
}

func (f *listenerFlags) check(cmd *cobra.Command) error {
	switch {
	case f.injection && !f.injectable:
		return errors.New("--" + injectionFlag + " is only for replay, serve and proxy")
	case f.injection && !cmd.Flags().Changed("http-api-port"):
		return errors.New("--" + injectionFlag + " needs --http-api-port")
	case f.maxConnections < 1 || f.maxCaptureBytes < 1:
		return usageErrorf("--max-connections and --max-capture-bytes must be at least 1")
	case f.idle < 0:
		return usageErrorf("--" + idleFlag + " cannot be negative")
	default:
		return f.page.check(cmd)
	}
}
