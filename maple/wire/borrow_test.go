package wire_test

import (
	"bytes"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/maplewire/maplewire/maple"
	"github.com/maplewire/maplewire/maple/wire"
)

// A tree is a count and as many trees.
type tree struct{ children []tree }

func (v *tree) layout(c *wire.Codec) {
	n := uint8(len(v.children))
	wire.Int(c, wire.U8, "n", &n)
	wire.List(c, "children", int(n), &v.children, (*tree).layout)
}

func TestBorrowedFieldsAreThoseOfFields(t *testing.T) {
	table := holderTable((*tree).layout)
	opcode, err := table.Encode(&holder[tree]{})
	require.NoError(t, err)
	opcode = opcode[:len(opcode)-1]
	bodies := [][]byte{
		append([]byte{200}, bytes.Repeat([]byte{2, 0, 1, 0}, 200)...), // wider than the reused memory
		append(bytes.Repeat([]byte{1}, 20), 0),                        // and deeper
		{2, 1, 0, 2, 0, 0}, {0}, {3, 0}, {0, 9},
	}
	frames := 0
	compare := maple.HandlerFunc(func(_ maple.Writer, m maple.Message) error {
		wire.BorrowFields(m, func(outer []wire.Field) {
			wire.BorrowFields(m, func(inner []wire.Field) {
				assert.Equal(t, wire.Fields(m), inner)
				clear(inner)
			})
			assert.Equal(t, wire.Fields(m), outer)
			frames += min(len(outer), 1)
		})
		return nil
	})
	h := wire.Decoder("Decode", "", func(*maple.Session) *wire.Table { return table }).Then(compare)
	s, err := maple.NewSession(t.Context(), h, maple.Config{Layer: maple.Decrypted})
	require.NoError(t, err)
	for _, body := range bodies {
		b := append(bytes.Clone(opcode), body...)
		require.NoError(t, s.FeedMessage(maple.Plaintext(maple.ClientToServer, b)))
	}
	assert.Equal(t, len(bodies), frames)
}

func TestBorrowedFieldsAreThoseOfTheGivenFrame(t *testing.T) {
	table := holderTable((*tree).layout)
	frameOf := func(children int) []byte {
		b, err := table.Encode(&holder[tree]{Value: tree{children: make([]tree, children)}})
		require.NoError(t, err)
		return b
	}
	var counts []uint64
	count := func(m maple.Message) {
		wire.BorrowFields(m, func(fields []wire.Field) {
			for _, f := range wire.Leaves(fields) {
				counts = append(counts, f.Number)
				break
			}
		})
	}
	var previous maple.Message
	borrow := maple.HandlerFunc(func(_ maple.Writer, m maple.Message) error {
		if m.Kind != maple.KindFrame {
			return nil
		}
		count(previous)
		edited := m
		edited.Bytes = frameOf(9)
		count(edited)
		count(m)
		previous = m
		return nil
	})
	h := wire.Decoder("Decode", "", func(*maple.Session) *wire.Table { return table }).Then(borrow)
	s, err := maple.NewSession(t.Context(), h, maple.Config{Layer: maple.Decrypted})
	require.NoError(t, err)
	for children := range 4 {
		require.NoError(t, s.FeedMessage(maple.Plaintext(maple.ClientToServer, frameOf(children))))
	}
	assert.Equal(t, []uint64{9, 0, 0, 9, 1, 1, 9, 2, 2, 9, 3}, counts)
}

func TestRewriteLetsTheChangeKeepItsFields(t *testing.T) {
	table := holderTable((*tree).layout)
	b, err := table.Encode(&holder[tree]{Value: tree{children: make([]tree, 1)}})
	require.NoError(t, err)
	var kept []*wire.Field
	table.Rewrite("", maple.ClientToServer, b, func(f *wire.Field) { kept = append(kept, f) })
	require.Len(t, kept, 2)
	assert.Equal(t, []uint64{1, 0}, []uint64{kept[0].Number, kept[1].Number})
}
