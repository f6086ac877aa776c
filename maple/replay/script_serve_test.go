package replay_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/maplewire/maplewire/maple/mapletest"
	"github.com/maplewire/maplewire/maple/packet"
	"github.com/maplewire/maplewire/maple/replay"
)

func TestScriptServesWhatItWouldPlay(t *testing.T) {
	source := sourceOf(t, mapletest.Entry(packet.Classic300))
	script := scriptOf(t, source, replay.Options{Edits: []replay.Edit{replay.OmitMobs(), replay.AppendHP(9)}})
	var played *replay.Source
	require.NoError(t, script.Serve(t.Context(), stages.Then(replay.Collect(func(s *replay.Source) { played = s }))))
	assert.Empty(t, played.World().Mobs)
	assert.Equal(t, int64(9), played.World().Player.HP.Value)
	assert.Equal(t, source.World().Packets.FromClient, played.World().Packets.FromClient)
}
