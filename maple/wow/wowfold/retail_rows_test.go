package wowfold_test

import (
	"math"

	"github.com/maplewire/maplewire/maple"
	"github.com/maplewire/maplewire/maple/category"
	"github.com/maplewire/maplewire/maple/wow/wowfold"
	"github.com/maplewire/maplewire/maple/wow/wowpacket"
)

// A retailRow is a server packet, as retailBytes reads it, and the events that it causes in a new session.
type retailRow struct {
	name, words string
	want        []maple.Event
}

func causes(name, words string, want ...maple.Event) retailRow { return retailRow{name, words, want} }

var retailRows = map[maple.Category][]retailRow{
	category.Group:    retailGroupRows,
	category.Combat:   retailCombatRows,
	category.Cooldown: retailCooldownRows,
	category.Loot:     retailLootRows,
	category.Quest:    retailQuestRows,
	category.Aura:     retailAuraRows,
	category.Resource: {
		causes("SMSG_HEALTH_UPDATE", "4:0x36016F boss 8:5000000000",
			&wowfold.HealthChanged{Unit: retailBoss, Health: math.MaxUint32, FullHealth: 5000000000}),
		causes("SMSG_POWER_UPDATE", "4:0x360170 hero 4:1 1:17 4:60",
			&wowfold.PowerChanged{Unit: retailHero, PowerType: 17, Power: 60}),
	},
	category.Social: {
		causes("SMSG_CHAT", `4:0x3B0001 1:0x31 4:7 friend none none hero 4:1 4:1 4:0 2:0 ~0 4:0
			%00000000011_00000000000_00000_0000000_000000000101_0_0_0_0 $Bob $héj!`,
			&wowfold.ChatReceived{ChatLine: wowfold.ChatLine{
				Type: 0x31, Kind: "party", Language: 7, Sender: retailFriend, Target: retailHero,
				SenderName: "Bob", Text: "héj!",
			}}),
	},
}

const retailPartyUpdate = `4:0x36008C 2:2 1:0 1:1 4:0 party 4:6 friend 1:3 4:0 4:2 %1111
	%000011_000001_1_0_0 leaver hero 1:0 1:0 1:8 1:8 1:3 $Ann
	%000011_000011_1_0_0 leaver friend 1:1 1:2 1:4 1:5 1:3 $Bob $v1 00
	1:2 friend 1:3  4:2 4:15 4:3  4:2290 4:5 8:77 8:1700000000 hero none X=8:0 %110
	4:1 1:2 4:0 1:0 ~1.5 1:3 1:0 1:0 %01`

var retailGroupRows = []retailRow{
	causes("SMSG_READY_CHECK_STARTED", "4:0x36008E 1:0 party friend 8:35000",
		&wowfold.ReadyCheckStarted{Initiator: retailFriend, DurationMS: 35000}),
	causes("SMSG_READY_CHECK_RESPONSE", "4:0x36008F party hero 80",
		&wowfold.ReadyCheckAnswered{Player: retailHero, Ready: true}),
	causes("SMSG_READY_CHECK_COMPLETED", "4:0x360090 1:0 party", &wowfold.ReadyCheckFinished{}),
	causes("SMSG_SEND_RAID_TARGET_UPDATE_SINGLE", "4:0x3600CC 1:0 1:7 boss friend",
		&wowfold.RaidTargetChanged{Icon: wowpacket.Skull, Target: retailBoss, Setter: retailFriend}),
	causes("SMSG_SEND_RAID_TARGET_UPDATE_ALL", "4:0x3600CB 1:0 4:2 none 1:0 boss 1:7",
		&wowfold.RaidTargetsListed{Targets: [8]wowpacket.GUID{7: retailBoss}},
		&wowfold.RaidTargetChanged{Icon: wowpacket.Skull, Target: retailBoss}),
	causes("SMSG_RAID_MARKERS_CHANGED", "4:0x360038 1:0 4:0x24 %0010 none 4:409 ~1 ~2 ~3 none 4:409 ~4 ~5 ~6",
		&wowfold.WorldMarkersChanged{Markers: []wowfold.WorldMarker{
			{Marker: 2, Map: 409, Position: wowpacket.Vec3{X: 1, Y: 2, Z: 3}},
			{Marker: 5, Map: 409, Position: wowpacket.Vec3{X: 4, Y: 5, Z: 6}},
		}}),
	causes("SMSG_GROUP_NEW_LEADER", "4:0x3600CA 00 01 80 41 62 63", &wowfold.LeaderChanged{Name: "Abc"}),
	causes("SMSG_PARTY_UPDATE", retailPartyUpdate,
		&wowfold.GroupChanged{Group: &wowfold.Group{Raid: true, Leader: retailFriend, Members: []wowpacket.Member{
			{Name: "Bob", GUID: retailFriend, Status: 1, Subgroup: 1, Flags: 2, Roles: 4},
		}}}),
	causes("SMSG_PARTY_MEMBER_FULL_STATE", `4:0x3601F5 %0 01 00 R=2:3 X=4:3 1:2 2:0 4:700 4:900 2:40 2:100 2:80
		2:253 2:1519 2:0 4:0 2:-8800 2:640 2:94 4:0 4:1 phases timeline 4:1459 2:2 4:1 4:1 ~5
		%1 ~2500 ~2400 4:1 4:503 ~310 4:12 4:1800000 1:0 %1
		wolf 4:903 4:50 4:60 4:0 %00000011 $Rex friend`,
		&wowfold.MemberStatsChanged{Member: retailFriend, Full: true, Stats: wowfold.MemberStats{
			Status: 3, Level: 80, Zone: 1519, X: -8800, Y: 640,
			Vitals: wowfold.Vitals{
				Health: 700, MaxHealth: 900, PowerType: 2, Power: 40, MaxPower: 100, Auras: map[uint8]uint32{0: 1459},
			},
			Pet: retailWolf, PetName: "Rex", PetVitals: wowfold.Vitals{Health: 50, MaxHealth: 60},
		}}),
	causes("SMSG_PARTY_MEMBER_PARTIAL_STATE", `4:0x3601F4 %000_0100101000000100111 %110110 %00000011 $Rex
		wolf 4:60 4:50 friend 2:5 4:650 2:35 2:-1 2:2 2:3 phases timeline`,
		&wowfold.MemberStatsChanged{Member: retailFriend, Stats: wowfold.MemberStats{
			Status: 5, X: -1, Y: 2, Vitals: wowfold.Vitals{Health: 650, Power: 35},
			Pet: retailWolf, PetName: "Rex", PetVitals: wowfold.Vitals{Health: 50, MaxHealth: 60},
		}}),
	causes("SMSG_PARTY_MEMBER_PARTIAL_STATE", "4:0x3601F4 %000_0100100000000000000 friend R=2:5 X=4:5 4:650",
		&wowfold.MemberStatsChanged{
			Member: retailFriend, Stats: wowfold.MemberStats{Status: 5, Vitals: wowfold.Vitals{Health: 650}},
		}),
	causes("SMSG_GROUP_DECLINE", "4:0x360227 %000000011 $Bob", &wowfold.InviteDeclined{Name: "Bob"}),
}

var retailCombatRows = []retailRow{
	causes("SMSG_SPELL_START", `4:0x4D002B hero hero castID none 4:133 visual 4:2 4:0 4:0 4:2250 castMiddle
		0000 0000 0000 0000 %000000000_0_0000000000000000
		R=%0000000000000000000000000010_0000_0000000 X=4:2 boss none X=%0000_0000000`,
		&wowfold.CastStarted{Caster: retailHero, Target: retailBoss, Spell: 133, CastTimeMS: 2250}),
	causes("SMSG_SPELL_GO", `4:0x4D002A sword hero castID none 4:133 visual 4:256 4:0 4:0 4:99000 castMiddle
		0001 0002 0001 0002 %000000001_1_0000000000000001
		R=%0000000000000000000001100010_1111_0000010 X=4:0x62 boss none X=%1111_0000010
		none ~1 ~2 ~3 none ~4 ~5 ~6 ~0.5 4:409 $hi
		boss wolf friend 1:0 1:11 1:2 1:3 1:0 4:475 1:63 1:31 4:2 FF 7F none ~7 ~8 ~9 %1 stats`,
		&wowfold.CastCompleted{
			Caster: retailHero, Target: retailBoss, Spell: 133, Hits: []wowpacket.GUID{retailBoss},
			Misses: []wowpacket.Miss{{GUID: retailWolf, Reason: 11, ReflectResult: 2}, {GUID: retailFriend, Reason: 3}},
		}),
	causes("SMSG_SPELL_FAILURE", "4:0x4D0044 hero castID 4:133 visual 2:300",
		&wowfold.CastFailed{Caster: retailHero, Spell: 133, Reason: 255, FullReason: 300}),
	causes("SMSG_SPELL_NON_MELEE_DAMAGE_LOG", `4:0x4D0020 boss hero castID 4:133 visual 4:1200 4:1300 4:-1 1:4
		4:50 4:30 4:20 X=4:2 4:1 4:1 supporter R=%1_0000010_011 X=%1_011 hero %10 1:3 stats tuning`,
		&wowfold.Damaged{
			Caster: retailHero, Target: retailBoss, Spell: 133, Amount: 1200, Absorbed: 50, Resisted: 30, Blocked: 20,
			Critical: true, Periodic: true,
		}),
	causes("SMSG_SPELL_HEAL_LOG", `4:0x4D000A hero friend 4:2061 4:800 4:810 4:100 4:10 4:1 supporter %11111
		stats ~0.1 ~0.2 tuning`,
		&wowfold.Healed{
			Caster: retailFriend, Target: retailHero, Spell: 2061, Amount: 800, Overheal: 100, Absorbed: 10,
			Critical: true,
		}),
	causes("SMSG_SPELL_INTERRUPT_LOG", "4:0x4D000D hero boss 4:116 4:2139",
		&wowfold.Interrupted{Caster: retailHero, Target: retailBoss, Spell: 2139, InterruptedSpell: 116}),
	causes("SMSG_SPELL_DISPELL_LOG", "4:0x4D0007 %00 hero friend 4:527 4:2 4:589 %111 4:30 4:50 4:118 %000",
		&wowfold.Dispelled{
			Caster: retailFriend, Target: retailHero, Spell: 527,
			Auras: []wowpacket.Dispelled{{Spell: 589, Cleansed: true}, {Spell: 118}},
		}),
	causes("SMSG_ATTACK_START", "4:0x3C0017 hero boss",
		&wowfold.AttackStarted{Attacker: retailHero, Target: retailBoss}),
	causes("SMSG_ATTACK_STOP", "4:0x3C0018 hero boss %1",
		&wowfold.AttackStopped{Attacker: retailHero, Target: retailBoss, Dead: true}),
}

var retailCooldownRows = []retailRow{
	causes("SMSG_SPELL_COOLDOWN", "4:0x4D0005 hero 1:0 4:1 4:2139 4:24000 ~1",
		&wowfold.CooldownsStarted{
			Caster: retailHero, Cooldowns: []wowpacket.Cooldown{{Spell: 2139, DurationMS: 24000}},
		}),
	causes("SMSG_COOLDOWN_EVENT", "4:0x360157 4:1784 %0", &wowfold.CooldownTriggered{Spell: 1784}),
	causes("SMSG_MODIFY_COOLDOWN", "4:0x360200 4:2139 4:-4000 %01",
		&wowfold.CooldownModified{Spell: 2139, ChangeMS: -4000}),
	causes("SMSG_CLEAR_COOLDOWN", "4:0x360158 4:2649 %01", &wowfold.CooldownCleared{Spell: 2649, Pet: true}),
	causes("SMSG_CLEAR_COOLDOWNS", "4:0x4D0015 4:2 4:120 4:122 %0",
		&wowfold.CooldownCleared{Spell: 120}, &wowfold.CooldownCleared{Spell: 122}),
	causes("SMSG_ITEM_COOLDOWN", "4:0x36025F sword 4:8690 4:30000",
		&wowfold.ItemCooldownStarted{Item: retailSword, Spell: 8690, DurationMS: 30000}),
}

var retailLootRows = []retailRow{
	causes("SMSG_LOOT_RESPONSE", `4:0x3600B2 boss loot 1:17 1:1 1:3 1:2 4:4500 4:1 4:1 %100
		lootItem 4:3008 4:5 1:3 %100`,
		&wowfold.LootOpened{
			Source: retailBoss, Loot: retailLoot, Copper: 4500,
			Items: []wowpacket.LootItem{{Slot: 2, Item: 19019, Quantity: 1, SlotType: 4}},
		}),
	causes("SMSG_LOOT_RESPONSE", "4:0x3600B2 boss loot 1:4 1:0 1:0 1:2 4:0 4:0 4:0 %000",
		&wowfold.LootRefused{Source: retailBoss, Reason: 4}),
	causes("SMSG_LOOT_RELEASE", "4:0x3600B8 loot boss", &wowfold.LootClosed{Source: retailBoss}),
	causes("SMSG_LOOT_MONEY_NOTIFY", "4:0x3600B9 8:900 8:0 %1", &wowfold.MoneyLooted{Copper: 900}),
	causes("SMSG_ITEM_PUSH_RESULT", `4:0x3600C0 hero 1:255 4:-1 4:0 4:2 4:7 zeros4 1:0 4:0 sword 4:1 4:5 4:6
		%0_0_0_001_0_1_0_1 4:2589 %0 %000000 4:44`,
		&wowfold.ItemReceived{Player: retailHero, Item: 2589, Quantity: 2, Total: 7, Looted: true}),
	causes("SMSG_START_LOOT_ROLL", "4:0x3600BA loot 4:409 4:60000 1:7 zeros4 4:0 1:3 4:672 lootItem",
		&wowfold.RollStarted{Source: retailLoot, Slot: 2, Item: 19019, CountdownMS: 60000}),
	causes("SMSG_LOOT_ROLL", "4:0x3600BB loot friend 4:-1 1:2 4:672 lootItem %00",
		&wowfold.Rolled{Source: retailLoot, Slot: 2, Item: 19019, Player: retailFriend, Vote: 2}),
	causes("SMSG_LOOT_ROLL_WON", "4:0x3600BF loot hero 4:98 1:1 4:672 lootItem %1",
		&wowfold.RollWon{Source: retailLoot, Slot: 2, Item: 19019, Winner: retailHero, Roll: 98, Vote: 1}),
	causes("SMSG_MASTER_LOOT_CANDIDATE_LIST", "4:0x3600BC loot 4:2 hero friend",
		&wowfold.LootCandidatesListed{Players: []wowpacket.GUID{retailHero, retailFriend}}),
}

var retailQuestRows = []retailRow{
	causes("SMSG_QUEST_GIVER_STATUS", "4:0x4B001B boss 8:0x400000000",
		&wowfold.QuestGiverMarked{Giver: retailBoss, Status: math.MaxUint32, FullStatus: 0x400000000}),
	causes("SMSG_QUEST_GIVER_QUEST_LIST_MESSAGE", `4:0x4B001A boss 4:0 4:1 4:1 %00000000101
		4:33 4:73 4:2 4:0 4:8 4:0 4:0 4:0 %1000_000000110 $Wolves $Hello`,
		&wowfold.QuestsListed{Giver: retailBoss, Quests: []wowpacket.ListedQuest{
			{Quest: 33, Icon: 2, Flags: 8, Repeatable: true, Title: "Wolves"},
		}}),
	causes("SMSG_QUEST_GIVER_QUEST_DETAILS", `4:0x4B0012 boss none 4:33 zeros4 4:0 4:8 4:0 4:0 4:0 4:3 4:1 4:1 4:1
		zeros4 4:1 4:5504 4:1 4:0 4:9001 4:0 4:299 4:8
		%000000110_000000000100_000000000010_0000000001_00000001_0000000001_00000001_100000
		4:117 4:5 %1 4:1 noReward noReward noReward 4:2 4:1 4:250 4:1700 8:0 4:0 4:11 4:12 4:0
		4:72 4:5 4:0 4:7 zeros4 zeros4 zeros4 zeros4 4:21 4:0 4:0 4:22 4:0 4:0 4:1 4:3900
		4:3008 4:10 4:0 %1 4:2 noCurrency noCurrency noCurrency %0
		%00_1 4:6070 %0 %000000 4:1 4:1 %01_0 4:3008 %0 %000000 4:9 noChoice noChoice noChoice noChoice
		$Wolves $Long $Go $a $b $c $d 4:1 4:2 %000000000011 $Alt`,
		&wowfold.QuestOffered{Giver: retailBoss, Quest: 33, Title: "Wolves", Rewards: &wowpacket.QuestOffer{
			AutoLaunch: true, Flags: 8, SuggestedPlayers: 3,
			Choices: []wowpacket.OfferedItem{{Item: 6070, Quantity: 1}},
			Items:   []wowpacket.OfferedItem{{Item: 117, Quantity: 5}},
			Copper:  250, Experience: 1700, Honor: 11, PlayerTitle: 12, ShownSpell: 21, CastSpell: 22,
			Factions: [5]int32{72}, FactionValues: [5]int32{5},
		}}),
	causes("SMSG_QUEST_UPDATE_ADD_CREDIT", "4:0x4B000C boss 4:33 4:299 2:3 2:8 R=1:2 X=4:2",
		&wowfold.QuestProgressed{Quest: 33, Target: retailBoss, Entry: 299, GameObject: true, Count: 3, Required: 8}),
	causes("SMSG_QUEST_UPDATE_COMPLETE", "4:0x4B0009 4:33", &wowfold.QuestCompleted{Quest: 33}),
	causes("SMSG_QUEST_GIVER_QUEST_COMPLETE", "4:0x4B0003 4:33 4:1700 8:250 4:0 4:0 %0100 plainItem",
		&wowfold.QuestRewarded{Quest: 33, Experience: 1700, Copper: 250}),
}

var retailAuraRows = []retailRow{
	causes("SMSG_AURA_UPDATE", `4:0x4D0011 %0_000000010
		2:4 %1 castID 4:589 visual 2:0x14 4:1 2:80 1:2 4:0 ~0 ~0 ~0
		R=%1_111_000001_000001_1 X=%11_111_000001_000001_1 tuning friend X=sword 4:16000 4:15000 ~1 ~90 ~91
		2:5 %0 boss`,
		&wowfold.AuraApplied{Target: retailBoss, Aura: wowpacket.Aura{
			Slot: 4, Spell: 589, Flags: wowpacket.AuraHarmful | wowpacket.AuraTimed, Level: 80, Stacks: 2,
			Caster: retailFriend, DurationMS: 16000, RemainingMS: 15000,
		}},
		&wowfold.AuraRemoved{Target: retailBoss, Slot: 5}),
	causes("SMSG_AURA_UPDATE", `4:0x4D0011 %1_000000001
		2:0 %1 castID 4:1459 visual 2:3 4:1 2:684 1:1 4:0 ~0 ~0 ~0 00 00 00 hero`,
		&wowfold.AurasReplaced{Target: retailHero, Auras: []wowpacket.Aura{
			{Spell: 1459, Flags: wowpacket.AuraSelfCast | wowpacket.AuraHelpful, Stacks: 1, Caster: retailHero},
		}}),
	causes("SMSG_SET_FLAT_SPELL_MODIFIER", "4:0x4D0027 4:1 1:10 4:2 ~-500 1:0 ~2 1:97",
		&wowfold.SpellModified{Operation: 10, Value: -500, Exact: -500},
		&wowfold.SpellModified{Operation: 10, FamilyBit: 97, Value: 2, Exact: 2}),
	causes("SMSG_SET_PCT_SPELL_MODIFIER", "4:0x4D0028 4:1 1:14 4:1 ~0.9 1:5",
		&wowfold.SpellModified{Operation: 14, FamilyBit: 5, Value: -10, Exact: 0.9, Percent: true}),
	causes("SMSG_DISPEL_FAILED", "4:0x4D001E friend boss 4:528 4:1 4:642",
		&wowfold.DispelResisted{Caster: retailFriend, Target: retailBoss, Spell: 528, Auras: []uint32{642}}),
}
