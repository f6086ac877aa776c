package main

import (
	"os/exec"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestRunsWithNoArguments(t *testing.T) {
	cmd := exec.CommandContext(t.Context(), "go", "run", "./examples/replay")
	cmd.Dir = "../.."
	out, err := cmd.CombinedOutput()
	require.NoError(t, err, "%s", out)
	assert.Regexp(t, `(?s)stat_changed .* hp=120\n.*stat_changed [^\n]* hp=1\n$`, string(out))
}
