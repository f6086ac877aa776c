package maple_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/maplewire/maplewire/maple"
)

func TestCheckReportsWrongAssembly(t *testing.T) {
	assert.ErrorContains(t, maple.Check(&maple.Mux{}), "maple.Mux needs decoded messages")
}

func TestCheckShowsOnlyATrialOpeningAndClosing(t *testing.T) {
	var kinds []maple.Kind
	err := maple.Check(maple.HandlerFunc(func(w maple.Writer, m maple.Message) error {
		assert.True(t, m.Session.Trial())
		kinds = append(kinds, m.Kind)
		if m.Kind != maple.KindOpen {
			return nil
		}
		return w.SendMessage(maple.Message{Kind: maple.KindData, Bytes: []byte("hello")})
	}))
	assert.NoError(t, err)
	assert.Equal(t, []maple.Kind{maple.KindOpen, maple.KindClose}, kinds)
}
