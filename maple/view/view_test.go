package view_test

import (
	"errors"
	"fmt"
	"net/http"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/maplewire/maplewire/maple"
	"github.com/maplewire/maplewire/maple/frame"
	"github.com/maplewire/maplewire/maple/games"
	"github.com/maplewire/maplewire/maple/mapletest"
	"github.com/maplewire/maplewire/maple/packet"
	"github.com/maplewire/maplewire/maple/redact"
	"github.com/maplewire/maplewire/maple/view"
	"github.com/maplewire/maplewire/maple/wire"
)

var ping = []byte{0x11, 0}

func TestRequestsFromElsewhereAreRefused(t *testing.T) {
	v := start(t, view.Config{})
	assert.Regexp(t, `^http://127\.0\.0\.1:\d+/\?token=\w{26}$`, v.URL())
	header := func(name, value string) func(*http.Request) {
		return func(r *http.Request) { r.Header.Set(name, value) }
	}
	for name, c := range map[string]struct {
		edit func(*http.Request)
		want int
	}{
		"no token":     {header("Authorization", ""), http.StatusUnauthorized},
		"wrong token":  {header("Authorization", "Bearer guess"), http.StatusUnauthorized},
		"other origin": {header("Origin", "http://example.test"), http.StatusForbidden},
		"other port":   {header("Sec-Fetch-Site", "same-site"), http.StatusForbidden},
		"other host":   {func(r *http.Request) { r.Host = "example.test" }, http.StatusForbidden},
	} {
		for _, path := range []string{"/", "/updates", "/readers/x/proposal"} {
			response := request(t, v, http.MethodGet, path, c.edit)
			assert.Equal(t, c.want, response.StatusCode, "%s at %s", name, path)
			require.NoError(t, response.Body.Close())
		}
	}
}

func TestOnlyFourPagesCanBeOpen(t *testing.T) {
	v := start(t, view.Config{})
	for range 4 {
		connect(t, v)
	}
	response := request(t, v, http.MethodGet, "/updates", nil)
	defer response.Body.Close()
	assert.Equal(t, http.StatusServiceUnavailable, response.StatusCode)
}

func TestPrivateValuesAreSentOnlyWhenAskedFor(t *testing.T) {
	for _, reveal := range []bool{false, true} {
		v := start(t, view.Config{Reveal: reveal})
		s := world(t, v)
		s.Feed(&packet.Chat{Text: "open sesame"})
		for range 20 {
			s.FeedBytes(maple.ServerToClient, []byte{0xF0, 0x7F, 0x15, 0xCD, 0x5B, 0x07})
		}
		b := connect(t, v)
		proposal := b.ask(http.MethodGet, "proposal?protocol=gms83&connection=world&sender=server&opcode=32752")
		assert.Contains(t, proposal, "20 frames of 6 bytes")
		assert.Equal(t, reveal, strings.Contains(proposal, "123456789"), proposal)
		assert.Equal(t, reveal, strings.Contains(b.raw.String(), "open sesame"))
		assert.Equal(t, reveal, strings.Contains(b.raw.String(), "15cd5b07"))
	}
}

func TestTheOldestFramesAreDroppedAndTheRestKeepTheirNumbers(t *testing.T) {
	v := start(t, view.Config{Keep: 3})
	early := connect(t, v)
	require.NoError(t, mapletest.Login(packet.GMS83).Serve(t.Context(), chainOf(v).Then(nil)))
	s := world(t, v)
	for range 5 {
		s.FeedBytes(maple.ServerToClient, ping)
	}
	for _, b := range []*browser{early, connect(t, v)} {
		b.awaitFrames("2:ping 3:ping 4:ping")
		assert.Equal(t, mapletest.Login(packet.GMS83).Len()+2, b.Dropped)
		assert.Len(t, b.sessions, 1)
	}
}

func TestBytesAndEndedSessionsAreLimitedToo(t *testing.T) {
	serve := func(v *view.View, sessions, size int) {
		one := maple.Plaintext(maple.ServerToClient, make([]byte, size))
		for range sessions {
			s, err := maple.NewSession(t.Context(), v.Gather(games.MapleStory), maple.Config{Layer: maple.Decrypted})
			require.NoError(t, err)
			require.NoError(t, errors.Join(s.FeedMessage(one), s.Close(nil)))
		}
	}
	many, large := start(t, view.Config{}), start(t, view.Config{})
	serve(many, 1010, 2)
	assert.Equal(t, 1000, many.SessionCount())
	serve(large, 10, 16<<20)
	assert.Equal(t, 8, large.SessionCount()) // seven frames, and the end of the session before them
}

func TestABrowserThatReadsNothingDelaysNoTraffic(t *testing.T) {
	v := start(t, view.Config{Keep: 100, Reveal: true})
	stalled, s := connect(t, v), world(t, v)
	large := append([]byte{0xF0, 0x7F}, make([]byte, 8000)...)
	const frames = 2000 // far more than the sockets hold
	for range frames {
		s.FeedBytes(maple.ServerToClient, large)
	}
	s.FeedBytes(maple.ServerToClient, ping)
	stalled.until(func() bool { return strings.HasSuffix(stalled.frames(), fmt.Sprint(frames, ":ping")) })
	assert.Equal(t, 100, stalled.count())
}

func TestAFindingIsShownOnceWhereverTheHandlerIs(t *testing.T) {
	v := start(t, view.Config{})
	var want []maple.Finding
	collect := maple.On(func(_ maple.Writer, _ maple.Message, f *maple.Finding) error {
		want = append(want, *f)
		return nil
	})
	recording := mapletest.Entry(packet.GMS83).Add(&packet.UseItem{Slot: 90, ItemID: 2000000})
	require.NoError(t, recording.Serve(t.Context(), maple.Chain(chainOf(v), collect).Then(nil)))
	require.NotEmpty(t, want)
	assert.Equal(t, want, connect(t, v).inOrder()[0].findings)
}

func TestFramesOfYourOwnGameAreNotUnwrappedTwice(t *testing.T) {
	unshuffle := func(next maple.Handler) maple.Handler {
		return maple.HandlerFunc(func(w maple.Writer, m maple.Message) error {
			if m.Kind == maple.KindFrame && !m.Sent {
				m.Bytes = []byte{m.Bytes[0] - 1, 0}
			}
			return next.ServeMessage(w, m)
		})
	}
	table := func(string) *wire.Table { return packet.Table(packet.GMS83) }
	config := games.Config{Protocol: "toy", Games: []games.Game{{Name: "toy", Split: unshuffle, Table: table}}}
	v := start(t, view.Config{Games: config})
	s, err := maple.NewSession(t.Context(), config.Game().Stages().Then(v.Gather("toy")),
		maple.Config{Layer: maple.Decrypted})
	require.NoError(t, err)
	require.NoError(t, s.FeedMessage(maple.Plaintext(maple.ServerToClient, []byte{0x12, 0})))
	assert.Equal(t, "0:ping", connect(t, v).frames())
}

func TestAWrongPlaceOrGameFailsAtTheOpening(t *testing.T) {
	v := start(t, view.Config{})
	stages, show := games.Config{}.Game().Stages(), v.Gather(games.MapleStory)
	require.NoError(t, maple.Check(stages.Then(show)))
	require.ErrorContains(t, maple.Check(frame.Split().Then(show)), "view.Gather needs decrypted messages")
	require.ErrorContains(t, maple.Check(maple.Chain(stages, redact.Packets()).Then(show)), "move it above")
	require.ErrorContains(t, maple.Check(stages.Then(v.Gather("chess"))), `no game named "chess"`)
	assert.Zero(t, v.SessionCount())
}

// BenchmarkGather is what the view adds to the traffic's path, with a full history.
func BenchmarkGather(b *testing.B) {
	v := start(b, view.Config{})
	s, err := maple.NewSession(b.Context(), v.Gather(games.MapleStory), maple.Config{Layer: maple.Decrypted})
	require.NoError(b, err)
	m := maple.Plaintext(maple.ServerToClient, make([]byte, 32))
	for b.Loop() {
		_ = s.FeedMessage(m)
	}
	var memory runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&memory)
	b.ReportMetric(float64(memory.HeapAlloc)/1e6, "MB-held")
}
