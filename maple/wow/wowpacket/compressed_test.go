package wowpacket_test

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/maplewire/maplewire/maple"
	"github.com/maplewire/maplewire/maple/wire"
	"github.com/maplewire/maplewire/maple/wow/wowpacket"
)

func TestTinyUpdateWithManyBlocksListsFewFields(t *testing.T) {
	const blocks = 50_000 // of six fields each
	table := wowpacket.Table(wowpacket.Vanilla)
	b, err := table.Encode(&wowpacket.UpdateObject{Compressed: true, Blocks: make([]wowpacket.Block, blocks)})
	require.NoError(t, err)
	require.Less(t, len(b), 2000)

	update, ok := table.Decode("", maple.ServerToClient, b).Packet.(*wowpacket.UpdateObject)
	require.True(t, ok)
	assert.Len(t, update.Blocks, blocks)

	data := table.Fields("", maple.ServerToClient, b)[0].Fields
	list, rest := data[len(data)-2], data[len(data)-1]
	assert.LessOrEqual(t, len(list.Fields), wire.MaxFields/6+1)
	assert.Equal(t, "unlisted", rest.Name)
	assert.Equal(t, 5+3*blocks, rest.Offset+rest.Length)
}

func TestAnUpdateWithTooManyBlocksIsRefused(t *testing.T) {
	const limit = 65_536
	table := wowpacket.Table(wowpacket.Wrath)
	decode := func(blocks int) wire.Result {
		b := binary.LittleEndian.AppendUint32([]byte{0xA9, 0}, uint32(blocks))
		return table.Decode("", maple.ServerToClient, append(b, make([]byte, 3*blocks)...))
	}
	assert.Equal(t, maple.Full, decode(limit).Coverage)
	r := decode(limit + 1)
	assert.Equal(t, maple.Invalid, r.Coverage)
	assert.ErrorContains(t, r.Err, "limit of 65536 parts")
}

func TestABatchWithTooManyMovesIsRefused(t *testing.T) {
	const limit = 65_536
	decode := func(moves int) wire.Result {
		b := bytes.NewBuffer(binary.LittleEndian.AppendUint32([]byte{0xFB, 2}, uint32(3*moves)))
		deflater := zlib.NewWriter(b)
		_, err := deflater.Write(bytes.Repeat([]byte{2, 0, 0}, moves))
		require.NoError(t, errors.Join(err, deflater.Close()))
		return wowpacket.Table(wowpacket.Vanilla).Decode("", maple.ServerToClient, b.Bytes())
	}
	assert.Equal(t, maple.Full, decode(limit).Coverage)
	r := decode(limit + 1)
	assert.Equal(t, maple.Invalid, r.Coverage)
	assert.ErrorContains(t, r.Err, "limit of 65536 parts")
}
