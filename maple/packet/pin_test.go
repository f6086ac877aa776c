package packet_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/maplewire/maplewire/maple"
	"github.com/maplewire/maplewire/maple/packet"
)

// The bytes are those that Cosmic's handlers read and write.
func TestPINAndCashShopPacketsHaveKnownBytes(t *testing.T) {
	table := packet.Table(packet.GMS83)
	for want, p := range map[string]maple.Packet{
		"\x09\x00\x01\x01":             &packet.PINRequest{Mode: 1, Step: 1},
		"\x09\x00\x01\x00\x04\x001234": &packet.PINRequest{Mode: 1, PIN: "1234"},
		"\x0a\x00\x01\x04\x001234":     &packet.RegisterPIN{PIN: "1234"},
		"\x0a\x00\x00":                 &packet.RegisterPIN{Cancelled: true},
		"\x07\x00\x00":                 &packet.PINRegistered{},
		"\x1c\x00\x00":                 &packet.PICRefused{},
		"\x28\x00\x05\x00\x00\x00":     &packet.EnterCashShop{Tick: 5},
	} {
		encoded, err := table.Encode(p)
		require.NoError(t, err)
		assert.Equal(t, want, string(encoded))
		assert.EqualExportedValues(t, p, table.Decode("", p.Direction(), []byte(want)).Packet)
	}
}

func TestOddPINRequestsKeepTheirBytes(t *testing.T) {
	table := packet.Table(packet.GMS83)
	const canceled, empty, afterAnID = "\x00", "\x01\x00\x00\x00", "\x01\x00\x07\x00\x00\x00\x01\x009"
	for _, body := range []string{canceled, empty, afterAnID} {
		b := "\x09\x00" + body
		decoded := table.Decode(packet.Login, maple.ClientToServer, []byte(b))
		require.NoError(t, decoded.Err)
		encoded, err := table.Encode(decoded.Packet)
		require.NoError(t, err)
		assert.Equal(t, b, string(encoded))
	}
}

func TestCosmicRefusesACharacterWithTheOtherHandoffOpcode(t *testing.T) {
	decoded := packet.Table(packet.GMS83).Decode(packet.Login, maple.ServerToClient, []byte("\x09\x00\x11\x00"))
	assert.EqualExportedValues(t, &packet.Handoff{Result: 17}, decoded.Packet)
}
