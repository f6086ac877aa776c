package summary_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/maplewire/maplewire/maple"
	"github.com/maplewire/maplewire/maple/summary"
)

func TestFramesAreCountedAndFindingsKeptUpToTheLimit(t *testing.T) {
	s, err := maple.NewSession(t.Context(), maple.Chain().Then(nil), maple.Config{})
	require.NoError(t, err)
	for _, class := range []maple.Coverage{maple.Full, maple.Full, maple.Partial, maple.Unknown} {
		summary.Note(&maple.Message{Session: s, Kind: maple.KindFrame, Coverage: class})
	}
	for range summary.MaxFindings + 2 {
		summary.Note(&maple.Message{Session: s, Kind: maple.KindEvent, Event: &maple.Finding{Severity: maple.Warning}})
	}
	sum := summary.Of(s)
	assert.True(t, sum.Valid)
	assert.Equal(t, summary.Coverage{Full: 2, Partial: 1, Unknown: 1}, sum.Coverage)
	assert.Len(t, sum.Warnings, summary.MaxFindings)
	assert.Equal(t, 2, sum.DroppedFindings)

	summary.Note(&maple.Message{Session: s, Kind: maple.KindEvent, Event: &maple.Finding{Severity: maple.Issue}})
	assert.False(t, summary.Of(s).Valid)
}
