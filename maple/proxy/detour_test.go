package proxy_test

import (
	"context"
	"fmt"
	"net"
	"net/netip"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/maplewire/maplewire/internal/loopback"
	"github.com/maplewire/maplewire/maple"
	"github.com/maplewire/maplewire/maple/proxy"
)

func TestDetoursAreReusedAndBounded(t *testing.T) {
	sessions, world := make(chan *maple.Session, 2), loopback.Listen(t)
	var listeners []net.Listener
	r := start(t, &proxy.Server{
		Handler: relay(watch(func(m maple.Message) {
			if m.Kind == maple.KindOpen {
				sessions <- m.Session
			}
		})),
		Listen: func(string, string) (net.Listener, error) {
			listeners = append(listeners, loopback.Listen(t))
			return listeners[len(listeners)-1], nil
		},
		Dial: func(ctx context.Context, network, address string) (net.Conn, error) {
			if address == "world0.invalid:1" {
				address = world.Addr().String()
			}
			return new(net.Dialer).DialContext(ctx, network, address)
		},
	})
	r.connect(t)
	login := <-sessions
	detour := func(n int) netip.AddrPort {
		address, err := proxy.Detour(login, fmt.Sprintf("world%d.invalid:1", n), "world")
		require.NoError(t, err)
		return address
	}
	first := detour(0)
	for n := 1; n <= 256; n++ {
		detour(n)
		require.Equal(t, first, detour(0))
	}
	require.Len(t, listeners, 257)
	assert.ErrorIs(t, listeners[1].Close(), net.ErrClosed, "the least recently used is closed")

	client, server := loopback.Greet(t, protocols[0], loopback.Dial(t, first.String()), loopback.Accept(t, world))
	client.Pass(t, server, unknown)
	second := <-sessions
	require.NoError(t, second.Do(func(maple.Writer) error {
		assert.Equal(t, "world", second.Info.Connection)
		assert.Equal(t, 1, second.Info.Stream)
		return nil
	}))
}

func TestDetourNeedsAProxy(t *testing.T) {
	s, err := maple.NewSession(t.Context(), relay(), maple.Config{})
	require.NoError(t, err)
	_, err = proxy.Detour(s, "world.invalid:1", "world")
	assert.ErrorContains(t, err, "only a session of a proxy.Server")
}
