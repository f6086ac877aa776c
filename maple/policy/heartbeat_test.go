package policy

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/maplewire/maplewire/maple"
	"github.com/maplewire/maplewire/maple/packet"
)

func TestALateBeatSkipsThoseThatItMissed(t *testing.T) {
	var beats []time.Duration
	start := time.Unix(1, 0)
	s, err := maple.NewSession(t.Context(), packet.Decode().Then(nil), maple.Config{
		Info: maple.Info{Protocol: packet.GMS83}, Layer: maple.Decrypted, Start: start.Add(2500 * time.Millisecond),
		Shadow: func(m maple.Message) { beats = append(beats, m.Time.Sub(start)) },
	})
	require.NoError(t, err)
	require.NoError(t, s.Do(func(maple.Writer) error {
		beat(s, start, time.Second)
		return nil
	}))
	require.NoError(t, s.Advance(start.Add(4*time.Second)))
	assert.Equal(t, []time.Duration{3 * time.Second, 4 * time.Second}, beats)
}
