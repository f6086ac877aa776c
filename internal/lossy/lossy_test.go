package lossy

import (
	"io"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAStalledReaderCostsOnlyCountedDrops(t *testing.T) {
	const writes = 2 * queued
	in, out := io.Pipe()
	var dropped int64
	w := NewWriter(out, func(n int64) { dropped += n })
	for range writes {
		_, err := w.Write([]byte{1})
		require.NoError(t, err)
	}
	go func() { _ = out.CloseWithError(w.Close()) }()
	got, err := io.ReadAll(in)
	require.NoError(t, err)

	assert.InDelta(t, queued, len(got), 1)
	assert.Equal(t, writes, len(got)+int(dropped))
}
