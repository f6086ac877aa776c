package cli

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAStoredScriptFolderStillDecodes(t *testing.T) {
	frames := framesWithFields(t, compat("scripted.txt"), "--scripts", compat("Scripts"))
	assert.Contains(t, frames, `"SPAWN_PLAYER" full`)
	assert.Equal(t, frozen(t, "scripted.decoded", frames), frames)
}

func TestStoredGameDataStillApplies(t *testing.T) {
	assert.Contains(t, output(t, "dump", testdata("gms83-world.pcapng"), "--game-data", compat("wz")), "Mint Tea")
	data, err := readGameData(compat("game-data-rate.json"))
	require.NoError(t, err)
	assert.InDelta(t, 2.5, data.ExperienceRate, 0)
}

func TestAStoredSniffStillOpens(t *testing.T) {
	frozen(t, "exported.pkt", written(t, "x.pkt", "export", sniffWith(t, 5875, 0x777)))
	frames := plaintexts(t, compat("exported.pkt"))
	assert.Equal(t, frozen(t, "exported.pkt.frames", frames), frames)
}

func TestStoredSearchesFindTheSameFrames(t *testing.T) {
	var list strings.Builder
	for _, search := range [][2]string{
		{"--find", "2000000"}, {"--find", "-11"}, {"--find", "0x1E8480"}, {"--find", "text:xxxxx"},
		{"--find", "hex:80 84 1e 00"}, {"--where", "name=use_item"}, {"--where", "stat_changed hp<150"},
		{"--where", "request=item_use"}, {"--where", "slot>0"}, {"--opcode", "0x1D-0x1F"}, {"--until", "2.1s"},
	} {
		found := jsonValues[struct {
			Index int `json:"frame_index"`
		}](t, output(t, "dump", "--json", "--unredacted", compat("exported.msb"), search[0]+"="+search[1]))
		assert.NotEmpty(t, found, search)
		fmt.Fprintln(&list, search, found)
	}
	assert.Equal(t, frozen(t, "searches.frames", list.String()), list.String())
}
