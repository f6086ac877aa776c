package fold_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/maplewire/maplewire/internal/testbytes"
	"github.com/maplewire/maplewire/maple/fold"
	"github.com/maplewire/maplewire/maple/packet"
)

const (
	hyperBodySkill = 1301007
	heroInHex      = "e1930400"

	// Kinds of buff, by their bits.
	speedBuff     packet.BuffKind = 7
	darkSightBuff packet.BuffKind = 10
	hyperBodyHP   packet.BuffKind = 13
	mapleWarrior  packet.BuffKind = 35
)

// serverHex is a v83 packet from the server, written in hex with its opcode.
func serverHex(t *testing.T, text string) raw {
	t.Helper()
	b := testbytes.Hex(t, text)
	return raw{server, b}
}

func giveBuff(kind packet.BuffKind, value int, source int32) *packet.BuffsGiven {
	buff := packet.OwnBuff{Buff: packet.Buff{Kind: kind, Value: value}, Source: source, DurationMS: 1000}
	return &packet.BuffsGiven{Buffs: []packet.OwnBuff{buff}}
}

func questNews(id uint16, state packet.QuestState, progress string) *packet.Notice {
	return &packet.Notice{Kind: packet.NoticeQuest, Quest: packet.Quest{ID: id, State: state, Progress: progress}}
}

// wearHat puts on a hat that adds 3 STR and 78 HP, which makes 300 with the hero's own.
func wearHat() script {
	hat := &packet.Item{ID: 1002001, Equipment: packet.Equipment{Bonuses: [15]int16{0: 3, 4: 78}}}
	return script{
		change(packet.ItemChange{Op: packet.ItemAdd, Inventory: packet.InventoryEquip, Slot: 5, Item: hat}),
		change(packet.ItemChange{Op: packet.ItemMove, Inventory: packet.InventoryEquip, Slot: 5, To: -1}),
	}
}

func TestOwnBuffsLastUntilRemoved(t *testing.T) {
	r := inWorld(t, packet.GMS83).play(giveBuff(speedBuff, 8, -2002001), giveBuff(hyperBodyHP, 20, hyperBodySkill),
		giveBuff(hyperBodyHP, 60, hyperBodySkill), transition(2))
	kept := r.world().Snapshot()
	speed := fold.Buff{Kind: "speed", Value: 8, ItemID: 2002001, DurationMS: 1000, Frame: 2}
	hyperBody := fold.Buff{Kind: "hyper_body_hp", Value: 60, SkillID: hyperBodySkill, DurationMS: 1000, Frame: 4}

	r.play(&packet.BuffsRemoved{Kinds: []packet.BuffKind{hyperBodyHP}})
	assert.Equal(t, []fold.Buff{speed}, r.world().Buffs.Own)
	assert.Equal(t, []fold.Buff{hyperBody, speed}, kept.Buffs.Own)
	removal := eventsOf[*fold.BuffsChanged](r)[3]
	assert.Equal(t, &fold.BuffsChanged{Removed: true, Buffs: []fold.Buff{hyperBody}}, removal)
	assert.Empty(t, codes(r.Session))
}

func TestOtherPlayersBuffsBelongToTheField(t *testing.T) {
	hidden := &packet.PlayerEnter{Player: 7, Buffs: packet.ForeignBuffs{Buffs: []packet.Buff{{Kind: darkSightBuff}}}}
	const cosmicSlow = "07000000 00000000 00080000 0000000000000000"
	r := inWorld(t, packet.GMS83).play(hidden, serverHex(t, "c700"+cosmicSlow+"7e000700 0000 8403"))
	assert.JSONEq(t, `{"own": [], "players": {"player:2": [{"kind": "dark_sight", "value": 0, "frame_index": 2},
		{"kind": "slow", "value": 0, "mob_skill": 126, "frame_index": 3}]}}`, shown(t, r.Session, r.world().Buffs))

	assert.Equal(t, []fold.Buff{{Kind: "dark_sight", Frame: 2}},
		r.play(serverHex(t, "c800"+cosmicSlow)).world().Buffs.Players[7])
	assert.Empty(t, r.play(&packet.PlayerLeave{Player: 7}).world().Buffs.Players)
	assert.Empty(t, r.play(hidden, transition(2)).world().Buffs.Players)
}

func TestTotalStatsFollowEquipmentAndBuffs(t *testing.T) {
	r := inWorld(t, packet.GMS83).play(wearHat()...).play(stat(packet.StatStrength, 100),
		giveBuff(hyperBodyHP, 60, hyperBodySkill), giveBuff(mapleWarrior, 10, 1121000), giveBuff(speedBuff, 8, -1))
	assert.Equal(t, &fold.TotalStats{Strength: 113, Luck: 16, MaxHP: 480, MaxMP: 342, Speed: 8}, r.world().TotalStats)

	r.play(change(packet.ItemChange{Op: packet.ItemMove, Inventory: packet.InventoryEquip, Slot: -1, To: 9}))
	assert.Equal(t, is[int64](355), r.world().MaxHP())
	assert.Equal(t, is[int64](30000), r.play(stat(packet.StatMaxHP, 29000)).world().MaxHP())
}

func TestAPotionStopsAtTheRealMaximum(t *testing.T) {
	drink := func(to int64) *rig {
		return inWorld(t, packet.GMS83).play(wearHat()...).play(hp(280), use(1, redPotion), left(1, 2), hp(to))
	}
	capped := drink(300)
	assert.Empty(t, codes(capped.Session))
	assert.Contains(t, shown(t, capped.Session, capped.record("item_use")), `"effect_matches":1`)
	assert.Equal(t, found("item_use_mismatch"), codes(drink(290).Session))
}

func TestQuestsMoveBetweenTheLists(t *testing.T) {
	done := questNews(1, packet.QuestCompleted, "")
	done.Quest.CompletedAt = 5
	r := inWorld(t, packet.GMS83).play(
		questNews(1, packet.QuestStarted, "000"), questNews(1, packet.QuestStarted, "001"),
		done, questNews(2, packet.QuestStarted, "Juniper"), questNews(3, packet.QuestStarted, ""),
		questNews(3, packet.QuestNotStarted, ""))
	assert.Equal(t, &fold.Quests{
		Complete:  true,
		Started:   map[uint16]fold.QuestProgress{2: {Text: "Juniper"}},
		Completed: map[uint16]fold.QuestEnd{1: {At: 5}},
	}, r.world().Quests)
	assert.NotContains(t, shown(t, r.Session, r.world()), "Juniper")

	var changes []string
	for _, e := range eventsOf[*fold.QuestChanged](r) {
		changes = append(changes, e.Change)
	}
	assert.Equal(t, []string{"started", "progressed", "completed", "started", "started", "forfeited"}, changes)
}

func TestCooldownsStartInTheSnapshotAndEndAtZero(t *testing.T) {
	snapshot, err := packet.Table(packet.GMS83).Encode(initial())
	require.NoError(t, err)
	const skillSize = 16 // the cooldowns follow the one skill
	count := strings.Index(string(snapshot), "\x6d\x88\x1e\x00") + skillSize
	snapshot = slices.Replace(snapshot, count, count+2, serverHex(t, "0100 6d881e00 2d00").bytes...)

	r := newRig(t, packet.GMS83, packet.World).play(entry(), raw{server, snapshot}, serverHex(t, "ea00 ec030000 3c00"))
	assert.JSONEq(t, `{"complete": true, "skills": {"2001005": {"seconds": 45, "frame_index": 1},
		"1004": {"seconds": 60, "frame_index": 2}}}`, shown(t, r.Session, r.world().Cooldowns))
	assert.NotContains(t, r.play(serverHex(t, "ea00 ec030000 0000")).world().Cooldowns.Skills, uint32(1004))
}

func TestPetsFollowTheirItems(t *testing.T) {
	const item = "1d00 01 01 00 05 0300 03 404b4c00 01 0900000000000000 008005bb46e61702" +
		"4b697474790000000000000000 04 0900 5a 008005bb46e61702 0000 0000 00000000 0000"
	const out = " 00 01 00 404b4c00 0500 4b69747479 0900000000000000 01000200 00 00000000"
	r := inWorld(t, packet.GMS83).play(serverHex(t, item), serverHex(t, "a800"+heroInHex+out), transition(2),
		serverHex(t, "a800"+heroInHex+out), serverHex(t, "a800 07000000 00 00 00"),
		change(packet.ItemChange{Op: packet.ItemMove, Inventory: packet.InventoryCash, Slot: 3, To: 1}))
	assert.JSONEq(t, `{"out": ["pet:1"], "owned": [{"pet": "pet:1", "slot": 1, "item_id": 5000000, "name": "present",
		"level": 4, "closeness": 9, "fullness": 90, "summoned": true}]}`, shown(t, r.Session, r.world().Pets))

	r.play(serverHex(t, "a800"+heroInHex+"00 00 01"))
	assert.False(t, r.world().Pets.Owned[0].Summoned)
	assert.Equal(t, &fold.PetChanged{Dismissed: true, Pet: 9, ItemID: 5000000}, eventsOf[*fold.PetChanged](r)[3])
}

func TestSummonsComeMoveAndGo(t *testing.T) {
	const body = " 2f281400 0a 05 01000200 00 0000 01 01 00"
	r := inWorld(t, packet.GMS83).play(serverHex(t, "af00"+heroInHex+"09000000"+body),
		serverHex(t, "af00 07000000 0a000000"+body), serverHex(t, "b100"+heroInHex+"09000000 1e002800 00"),
		&packet.PlayerLeave{Player: 7})
	assert.JSONEq(t, `{"owner": "player:1", "own": true, "skill_id": 1321007, "skill_level": 5, "x": 30, "y": 40}`,
		shown(t, r.Session, r.world().Summons[9]))
	assert.Contains(t, object(t, shown(t, r.Session, r.world()))["summons"], "summon:1")
	assert.Len(t, r.world().Summons, 1)
	assert.Empty(t, r.play(serverHex(t, "b000"+heroInHex+"09000000 04")).world().Summons)
}

func TestAMobKeepsItsOtherStatuses(t *testing.T) {
	const mob, doom, stun = "65000000 000000000000000000000000", "00000100", "80000000"
	const value = "0100 5d432300 ffff 01 00000000"
	r := inWorld(t, packet.GMS83).play(&packet.MobEnter{Mob: 101, Body: packet.MobBody{Template: slime}},
		serverHex(t, "f200"+mob+doom+value), serverHex(t, "f200"+mob+stun+value))
	assert.Equal(t, []int{103, 112}, r.world().Mobs[101].StatusBits)
	assert.Equal(t, []int{112}, r.play(serverHex(t, "f300"+mob+stun+"00000000")).world().Mobs[101].StatusBits)
}

func TestV83ChairsAndSeats(t *testing.T) {
	r := inWorld(t, packet.GMS83).play(&packet.ChairSit{ItemID: chair})
	assert.Equal(t, fold.Chair{Seated: true, ItemID: chair, Held: is(true)}, r.world().Chair)
	assert.Zero(t, r.play(serverHex(t, "cd00 00")).world().Chair)
	assert.Equal(t, fold.Chair{Seated: true}, r.play(serverHex(t, "cd00 01 0300")).world().Chair)
	assert.Zero(t, r.play(&packet.ChairStand{}).world().Chair)
}

func TestWhatTheTrafficHasNotShownIsNull(t *testing.T) {
	for name, r := range map[string]*rig{
		"protocol 300": inWorld(t, packet.Classic300),
		"after a gap":  inWorld(t, packet.GMS83).play(giveBuff(speedBuff, 8, 1), gap(server), hp(5)),
	} {
		state := object(t, shown(t, r.Session, r.world()))
		for _, key := range []string{"buffs", "cooldowns", "quests", "pets", "total_stats"} {
			assert.Contains(t, state, key, name)
			assert.Nil(t, state[key], "%s: %s", name, key)
		}
	}
	late := newRig(t, packet.GMS83, packet.World).play(questNews(1, packet.QuestStarted, ""))
	assert.False(t, late.world().Quests.Complete)
}
