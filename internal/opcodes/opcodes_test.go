package opcodes_test

import (
	"flag"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/maplewire/maplewire/internal/opcodes"
	"github.com/maplewire/maplewire/maple/packet"
)

var update = flag.Bool("update", false, "write docs/opcodes.md again")

func TestPageIsCurrent(t *testing.T) {
	const path = "../../docs/opcodes.md"
	want := opcodes.Page(packet.Table(packet.Classic300), packet.Table(packet.GMS83))
	if *update {
		require.NoError(t, os.WriteFile(path, []byte(want), 0o644))
	}
	got, err := os.ReadFile(path)
	require.NoError(t, err)
	require.Equal(t, want, strings.ReplaceAll(string(got), "\r\n", "\n"), "run go generate ./internal/opcodes")
}
