package cli

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/maplewire/maplewire/maple/layout"
	"github.com/maplewire/maplewire/maple/packet"
)

// hexWorld are the flags that read a file of pasted hex as a v83 world connection.
var hexWorld = []string{"--protocol", packet.GMS83, "--connection", packet.World}

// framesWithFields lists the name, coverage and fields of each frame in a file, with the fields' keys sorted.
func framesWithFields(t *testing.T, path string, flags ...string) string {
	t.Helper()
	dump := output(t, slices.Concat([]string{"dump", "--json", "--unredacted", path}, flags)...)
	var list strings.Builder
	for _, frame := range jsonValues[struct {
		Name, Coverage string
		Details        map[string]any
	}](t, dump) {
		details, err := json.Marshal(frame.Details)
		require.NoError(t, err)
		fmt.Fprintf(&list, "%q %s %s\n", frame.Name, frame.Coverage, details)
	}
	require.NotZero(t, list.Len())
	return list.String()
}

func TestStoredLayoutsAndNamesStillDecode(t *testing.T) {
	for name, c := range map[string]struct {
		input string
		flags []string
	}{
		"layouts/syntax.decoded": {"layouts/syntax.hex", []string{"--layouts", compat("layouts/syntax.layout")}},
		"fork.decoded":           {"fork.hex", []string{"--layouts", compat("fork.layout")}},
		"names/moved.decoded":    {"names/moved.hex", append(namesFlags(compat("names")), "--base", packet.GMS83)},
		"names/named.decoded":    {"names/moved.hex", []string{"--opcodes", compat("names/PacketDefinitions.xml")}},
	} {
		frames := framesWithFields(t, compat(c.input), slices.Concat(hexWorld, c.flags)...)
		assert.Equal(t, frozen(t, name, frames), frames, name)
	}
}

func TestAStoredForkKeepsItsRule(t *testing.T) {
	file, err := layout.Load(compat("fork.layout"))
	require.NoError(t, err)
	fork := packet.LookupVersion("mystory", packet.WithLayoutFile(file))
	require.NotNil(t, fork)
	assert.Equal(t, packet.Rules{HealthPacketPerHit: true}, fork.Rules)
}
