package fold_test

import (
	"encoding/json"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/maplewire/maplewire/maple/fold"
	"github.com/maplewire/maplewire/maple/packet"
)

func TestKnownValueIsWrittenAsTheValueAlone(t *testing.T) {
	point := packet.Point{X: -32768, Y: 7}
	plain, err := json.Marshal(point)
	require.NoError(t, err)
	for want, value := range map[string]json.Marshaler{
		string(plain): is(point),
		"1500.25":     is(fold.Interval(1500250 * time.Microsecond)),
		`"a"`:         is("a"),
		"null":        fold.Maybe[packet.Point]{},
	} {
		got, err := json.Marshal(value)
		require.NoError(t, err)
		assert.Equal(t, want, string(got))
	}
}
