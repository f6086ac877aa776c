package fold_test

import (
	"net"
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/maplewire/maplewire/maple"
	bot "github.com/maplewire/maplewire/maple/client"
	"github.com/maplewire/maplewire/maple/fold"
	"github.com/maplewire/maplewire/maple/mapletest"
	"github.com/maplewire/maplewire/maple/packet"
	"github.com/maplewire/maplewire/maple/proxy"
	"github.com/maplewire/maplewire/maple/replay"
)

type listenerServer interface {
	Serve(l net.Listener) error
	Close() error
}

func serveOnLoopback(t *testing.T, server listenerServer) string {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	go func() { _ = server.Serve(listener) }()
	t.Cleanup(func() { _ = server.Close() })
	return listener.Addr().String()
}

func TestALiveChannelChangeKeepsTheState(t *testing.T) {
	// Each of the three sides reports its state after the character has entered a channel.
	watch := func(states chan<- *fold.WorldState) maple.Middleware {
		return maple.Chain(linkedStages(), maple.On(func(_ maple.Writer, m maple.Message, _ *fold.FieldEntered) error {
			states <- fold.World(m.Session).Snapshot()
			return nil
		}))
	}
	inServer, inProxy := make(chan *fold.WorldState, 2), make(chan *fold.WorldState, 2)
	serverStages, proxyStages := watch(inServer), maple.Chain(watch(inProxy), proxy.Follow())
	channel := func(s stay) string {
		path := t.TempDir() + "/channel.pcapng"
		require.NoError(t, os.WriteFile(path, captureOf(t, s), 0o600))
		source, err := replay.Load(t.Context(), path, 0)
		require.NoError(t, err)
		script, err := replay.NewScript(source, replay.Options{Loose: true, HoldOpen: time.Minute})
		require.NoError(t, err)
		return serveOnLoopback(t, &replay.Server{Handler: serverStages.Then(replay.Play(script))})
	}
	second := channel(stay{rowanAt(secondChannel).Add(&packet.FieldLoaded{})})
	first := channel(stay{rowanAt(firstChannel).Add(&packet.FieldLoaded{})}.plays(500).leavesFor(second))
	relay := serveOnLoopback(t, &proxy.Server{Upstream: first, Handler: proxyStages.Then(proxy.Forward())})

	c, err := bot.Dial(t.Context(), relay, bot.Config{Connection: packet.World})
	require.NoError(t, err)
	defer c.Close()
	require.NoError(t, c.Enter(t.Context(), &packet.WorldEntry{CharacterID: mapletest.Player}))
	require.NoError(t, c.ChangeChannel(t.Context(), 1))

	assert.Nil(t, (<-inServer).Party)
	assert.Nil(t, (<-inProxy).Party)
	for side, w := range map[string]*fold.WorldState{"server": <-inServer, "proxy": <-inProxy, "client": c.World()} {
		assert.EqualValues(t, 1, w.Character, side)
		assert.Len(t, w.Buffs.Own, 1, side)
		require.NotNil(t, w.Party, side)
		assert.EqualValues(t, 77, w.Party.ID, side)
		assert.EqualValues(t, 500, w.Storage.Mesos.Value, side)
	}
}
