package main

import (
	"os/exec"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestRunsWithNoArguments(t *testing.T) {
	cmd := exec.CommandContext(t.Context(), "go", "run", "./examples/newgame")
	cmd.Dir = "../.."
	out, err := cmd.CombinedOutput()
	require.NoError(t, err, "%s", out)
	assert.Regexp(t, `say +full +6 B  player_id=player:1 text=<2 chars>\n.* 0x0009 \? +unknown `, string(out))
}
