package capture_test

import (
	"bytes"
	"fmt"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/maplewire/maplewire/internal/reference"
	"github.com/maplewire/maplewire/maple"
	"github.com/maplewire/maplewire/maple/capture"
)

func TestReadAheadKeepsTheOrderOfAllMessages(t *testing.T) {
	compare := func(t *testing.T, file []byte) {
		t.Helper()
		var lists [2][]string
		for i, options := range []capture.Options{{}, {ReadAhead: true}} {
			list := maple.HandlerFunc(func(_ maple.Writer, m maple.Message) error {
				line := fmt.Sprintf("%d %s %s %s %x", m.Session.Info.Stream, m.Kind, m.Dir, m.Time, m.Bytes)
				lists[i] = append(lists[i], line)
				return nil
			})
			_, err := options.Serve(t.Context(), bytes.NewReader(file), list)
			require.NoError(t, err)
		}
		require.NotEmpty(t, lists[0])
		assert.Equal(t, lists[0], lists[1])
	}
	t.Run("less than a batch", func(t *testing.T) {
		file, err := os.ReadFile("../../testdata/gms83-session.pcapng")
		require.NoError(t, err)
		compare(t, file)
	})
	t.Run("several sessions", func(t *testing.T) { compare(t, reference.Read(t, cosmic)) })
}
