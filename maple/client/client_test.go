package client_test

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"path/filepath"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/maplewire/maplewire/internal/testgame"
	"github.com/maplewire/maplewire/maple"
	"github.com/maplewire/maplewire/maple/capture"
	"github.com/maplewire/maplewire/maple/cipher"
	"github.com/maplewire/maplewire/maple/client"
	"github.com/maplewire/maplewire/maple/fold"
	"github.com/maplewire/maplewire/maple/frame"
	"github.com/maplewire/maplewire/maple/packet"
)

func TestAnAnswerThatCameBeforeWaitIsFound(t *testing.T) {
	onPuppet(t, client.Config{}, func(ctx context.Context, c *client.Client, server *puppet) {
		server.send(&packet.ChatRelay{Text: "stale"})
		require.NoError(t, c.Chat(ctx, "hello"))
		server.send(&packet.ChatRelay{Text: "one"}, &packet.MobLeave{Mob: 7}, &packet.ChatRelay{Text: "two"})
		for _, want := range []string{"one", "two"} {
			line, err := client.Wait[*packet.ChatRelay](ctx, c)
			require.NoError(t, err)
			assert.Equal(t, want, line.Text)
		}
		skipped, err := client.Wait[*packet.MobLeave](ctx, c)
		require.NoError(t, err)
		assert.EqualValues(t, 7, skipped.Mob)
	})
}

func TestWaitTakesEventsAndUndecodedFrames(t *testing.T) {
	onPuppet(t, client.Config{}, func(ctx context.Context, c *client.Client, server *puppet) {
		server.sendBytes([]byte{0xEE, 0x0F, 1})
		server.send(&packet.StatUpdate{Stats: packet.Stats{}.With(packet.StatHP, 9)})
		event, err := client.Wait(ctx, c, func(*fold.StatsChanged) bool { return c.World().Player.HP.Known })
		require.NoError(t, err)
		assert.EqualValues(t, 9, event.Changes[packet.StatHP].Current)
		raw, err := client.Wait[maple.Message](ctx, c)
		require.NoError(t, err)
		assert.Equal(t, []byte{0xEE, 0x0F, 1}, raw.Bytes)
	})
}

func TestATimeoutSaysWhatCameInstead(t *testing.T) {
	onPuppet(t, client.Config{}, func(ctx context.Context, c *client.Client, server *puppet) {
		server.later(time.Second, &packet.ChatRelay{Text: "secret"}, &packet.Heartbeat{}, &packet.Heartbeat{})
		_, err := client.Call[*packet.StatUpdate](ctx, c, &packet.UseItem{Slot: 1})
		require.ErrorIs(t, err, context.DeadlineExceeded)
		assert.EqualError(t, err,
			"waiting for *packet.StatUpdate: context deadline exceeded; received 2 ping, 1 chat_text")
		assert.Equal(t, []string{"use_item", "pong", "pong"}, server.heard())
	})
}

func TestAWaitThatHasBegunMissesNothingInAFlood(t *testing.T) {
	onPuppet(t, client.Config{}, func(ctx context.Context, c *client.Client, server *puppet) {
		flood := []maple.Packet{&packet.ChatRelay{Text: "first"}}
		for range 3000 {
			flood = append(flood, &packet.ServerMessage{Text: "noise"})
		}
		server.later(time.Second, flood...)
		_, err := client.Call[*packet.ChatRelay](ctx, c, &packet.Chat{Text: "first"})
		require.NoError(t, err)

		synctest.Wait()
		_, err = client.Wait[*packet.MobLeave](ctx, c)
		failure, ok := errors.AsType[*client.WaitError](err)
		require.True(t, ok)
		assert.Positive(t, failure.Missed)
		assert.LessOrEqual(t, failure.Received["server_message"], 1024)
	})
}

func TestWhatCameBeforeTheEndIsStillThere(t *testing.T) {
	onPuppet(t, client.Config{}, func(ctx context.Context, c *client.Client, server *puppet) {
		server.send(&packet.StatUpdate{Stats: packet.Stats{}.With(packet.StatHP, 9)})
		require.NoError(t, server.conn.Close())
		require.ErrorIs(t, c.WaitUntil(ctx, "never", func(*fold.WorldState) bool { return false }), maple.ErrClosed)
		_, err := client.Wait[*packet.StatUpdate](ctx, c)
		require.NoError(t, err)
		assert.EqualValues(t, 9, c.World().Player.HP.Value)
		assert.ErrorIs(t, c.Chat(ctx, "anyone?"), maple.ErrClosed)
	})
}

func TestASilentServerMeetsTheIdleTimeout(t *testing.T) {
	onPuppet(t, client.Config{IdleTimeout: 10 * time.Second}, func(ctx context.Context, c *client.Client, _ *puppet) {
		start := time.Now()
		time.AfterFunc(8*time.Second, func() { assert.NoError(t, c.Chat(ctx, "my own words do not count")) })
		_, err := client.Wait[*packet.ChatRelay](ctx, c)
		require.ErrorContains(t, err, "the server has sent nothing for 10s")
		assert.Equal(t, 10*time.Second, time.Since(start))
		assert.ErrorContains(t, c.Close(), "idle timeout")
	})
}

func TestSendWaitsForAServerThatDoesNotRead(t *testing.T) {
	onPuppet(t, client.Config{}, func(ctx context.Context, c *client.Client, server *puppet) {
		server.deaf.Store(true)
		var err error
		for sent := 0; err == nil; sent++ {
			require.Less(t, sent, 100)
			err = c.SendBytes(ctx, make([]byte, 10_000))
		}
		assert.ErrorIs(t, err, context.DeadlineExceeded)
	})
}

func TestMistakesFailAtOnce(t *testing.T) {
	onPuppet(t, client.Config{}, func(ctx context.Context, c *client.Client, server *puppet) {
		_, err := client.Wait[packet.StatUpdate](ctx, c)
		assert.ErrorContains(t, err, "are pointers")
		_, err = client.Call[*packet.Chat](ctx, c, &packet.Chat{})
		assert.ErrorContains(t, err, "only a client sends")
		assert.ErrorContains(t, c.Send(ctx, &packet.Chat{}, &packet.Heartbeat{}), "cannot send *packet.Heartbeat")
		assert.ErrorContains(t, c.Walk(ctx, packet.Point{}), "call Login or Enter first")
		assert.Empty(t, server.heard())

		server.showMap()
		assert.ErrorContains(t, c.UseItem(ctx, testgame.RedPotion), "has no item 2000000")
		assert.ErrorIs(t, c.PickUp(ctx, 5), client.ErrGone)
		assert.ErrorIs(t, c.Kill(ctx, 5, 1), client.ErrGone)
		assert.ErrorContains(t, c.Attack(ctx, 5, 0), "must be from 1")
	})
	noFold := client.Config{Stages: maple.Chain(frame.Split(), cipher.Decrypt(), packet.Decode())}
	onPuppet(t, noFold, func(ctx context.Context, c *client.Client, _ *puppet) {
		assert.ErrorContains(t, c.Walk(ctx, packet.Point{}), "put fold.Track")
	})
	_, err := client.Dial(t.Context(), "localhost", client.Config{})
	assert.ErrorContains(t, err, "HOST:PORT")
}

func TestAReactionAboveReplacesTheBuiltInOne(t *testing.T) {
	mine := maple.Answer(func(w maple.Writer, _ maple.Message, _ *packet.Heartbeat) error {
		return w.Send(&packet.Chat{Text: "here"})
	})
	for want, config := range map[string]client.Config{
		"pong": {},
		"chat": {Stages: maple.Chain(stages(), mine)},
	} {
		onPuppet(t, config, func(_ context.Context, _ *client.Client, server *puppet) {
			server.send(&packet.Heartbeat{})
			assert.Equal(t, []string{want}, server.heard())
		})
	}
	onPuppet(t, client.Config{Manual: true}, func(_ context.Context, _ *client.Client, server *puppet) {
		server.send(&packet.Heartbeat{})
		assert.Empty(t, server.heard())
	})
}

func TestAHandoffIsFollowedOnTheGivenHostOnly(t *testing.T) {
	elsewhere := &packet.Redirect{Endpoint: netip.MustParseAddrPort("192.0.2.1:7575")}
	for want, route := range map[string]func(netip.AddrPort) string{
		"puppet:7575":    nil,
		"192.0.2.1:7575": netip.AddrPort.String,
	} {
		onPuppet(t, client.Config{Route: route}, func(ctx context.Context, c *client.Client, server *puppet) {
			require.NoError(t, c.Follow(ctx, elsewhere))
			assert.Equal(t, []string{"puppet:8484", want}, server.dialed)
			require.NoError(t, c.Close())
			assert.ErrorIs(t, c.Follow(ctx, elsewhere), maple.ErrClosed)
		})
	}
}

func TestARefusedChannelChangeKeepsTheConnection(t *testing.T) {
	onPuppet(t, client.Config{}, func(ctx context.Context, c *client.Client, server *puppet) {
		server.later(time.Second, &packet.Redirect{Refused: true, Endpoint: netip.MustParseAddrPort("0.0.0.0:0")})
		assert.EqualError(t, c.ChangeChannel(ctx, 1), "the server refused the channel")
		assert.NoError(t, c.Chat(ctx, "still here"))
	})
}

func TestKillIsNotFooledByAMobThatIsShownAgain(t *testing.T) {
	onPuppet(t, client.Config{}, func(ctx context.Context, c *client.Client, server *puppet) {
		enter, death := &packet.MobEnter{Mob: 7}, &packet.MobLeave{Mob: 7, Reason: packet.MobDied}
		server.showMap()
		server.send(enter, &packet.MobLeave{Mob: 7})
		start := time.Now()
		server.later(time.Second, death, enter, &packet.MobHealth{Mob: 7, Percent: 50})
		server.later(2*time.Second, death)
		require.NoError(t, c.Kill(ctx, 7, 5))
		assert.Equal(t, 2*time.Second, time.Since(start))
		assert.Equal(t, []string{"map_transfer_done", "melee_attack", "melee_attack"}, server.heard())
		assert.ErrorIs(t, c.Kill(ctx, 7, 5), client.ErrGone)
	})
}

func TestPickUpAsksAgainAndNoticesAThief(t *testing.T) {
	onPuppet(t, client.Config{}, func(ctx context.Context, c *client.Client, server *puppet) {
		server.showMap()
		server.send(&packet.DropSpawn{Mode: packet.DropLying, Drop: 3, Value: testgame.RedPotion})
		server.later(700*time.Millisecond, &packet.DropRemove{Reason: packet.DropTaken, Drop: 3, Actor: 99})
		require.ErrorIs(t, c.PickUp(ctx, 3), client.ErrGone)
		<-ctx.Done()
		assert.Equal(t, []string{"map_transfer_done", "pick_up", "pick_up"}, server.heard())
	})
}

func TestDialGivesUpOnAServerThatDoesNotGreet(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		near, far := net.Pipe()
		defer far.Close()
		go far.Write([]byte("SSH-2.0-other\r\n")) //nolint:errcheck // the client's error shows that it arrived
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		_, err := client.Dial(ctx, "puppet:22", client.Config{
			Dial: func(context.Context, string, string) (net.Conn, error) { return near, nil },
		})
		assert.ErrorContains(t, err, "waiting for the greeting: context deadline exceeded; received 1 unframed data")
	})
}

func TestATranscriptGivesTheStateThatTheClientHad(t *testing.T) {
	ctx, dir := patient(t), t.TempDir()
	record := capture.Record(capture.Recorder{Dir: dir})
	recording := maple.Chain(frame.Split(), cipher.Decrypt(), packet.Decode(), record, fold.Track())
	c := dial(t, startGame(t, packet.GMS83).Login.String(), client.Config{Stages: recording})
	require.NoError(t, c.Login(ctx, newAccount()))
	play(ctx, t, c)
	require.NoError(t, c.Close())

	files, err := filepath.Glob(filepath.Join(dir, "*.jsonl"))
	require.NoError(t, err)
	require.Len(t, files, 2, "the login and the world")
	var world *fold.WorldState
	keep := maple.HandlerFunc(func(_ maple.Writer, m maple.Message) error {
		world = fold.World(m.Session)
		return nil
	})
	require.NoError(t, capture.ServeFile(ctx, files[1], stages().Then(keep)))
	assert.Equal(t, c.World().Player, world.Player)
	assert.Equal(t, c.World().Packets, world.Packets)
}
