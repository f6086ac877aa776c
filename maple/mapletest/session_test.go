package mapletest_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/maplewire/maplewire/maple"
	"github.com/maplewire/maplewire/maple/fold"
	"github.com/maplewire/maplewire/maple/mapletest"
	"github.com/maplewire/maplewire/maple/packet"
	"github.com/maplewire/maplewire/maple/wow"
	"github.com/maplewire/maplewire/maple/wow/wowpacket"
)

func TestSessionFeedsAdvancesAndShowsState(t *testing.T) {
	hurt := &packet.StatUpdate{Stats: packet.Stats{}.With(packet.StatHP, 1)}
	trap := maple.Answer(func(_ maple.Writer, m maple.Message, _ *packet.PlayerMove) error {
		m.Session.AfterFunc(time.Minute, func(w maple.Writer) error { return w.Send(hurt) })
		return nil
	})
	for _, protocol := range protocols {
		s := mapletest.Start(t, protocol, trap)
		assert.Empty(t, s.Advance(time.Hour), "the move of the entry is not answered")
		assert.Empty(t, s.Feed(&packet.PlayerMove{}))
		assert.Empty(t, s.Advance(59*time.Second))
		assert.Equal(t, []maple.Packet{hurt}, s.Advance(time.Second))
		assert.Len(t, mapletest.Seen[*fold.StatsChanged](s), 1)
		assert.Equal(t, int64(1), fold.World(s.Session()).Player.HP.Value)
	}
}

func TestOpenServesAnotherGame(t *testing.T) {
	pong := maple.Answer(func(w maple.Writer, _ maple.Message, p *wowpacket.Ping) error {
		return w.Send(&wowpacket.Pong{Sequence: p.Sequence})
	})
	s := mapletest.Open(t, maple.Info{Protocol: wowpacket.Wrath}, maple.Chain(wow.Decode(), pong))
	assert.Equal(t, []maple.Packet{&wowpacket.Pong{Sequence: 9}}, s.Feed(&wowpacket.Ping{Sequence: 9}))
}

// complaints is a test that only notes its failures.
type complaints struct {
	testing.TB
	text string
}

func (c *complaints) Errorf(format string, args ...any) { c.text += fmt.Sprintf(format, args...) }

func TestGolden(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "out.txt")
	compare := func(got string) string {
		c := &complaints{TB: t}
		mapletest.Golden(c, path, []byte(got))
		return c.text
	}
	t.Setenv("MAPLETEST_UPDATE", "1")
	assert.Empty(t, compare("a\nb\n"))
	t.Setenv("MAPLETEST_UPDATE", "")
	assert.Empty(t, compare("a\nb\n"))
	assert.Contains(t, compare("a\nb"), "at line 2")
	assert.Contains(t, compare("a\nb\nc\n"), "at line 3")

	require.NoError(t, os.WriteFile(path, []byte("a\r\nb\r\n"), 0o600))
	assert.Empty(t, compare("a\nb\n"))
	require.NoError(t, os.Remove(path))
	assert.Contains(t, compare(""), "MAPLETEST_UPDATE=1")
}
