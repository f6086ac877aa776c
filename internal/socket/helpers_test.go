package socket_test

import (
	"context"
	"log/slog"
	"net"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/maplewire/maplewire/internal/socket"
	"github.com/maplewire/maplewire/maple"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// serve runs a server on loopback until the test ends.
func serve(t *testing.T, cfg socket.Config) (*socket.Server, string) {
	t.Helper()
	l, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	cfg.Logger = slog.New(slog.DiscardHandler)
	server, result := new(socket.Server), make(chan error, 1)
	go func() { result <- server.Serve(context.Background(), l, cfg) }()
	t.Cleanup(func() {
		assert.NoError(t, server.Close())
		assert.ErrorIs(t, <-result, socket.ErrServerClosed)
	})
	return server, l.Addr().String()
}

func dial(t *testing.T, address string) *net.TCPConn {
	t.Helper()
	conn, err := net.Dial("tcp", address)
	require.NoError(t, err)
	require.NoError(t, conn.SetDeadline(time.Now().Add(time.Minute)))
	t.Cleanup(func() { _ = conn.Close() })
	tcp, _ := conn.(*net.TCPConn)
	return tcp
}

func say(w maple.Writer, data []byte) error {
	return w.SendMessage(maple.Message{Kind: maple.KindData, Dir: maple.ServerToClient, Bytes: data})
}

var echo = maple.HandlerFunc(func(w maple.Writer, m maple.Message) error {
	if m.Kind == maple.KindData && !m.Sent {
		return say(w, m.Bytes)
	}
	return nil
})

// endings reports why each session of h closed.
func endings(h maple.Handler) (maple.Handler, <-chan error) {
	ended := make(chan error, 16)
	return maple.HandlerFunc(func(w maple.Writer, m maple.Message) error {
		if m.Kind == maple.KindClose && !m.Session.Trial() {
			ended <- m.Err
		}
		return h.ServeMessage(w, m)
	}), ended
}

func onOpen(f func(maple.Writer) error) maple.Handler {
	return maple.HandlerFunc(func(w maple.Writer, m maple.Message) error {
		if m.Kind == maple.KindOpen {
			return f(w)
		}
		return nil
	})
}
