package maple_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/maplewire/maplewire/maple"
	"github.com/maplewire/maplewire/maple/category"
)

func TestRequestGetsOneAnswerAndIsNotForwarded(t *testing.T) {
	evenOnly := maple.Answer(func(w maple.Writer, _ maple.Message, p *ask) error {
		if p.N%2 == 1 {
			return maple.ErrPass
		}
		return w.Send(&tell{N: 50})
	})
	s := open(t, maple.Chain(toyStages, evenOnly, evenOnly).Then(forward))
	require.NoError(t, s.Feed(client, []byte{1, 2, 1, 3 + 1}))
	require.NoError(t, s.Do(func(w maple.Writer) error { return w.Send(&ask{N: 4}) }))

	assert.Equal(t, []byte{2, 50}, s.wrote[server], "an ask that was sent here is not answered")
	assert.Equal(t, []byte{1, 3, 1, 4 + 1}, s.wrote[client])
}

func TestAnswerIsSilentWhileAScriptPlays(t *testing.T) {
	s := open(t, maple.Chain(toyStages, echo).Then(nil))
	require.NoError(t, s.Do(func(maple.Writer) error {
		s.AfterScript(func(w maple.Writer) error { return w.Send(&tell{N: 90}) })
		s.SetScripted(true)
		return nil
	}))
	require.NoError(t, s.Feed(client, []byte{1, 1}))
	assert.Empty(t, s.wrote[server])

	require.NoError(t, s.Do(func(maple.Writer) error { s.SetScripted(false); return nil }))
	require.NoError(t, s.Feed(client, []byte{1, 2 + 1}))
	assert.Equal(t, []byte{2, 90, 2, 2 + 1}, s.wrote[server])
}

func TestEditChangesOnlyWhatIsBelowIt(t *testing.T) {
	var above, below journal
	double := maple.Edit(func(_ maple.Message, p *ask) error { p.N *= 2; return nil })
	s := open(t, maple.Chain(toyStages, maple.Tap(&above), double, maple.Tap(&below)).Then(forward))
	require.NoError(t, s.Feed(client, []byte{1, 21}))

	assert.Equal(t, &ask{N: 21}, above[1].Packet)
	assert.Equal(t, []byte{1, 21}, above[1].Bytes)
	assert.Equal(t, &ask{N: 42}, below[1].Packet)
	assert.Equal(t, []byte{1, 42}, s.wrote[client])
}

func TestTapCannotSend(t *testing.T) {
	side := maple.On(func(w maple.Writer, _ maple.Message, _ *ask) error { return w.Send(&tell{}) })
	s := open(t, maple.Chain(toyStages, maple.Tap(side.Then(nil))).Then(nil))
	assert.ErrorContains(t, s.Feed(client, []byte{1, 0}), "in a Tap cannot send")
	assert.Empty(t, s.wrote[server])
}

func TestOnObservesEventsByInterface(t *testing.T) {
	var kinds []string
	s := open(t, maple.Chain(toyStages, announce, maple.On(func(_ maple.Writer, _ maple.Message, e maple.Event) error {
		kinds = append(kinds, e.EventKind())
		return nil
	})).Then(nil))
	require.NoError(t, s.Feed(client, []byte{1, 0}))
	assert.Equal(t, []string{"noted"}, kinds)
}

func TestMuxRoutesByOpcodeThenCategory(t *testing.T) {
	var asks, social, rest journal
	mux := &maple.Mux{Default: &rest}
	mux.HandleOpcodes(&asks, client, 1)
	mux.HandleCategories(&social, category.Social)
	s := open(t, maple.Chain(toyStages, announce, echo).Then(mux))
	require.NoError(t, s.Feed(client, []byte{1, 0}))
	require.NoError(t, s.Close(nil))

	assert.Equal(t, []string{"open", "ask", "close"}, asks.names())
	assert.Equal(t, []string{"open", "noted", "close"}, social.names())
	assert.Equal(t, []string{"open", "+tell", "close"}, rest.names())
}

func TestMuxOpensAHandlerWithSeveralRoutesOnce(t *testing.T) {
	var both journal
	mux := new(maple.Mux)
	mux.HandleOpcodes(&both, client, 1)
	mux.HandleOpcodes(&both, server, 2)
	s := open(t, maple.Chain(toyStages, echo).Then(mux))
	require.NoError(t, s.Feed(client, []byte{1, 0}))
	require.NoError(t, s.Close(nil))
	assert.Equal(t, []string{"open", "ask", "+tell", "close"}, both.names())
}

func ignore[T any](maple.Writer, maple.Message, T) error { return nil }

func TestOnRefusesATypeThatNoMessageHolds(t *testing.T) {
	for _, c := range []struct {
		helper maple.Middleware
		advice string
	}{
		{maple.On(ignore[ask]), "write *maple_test.ask"},
		{maple.On(ignore[noted]), "write *maple_test.noted"},
		{maple.On(ignore[*maple.Info]), "neither a packet nor an event"},
	} {
		assert.ErrorContains(t, maple.Check(maple.Chain(toyStages, c.helper).Then(nil)), c.advice)
	}
}
