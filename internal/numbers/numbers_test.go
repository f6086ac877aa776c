package numbers_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/maplewire/maplewire/internal/numbers"
)

func TestParse(t *testing.T) {
	parts := []numbers.Part{numbers.Int16("X"), numbers.Uint16("FH")}
	got, err := numbers.Parse("-0X10: 010", parts...)
	require.NoError(t, err)
	assert.Equal(t, []int{-16, 10}, got)

	for text, want := range map[string]string{
		"1":       "want X:FH",
		"1:-1":    `FH must be a whole number from 0 to 65535, not "-1"`,
		"1.5:0x1": `X must be a whole number from -32768 to 32767, not "1.5"`,
	} {
		_, err := numbers.Parse(text, parts...)
		assert.EqualError(t, err, want)
	}
}
