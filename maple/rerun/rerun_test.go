package rerun_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/netip"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/maplewire/maplewire/internal/testgame"
	"github.com/maplewire/maplewire/maple"
	"github.com/maplewire/maplewire/maple/capture"
	"github.com/maplewire/maplewire/maple/client"
	"github.com/maplewire/maplewire/maple/export"
	"github.com/maplewire/maplewire/maple/fold"
	"github.com/maplewire/maplewire/maple/layout"
	"github.com/maplewire/maplewire/maple/mapletest"
	"github.com/maplewire/maplewire/maple/packet"
	"github.com/maplewire/maplewire/maple/rerun"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

type game = testgame.Game

func configOf(g *game) rerun.Config {
	return rerun.Config{Server: g.Login.String(), Dial: g.Dial, Decode: testgame.Decoding(g.Options...)}
}

// recordWholeSession returns the transcripts of a session on a server of its own.
func recordWholeSession(t *testing.T) string {
	t.Helper()
	return record(t, configOf(new(game).Start(t)), wholeSession, newAccount())
}

// brief leaves out the frame numbers.
func brief(differences []rerun.Difference) (lines []string) {
	for _, d := range differences {
		line := fmt.Sprintln(d.Connection, d.Request, d.Kind, d.Packet, d.Field, d.Recorded, d.Got, d.Reason)
		lines = append(lines, strings.Join(strings.Fields(line), " "))
	}
	return lines
}

func onChat(f func(maple.Writer, packet.CharacterID) error) maple.Middleware {
	return maple.Answer(func(w maple.Writer, m maple.Message, _ *packet.Chat) error {
		return f(w, fold.World(m.Session).CharacterID)
	})
}

func TestChangedServers(t *testing.T) {
	hello := func(id packet.CharacterID) maple.Packet { return &packet.ChatRelay{Player: id, Text: "hello"} }
	silent := onChat(func(maple.Writer, packet.CharacterID) error { return nil })
	rude := onChat(func(w maple.Writer, me packet.CharacterID) error {
		return w.Send(&packet.ChatRelay{Player: me, Text: "go away"})
	})
	crowded := onChat(func(w maple.Writer, me packet.CharacterID) error {
		return w.Send(hello(me+50), &packet.Heartbeat{}, hello(me))
	})
	for name, c := range map[string]struct {
		game      *game
		configure func(*rerun.Config)
		want      []string
		inReport  string
	}{
		"other ids": {game: &game{}, inReport: "clocks 10"},
		"missing":   {game: &game{First: silent}, want: []string{"3 chat missing chat_text"}},
		"extra": {
			game: &game{First: onChat(func(w maple.Writer, me packet.CharacterID) error {
				return w.Send(&packet.StatUpdate{}, hello(me))
			})},
			want: []string{"3 chat extra stat_changed"},
		},
		"slow": {game: &game{First: onChat(func(w maple.Writer, me packet.CharacterID) error {
			w.Session().AfterFunc(10*time.Second, func(w maple.Writer) error { return w.Send(hello(me)) })
			return nil
		})}},
		"private": {game: &game{First: rude}, want: []string{"3 chat changed chat_text text <5 chars> <7 chars>"}},
		"revealed": {
			game: &game{First: rude}, configure: func(c *rerun.Config) { c.Reveal = true },
			want: []string{`3 chat changed chat_text text "hello" "go away"`},
		},
		"ignored field": {
			game: &game{First: rude}, configure: func(c *rerun.Config) { c.Ignore = []string{"*.TEXT", "typo"} },
			inReport: `the pattern "typo" matched nothing`,
		},
		"ignored packet": {
			game: &game{First: silent}, configure: func(c *rerun.Config) { c.Ignore = []string{"chat_*"} },
			inReport: "packets left out: ignored 1",
		},
		"other players": {game: &game{First: crowded}},
		"other players compared": {
			game: &game{First: crowded}, configure: func(c *rerun.Config) { c.Compare = []string{"chat_text"} },
			want: []string{"3 chat extra chat_text"},
		},
		"the last answer comes after another player's": {
			game: &game{First: onChat(func(w maple.Writer, me packet.CharacterID) error {
				w.Session().AfterFunc(100*time.Millisecond, func(w maple.Writer) error { return w.Send(hello(me)) })
				return w.Send(hello(me + 50))
			})},
			configure: func(c *rerun.Config) { c.Compare = []string{"chat_text"} },
			want:      []string{"3 chat extra chat_text"},
		},
		"no drop": {game: &game{Stingy: true}, inReport: "use_item: not sent: item 2000000 was not picked up"},
		"no drop, strict": {
			game: &game{Stingy: true}, configure: func(c *rerun.Config) { c.Strict = true },
			want: []string{
				"2 pick_up not_sent the server did not drop item 2000000",
				"2 use_item not_sent item 2000000 was not picked up",
			},
		},
		"hangs up": {
			game: &game{First: maple.Answer(func(w maple.Writer, _ maple.Message, _ *packet.ChangeChannel) error {
				w.Close()
				return nil
			})},
			want: []string{
				"2 change_channel missing change_channel_result",
				"3 stopped the server did not hand the client over to this connection",
			},
		},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				dir := recordWholeSession(t)
				c.game.LastID = 1000
				config := configOf(c.game.Start(t))
				if c.configure != nil {
					c.configure(&config)
				}
				report := run(t, config, dir)
				assert.Equal(t, c.want, brief(report.Differences))
				assert.Equal(t, c.want == nil, report.Same)
				assert.Contains(t, report.String(), c.inReport)
			})
		})
	}
}

func TestARequestForAMobThatIsNotThereIsADifference(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		report := run(t, configOf((&game{Empty: true}).Start(t)), recordWholeSession(t))
		assert.Contains(t, brief(report.Differences),
			"2 melee_attack not_sent the server has shown no mob of template 100100")
	})
}

func TestAPickupThatCameTooEarlyIsLeftOut(t *testing.T) {
	// busy refuses every pickup for so long after a kill.
	busy := func(d time.Duration) *game {
		var killed time.Time
		return &game{First: maple.Chain(
			maple.On(func(_ maple.Writer, m maple.Message, _ *packet.MobLeave) error {
				killed = m.Time
				return nil
			}),
			maple.Answer(func(w maple.Writer, m maple.Message, _ *packet.Pickup) error {
				if m.Time.Sub(killed) < d {
					return w.Send(&packet.StatUpdate{Unlock: true})
				}
				return maple.ErrPass
			}),
		)}
	}
	synctest.Test(t, func(t *testing.T) {
		dir := record(t, configOf(busy(400*time.Millisecond).Start(t)), wholeSession, newAccount())
		for _, d := range []time.Duration{0, 1200 * time.Millisecond} {
			report := run(t, configOf(busy(d).Start(t)), dir)
			assert.Empty(t, report.Differences)
			assert.Equal(t, 1, report.PacketsLeftOut["early_pickups"])
		}
	})
}

func TestOnlyTheGivenHostIsContacted(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dir, g := recordWholeSession(t), (&game{LastID: 10}).Start(t)
		g.World = netip.AddrPortFrom(netip.MustParseAddr("192.0.2.1"), g.World.Port())
		config := configOf(g)
		config.Server = "mine.test:7011"
		assert.Empty(t, run(t, config, dir).Differences)
		assert.Equal(t, []string{"mine.test:7011", "mine.test:7010", "mine.test:7010"}, g.Dialled)
	})
}

func TestASecondRunSaysWhatToDo(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		config := configOf(new(game).Start(t))
		dir := record(t, config, wholeSession, newAccount())
		assert.Contains(t, run(t, config, dir).String(), "the character's name is taken: restore the database")

		config.Password = "acorn"
		assert.Contains(t, run(t, config, dir).String(), "check the password")

		config.Password, config.SkipLogin = "", true
		assert.Contains(t, run(t, config, dir).String(), "entered the world in another state")

		config.Account, config.Characters = "other", []string{"Cedar"}
		report := run(t, config, dir)
		assert.Empty(t, report.Differences)
		assert.Positive(t, report.PacketsLeftOut["login"])
	})
}

func TestARecordedWrongPasswordStaysWrong(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		recording := new(rerun.Recording)
		require.NoError(t, mapletest.NewRecording(packet.GMS83, packet.Login).Add(
			&packet.Credentials{Account: "cedar", Password: "typo"}, &packet.AccountResult{Result: 4},
			&packet.Credentials{Account: "cedar", Password: "old"}, &packet.AccountResult{AccountID: 5, Name: "cedar"},
		).Serve(t.Context(), testgame.Decoding().Then(recording)))
		g := new(game).Start(t)
		g.Accounts["cedar"] = &testgame.Account{Password: "new"}
		config := configOf(g)
		config.Password = "new"
		report, err := rerun.Run(t.Context(), recording, config)
		require.NoError(t, err)
		assert.Empty(t, report.Differences)
	})
}

func TestSeveralCharacters(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		first := newAccount()
		second := first
		second.Character = "Second"
		again := first
		again.Create = false
		g := new(game).Start(t)
		// The clock must move, so that the transcripts have an order.
		dir := record(t, configOf(g), func(ctx context.Context, t *testing.T, c *client.Client) {
			t.Helper()
			sayHello(ctx, t, c)
			<-time.After(time.Second)
		}, first, second, again)
		config := configOf(g)
		config.NewAccount = true
		report := run(t, config, dir)
		assert.Empty(t, report.Differences)
		assert.Len(t, g.Characters, 4)
	})
}

// sanitize returns one safe capture of the transcripts.
func sanitize(t *testing.T, transcripts ...string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "safe.pcapng")
	file, err := os.Create(path)
	require.NoError(t, err)
	defer file.Close()
	safe := export.NewCapture(file, export.Options{})
	for _, transcript := range transcripts {
		require.NoError(t, capture.ServeFile(t.Context(), transcript, testgame.Decoding().Then(safe)))
	}
	_, err = safe.Close()
	require.NoError(t, err)
	return path
}

func TestTranscriptsThatWereSanitizedOneByOne(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		paths, err := filepath.Glob(filepath.Join(recordWholeSession(t), "*.jsonl"))
		require.NoError(t, err)
		for i := range paths {
			paths[i] = sanitize(t, paths[i])
		}
		config := configOf(new(game).Start(t))
		config.NewAccount, config.Strict = true, true
		assert.Empty(t, run(t, config, paths...).Differences)
	})
}

func TestASanitizedRecording(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		transcripts, err := filepath.Glob(filepath.Join(recordWholeSession(t), "*.jsonl"))
		require.NoError(t, err)
		path := sanitize(t, transcripts...)

		g := new(game).Start(t)
		recording, err := rerun.Load(t.Context(), nil, path)
		require.NoError(t, err)
		config := configOf(g)
		_, err = rerun.Run(t.Context(), recording, config)
		require.EqualError(t, err, "the recording is sanitized, so its account must be given")

		config.Account, config.Password, config.Characters = "mine", "secret", []string{"Cedar"}
		report := run(t, config, path)
		assert.Empty(t, report.Differences)
		assert.Positive(t, report.FieldsLeftOut["sanitized"])
		require.Len(t, g.Accounts, 1)
		assert.Equal(t, "secret", g.Accounts["mine"].Password)
		assert.Equal(t, "Cedar", g.Accounts["mine"].Characters[0].Stats.Name)
	})
}

func TestIDsOfALayoutFileAreTranslated(t *testing.T) {
	const club = "default protocol=gms83 connection=world\n" +
		"S 0x300 club_opened\n  u8 club id club\nC 0x301 join_club\n  u8 club id club\n" +
		"S 0x302 club_joined\n  u8 club id club\n"
	file, err := layout.Parse("club.layout", strings.NewReader(club))
	require.NoError(t, err)
	// It opens a club on any chat line, and answers a request to join that club with the id in "joined".
	start := func(t *testing.T, id, joined byte) rerun.Config {
		t.Helper()
		clubs := func(next maple.Handler) maple.Handler {
			return maple.HandlerFunc(func(w maple.Writer, m maple.Message) error {
				switch {
				case m.Kind == maple.KindFrame && m.Name == "chat":
					return w.SendMessage(maple.Plaintext(maple.ServerToClient, []byte{0, 3, id}))
				case m.Kind == maple.KindFrame && m.Name == "join_club" && m.Bytes[2] == id:
					return w.SendMessage(maple.Plaintext(maple.ServerToClient, []byte{2, 3, joined}))
				default:
					return next.ServeMessage(w, m)
				}
			})
		}
		g := &game{First: clubs, Options: []packet.Option{packet.WithLayoutFile(file)}}
		return configOf(g.Start(t))
	}
	synctest.Test(t, func(t *testing.T) {
		dir := record(t, start(t, 7, 7), func(ctx context.Context, t *testing.T, c *client.Client) {
			t.Helper()
			_, err := client.Call[*layout.Record](ctx, c, &packet.Chat{Text: "open"})
			require.NoError(t, err)
			require.NoError(t, c.SendBytes(ctx, []byte{1, 3, 7}))
			_, err = client.Wait[*layout.Record](ctx, c)
			require.NoError(t, err)
		}, newAccount())
		assert.Empty(t, run(t, start(t, 9, 9), dir).Differences)
		assert.Equal(t, []string{"2 join_club changed club_joined club club:1 another club"},
			brief(run(t, start(t, 9, 7), dir).Differences))
	})
}

func TestTheJSONOfAReport(t *testing.T) {
	text, err := json.Marshal(rerun.Difference{
		Kind: rerun.Changed, Connection: 2, Frame: 9, Request: "use_item", Packet: "stat_changed", Field: "hp",
		Recorded: "70", Got: "71",
	})
	require.NoError(t, err)
	assert.JSONEq(t, `{"kind":"changed","connection":2,"frame":9,"request":"use_item",
		"packet":"stat_changed","field":"hp","recorded":"70","got":"71"}`, string(text))
}

func TestWhatCannotBeRunIsRefusedBeforeConnecting(t *testing.T) {
	recording := func(parts ...*mapletest.Recording) *rerun.Recording {
		r := new(rerun.Recording)
		for _, part := range parts {
			require.NoError(t, part.Serve(t.Context(), testgame.Decoding().Then(r)))
		}
		return r
	}
	world := mapletest.World(packet.GMS83)
	twoAccounts := mapletest.NewRecording(packet.GMS83, packet.Login).
		Add(&packet.Credentials{Account: "cedar"}, &packet.Credentials{Account: "birch"})
	for want, c := range map[string]struct {
		recording *rerun.Recording
		config    rerun.Config
	}{
		"has no request":         {recording(), rerun.Config{}},
		"has no stream 9":        {recording(world), rerun.Config{Streams: []int{9}}},
		"replace several":        {recording(twoAccounts), rerun.Config{Account: "mine"}},
		"overlap":                {recording(world, world), rerun.Config{}},
		"must be PACKET":         {recording(world), rerun.Config{Ignore: []string{"a b"}}},
		"creates each character": {recording(world), rerun.Config{NewAccount: true}},
		"has only 1":             {recording(world), rerun.Config{Characters: []string{"A", "B"}}},
	} {
		g := new(game)
		c.config.Server, c.config.Dial = "mine.test:1", g.Dial
		_, err := rerun.Run(t.Context(), c.recording, c.config)
		assert.ErrorContains(t, err, want)
		assert.Empty(t, g.Dialled)
	}
}

func TestAFolderStandsForTheRecordingsBelowIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		transcripts, dir := recordWholeSession(t), t.TempDir()
		require.NoError(t, os.CopyFS(filepath.Join(dir, "day1"), os.DirFS(transcripts)))
		require.NoError(t, os.WriteFile(filepath.Join(dir, "notes.txt"), []byte("My first steps.\n"), 0o600))
		want := run(t, configOf(new(game).Start(t)), transcripts)
		require.Positive(t, want.Requests)
		assert.Equal(t, want, run(t, configOf(new(game).Start(t)), dir))

		require.NoError(t, os.WriteFile(filepath.Join(dir, "bad.pcap"), []byte("My first steps.\n"), 0o600))
		_, err := rerun.Load(t.Context(), nil, dir)
		assert.ErrorContains(t, err, "bad.pcap")
	})
}
