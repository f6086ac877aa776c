package wowpacket_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/maplewire/maplewire/maple"
	"github.com/maplewire/maplewire/maple/wow/wowpacket"
)

func decodeAs[P maple.Packet](t *testing.T, protocol, b string) P {
	t.Helper()
	r := wowpacket.Table(protocol).Decode("", maple.ServerToClient, []byte(b))
	p, ok := r.Packet.(P)
	require.True(t, ok, r.Err)
	return p
}

func assertEncodes(t *testing.T, protocol string, p maple.Packet, want string) {
	t.Helper()
	b, err := wowpacket.Table(protocol).Encode(p)
	require.NoError(t, err)
	assert.Equal(t, []byte(want), b)
}

func TestTheLaterBuildsOfVanilla(t *testing.T) {
	assert.Equal(t, []string{vanilla, vanilla, "wow-6006"},
		[]string{wowpacket.ProtocolOf(6005), wowpacket.ProtocolOf(6141), wowpacket.ProtocolOf(6006)})
}

func TestAShortAttackStopGrowsToHoldAnEdit(t *testing.T) {
	p := decodeAs[*wowpacket.AttackStop](t, wrath, "\x44\x01\x01\x05")
	p.Victim = 6
	assertEncodes(t, wrath, p, "\x44\x01\x01\x05\x01\x06\x00\x00\x00\x00")
}

func TestQuestRewardsAreEditedAsFieldsOrAsBytes(t *testing.T) {
	const head, zero = "\x88\x01GGGGGGGGQQQQ\x00\x00\x00", "\x00\x00\x00\x00"
	offer := func(copper string) string { return zero + zero + zero + copper + "\x00\x00\x00" + zero + zero }
	p := decodeAs[*wowpacket.QuestDetails](t, vanilla, head+offer("\x07"))
	assert.Equal(t, offer("\x07"), string(p.Rewards))
	p.Offer.Copper++
	assertEncodes(t, vanilla, p, head+offer("\x08"))
	p.Rewards[12] = 9
	assertEncodes(t, vanilla, p, head+offer("\x09"))

	unusual := head + offer("\x07") + zero
	p = decodeAs[*wowpacket.QuestDetails](t, vanilla, unusual)
	assert.Nil(t, p.Offer)
	assertEncodes(t, vanilla, p, unusual)
}

func TestMemberAurasMustFitTheirMask(t *testing.T) {
	for _, auras := range [][]wowpacket.SlotAura{
		{{Slot: 2}, {Slot: 1}}, {{Slot: 1}, {Slot: 1}}, {{Slot: 32}}, {{Slot: 64}},
	} {
		p := &wowpacket.PartyMemberStats{}
		p.Auras = auras
		_, err := wowpacket.Table(vanilla).Encode(p)
		assert.Error(t, err, auras)
	}
}

func TestAMembersMaskFollowsTheFieldsThatAreSet(t *testing.T) {
	p := &wowpacket.PartyMemberStats{GUID: 5, Level: new(uint16(60)), PetName: new("a")}
	assertEncodes(t, vanilla, p, "\x7E\x00\x01\x05"+"\x40\x10\x00\x00"+"\x3C\x00a\x00")
	assertEncodes(t, wrath, p, "\x7E\x00\x01\x05"+"\x40\x08\x00\x00"+"\x3C\x00a\x00")

	const noAuraNoSeatAndASpareBit = "\x7E\x00\x01\x05" + "\x00\x02\x08\x80" + "\x00\x00\x00\x00\x00\x00\x00\x00"
	p = decodeAs[*wowpacket.PartyMemberStats](t, wrath, noAuraNoSeatAndASpareBit)
	assert.Nil(t, p.VehicleSeat)
	assertEncodes(t, wrath, p, noAuraNoSeatAndASpareBit)
}
