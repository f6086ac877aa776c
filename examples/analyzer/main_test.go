package main

import (
	"os/exec"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestRunsWithNoArguments(t *testing.T) {
	cmd := exec.CommandContext(t.Context(), "go", "run", "./examples/analyzer")
	cmd.Dir = "../.."
	out, err := cmd.CombinedOutput()
	require.NoError(t, err, "%s", out)
	assert.Equal(t, "frame 12: HP 70 -> 120\nframe 36: mob:1 leaves\nends at level 12 on map 101000000\n", string(out))
}
