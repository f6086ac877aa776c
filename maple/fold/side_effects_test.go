package fold_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/maplewire/maplewire/maple/fold"
	"github.com/maplewire/maplewire/maple/packet"
)

var (
	petPicksUp = writtenAs(client, 0xAA)("0100000000000000 01 00000000 0000 0000 07000000")
	petDrinks  = writtenAs(client, 0xAB)("0100000000000000 00 00000000 0100 80841e00")
)

func TestPetThatChangesItemsCausesNoWarning(t *testing.T) {
	drink, bought := &packet.UseItem{Slot: 1, ItemID: redPotion}, shopResult("00")
	for name, tc := range map[string]struct {
		pet     raw
		rest    script
		warning string
	}{
		"pickup, then a purchase": {
			petPicksUp, script{potionShop, buyTwo, potionStack(4), potionStack(6), purse(900), bought}, "shop_mismatch",
		},
		"pickup, then a potion":  {petPicksUp, script{drink, potionStack(4), potionStack(3)}, "item_use_mismatch"},
		"potions, then a potion": {petDrinks, script{drink, potionStack(1), potionStack(0)}, "item_use_mismatch"},
	} {
		assert.Empty(t, codes(shopper(t).play(tc.pet).play(tc.rest...).Session), name)
		assert.Contains(t, codes(shopper(t).play(tc.rest...).Session), tc.warning, "%s, without the pet", name)
	}
}

func TestBagGrowsInTheCashShop(t *testing.T) {
	r := shopper(t).play(cashShopEntry(t), cashResult("60 02 1c00"))
	slots, _ := r.world().Inventory.Capacity(packet.InventoryUse)
	assert.Equal(t, 28, slots)
}

func TestBattleshipHPIsNoCooldown(t *testing.T) {
	cooldown := writtenAs(server, 0xEA)
	r := shopper(t).play(cooldown("6fae4f00 1027"), cooldown("8eaa4f00 5a00"))
	assert.Equal(t, []*fold.CooldownChanged{{SkillID: 5221006, Seconds: 90}}, eventsOf[*fold.CooldownChanged](r))
	assert.Len(t, r.world().Cooldowns.Skills, 1)
}

func TestMarketTakesTheCharacterOffItsMap(t *testing.T) {
	snapshot, err := packet.Table(packet.GMS83).Encode(initial())
	require.NoError(t, err)
	const header, clock, feesAndTime = 22, 8, 5*4 + 8
	body := slices.Concat(snapshot[header:len(snapshot)-clock], []byte{1, 0, 'a'}, make([]byte, feesAndTime))
	r := shopper(t).play(&packet.NPCSpawn{NPC: 9}, bytesOf(server, 0x7E, body...))
	assert.Equal(t, fold.InMarket, r.world().Phase)
	assert.False(t, r.world().MapID.Known)
	assert.Empty(t, r.world().NPCs)
	assert.Equal(t, []*fold.WindowChanged{{Place: "market", Open: true}}, eventsOf[*fold.WindowChanged](r))
}
