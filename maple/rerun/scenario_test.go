package rerun_test

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/maplewire/maplewire/internal/loopback"
	"github.com/maplewire/maplewire/internal/testgame"
	"github.com/maplewire/maplewire/maple"
	"github.com/maplewire/maplewire/maple/capture"
	"github.com/maplewire/maplewire/maple/client"
	"github.com/maplewire/maplewire/maple/fold"
	"github.com/maplewire/maplewire/maple/packet"
	"github.com/maplewire/maplewire/maple/proxy"
	"github.com/maplewire/maplewire/maple/rerun"
)

func newAccount() client.Account {
	name := fmt.Sprintf("Bot%09d", rand.N(1_000_000_000)) //nolint:gosec // it is no secret
	return client.Account{Name: name, Password: "pinecone", PIN: "1234", PIC: "123456", Character: name, Create: true}
}

// A session is what a recorded client does once it is in the world.
type session func(context.Context, *testing.T, *client.Client)

// record plays each account in turn, and returns the folder of the transcripts.
func record(t *testing.T, config rerun.Config, play session, accounts ...client.Account) string {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	if config.Decode == nil {
		config.Decode = testgame.Decoding()
	}
	dir := t.TempDir()
	for _, account := range accounts {
		label := func(s *maple.Session) (string, json.RawMessage) {
			return fmt.Sprint(account.Character, s.Info.Stream), nil
		}
		stages := maple.Chain(config.Decode, capture.Record(capture.Recorder{Dir: dir, Describe: label}), fold.Track())
		c, err := client.Dial(ctx, config.Server, client.Config{Stages: stages, Dial: config.Dial})
		require.NoError(t, err)
		t.Cleanup(func() { _ = c.Close() })
		require.NoError(t, c.Login(ctx, account))
		play(ctx, t, c)
		require.NoError(t, c.Close())
	}
	return dir
}

func sayHello(ctx context.Context, t *testing.T, c *client.Client) {
	t.Helper()
	_, err := client.Call[*packet.ChatRelay](ctx, c, &packet.Chat{Text: "hello"})
	require.NoError(t, err)
}

// wholeSession walks, changes map, fights, picks up, drinks a potion and changes channel.
func wholeSession(ctx context.Context, t *testing.T, c *client.Client) {
	t.Helper()
	for _, portal := range testgame.WayToSnails {
		require.NoError(t, c.Walk(ctx, portal))
		require.NoError(t, c.TakePortal(ctx, "out00"))
	}
	for before := potions(c); potions(c) == before; {
		killAndLoot(ctx, t, c)
	}
	for range potions(c) {
		require.NoError(t, c.UseItem(ctx, testgame.RedPotion))
	}
	require.NoError(t, c.ChangeChannel(ctx, 1))
	sayHello(ctx, t, c)
}

func potions(c *client.Client) (quantity int) {
	for _, stack := range c.World().Inventory.Find(packet.InventoryUse, testgame.RedPotion) {
		quantity += stack.Quantity
	}
	return quantity
}

func killAndLoot(ctx context.Context, t *testing.T, c *client.Client) {
	t.Helper()
	var mob packet.MobID
	var place packet.Point
	require.NoError(t, c.WaitUntil(ctx, "a mob", func(world *fold.WorldState) bool {
		for _, mob = range slices.Sorted(maps.Keys(world.Mobs)) {
			place, _ = world.Mobs[mob].Point()
		}
		return len(world.Mobs) > 0
	}))
	require.NoError(t, c.Walk(ctx, place))
	require.NoError(t, c.Kill(ctx, mob, 5))
	brief, cancel := context.WithTimeout(ctx, 3*time.Second) // a mob may drop nothing
	defer cancel()
	_ = c.WaitUntil(brief, "a drop", func(world *fold.WorldState) bool { return len(world.Drops) > 0 })
	world := c.World()
	for id, drop := range world.Drops {
		if drop.Owners[0] == world.CharacterID {
			require.NoError(t, c.Walk(ctx, drop.Point))
			require.NoError(t, c.PickUp(ctx, id))
		}
	}
}

func run(t *testing.T, config rerun.Config, paths ...string) *rerun.Report {
	t.Helper()
	recording, err := rerun.Load(t.Context(), config.Decode, paths...)
	require.NoError(t, err)
	report, err := rerun.Run(t.Context(), recording, config)
	require.NoError(t, err)
	return report
}

// tamper starts a proxy that changes the portal in the answer that leads to the third map.
func tamper(t *testing.T, upstream string) string {
	t.Helper()
	edit := maple.Edit(func(_ maple.Message, p *packet.FieldSnapshot) error {
		if p.MapID == 3*testgame.FirstMap {
			p.Portal = 77
		}
		return nil
	})
	stages := maple.Chain(testgame.Decoding(), edit, proxy.Follow())
	server := &proxy.Server{Upstream: upstream, Handler: stages.Then(proxy.Forward())}
	listener := loopback.Listen(t)
	go server.Serve(listener) //nolint:errcheck // it ends with ErrServerClosed
	t.Cleanup(func() { _ = server.Close() })
	return listener.Addr().String()
}

func sameFiveTimesAndThenOneField(t *testing.T, config rerun.Config) {
	t.Helper()
	dir := record(t, config, wholeSession, newAccount())
	config.NewAccount = true
	for range 5 {
		rerun.Check(t, config, dir)
	}

	config.Server = tamper(t, config.Server)
	report := run(t, config, dir)
	t.Log(report)
	require.Len(t, report.Differences, 1)
	d := report.Differences[0]
	assert.Equal(t, "changed change_map set_field portal 77",
		fmt.Sprintf("%s %s %s %s %s", d.Kind, d.Request, d.Packet, d.Field, d.Got))
	assert.False(t, report.Same)
}

func TestAFreshRecording(t *testing.T) {
	t.Run("own", func(t *testing.T) {
		g := (&testgame.Game{Sockets: true}).Start(t)
		sameFiveTimesAndThenOneField(t, rerun.Config{Server: g.Login.String(), MaxPause: -1, Strict: true})
	})
	t.Run("live", func(t *testing.T) {
		address := os.Getenv("MAPLE_TEST_SERVER")
		if address == "" {
			t.Skip("MAPLE_TEST_SERVER names no server: see docs/testing.md")
		}
		sameFiveTimesAndThenOneField(t, rerun.Config{Server: address})
	})
}
