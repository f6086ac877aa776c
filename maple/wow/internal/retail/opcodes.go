package retail

import "github.com/maplewire/maplewire/maple/category"

func groupRows(b *builder) {
	b.category = category.Group
	add[WorldMarkers](b, 0x360038, "SMSG_RAID_MARKERS_CHANGED")
	add[GroupList](b, 0x36008C, "SMSG_PARTY_UPDATE")
	add[ReadyCheck](b, 0x36008E, "SMSG_READY_CHECK_STARTED")
	add[ReadyCheckConfirm](b, 0x36008F, "SMSG_READY_CHECK_RESPONSE")
	add[ReadyCheckFinished](b, 0x360090, "SMSG_READY_CHECK_COMPLETED")
	add[GroupSetLeader](b, 0x3600CA, "SMSG_GROUP_NEW_LEADER")
	addVariant(b, 0x3600CB, "SMSG_SEND_RAID_TARGET_UPDATE_ALL",
		RaidTargetUpdate{Full: true}, func(p *RaidTargetUpdate) bool { return p.Full })
	addVariant(b, 0x3600CC, "SMSG_SEND_RAID_TARGET_UPDATE_SINGLE",
		RaidTargetUpdate{}, func(p *RaidTargetUpdate) bool { return !p.Full })
	addVariant(b, 0x3601F4, "SMSG_PARTY_MEMBER_PARTIAL_STATE",
		MemberState{}, func(p *MemberState) bool { return !p.Full && !p.wideStatus })
	// 11.2.5 widened the status of the full state. No source says whether it did so here, so both are read.
	if b.patch == Patch5 {
		addVariant(b, 0x3601F4, "SMSG_PARTY_MEMBER_PARTIAL_STATE",
			MemberState{wideStatus: true}, func(p *MemberState) bool { return !p.Full && p.wideStatus })
	}
	addVariant(b, 0x3601F5, "SMSG_PARTY_MEMBER_FULL_STATE",
		MemberState{Full: true}, func(p *MemberState) bool { return p.Full })
	add[GroupDecline](b, 0x360227, "SMSG_GROUP_DECLINE")
}

func combatRows(b *builder) {
	b.category = category.Combat
	add[AttackStart](b, 0x3C0017, "SMSG_ATTACK_START")
	add[AttackStop](b, 0x3C0018, "SMSG_ATTACK_STOP")
	add[SpellDispel](b, 0x4D0007, "SMSG_SPELL_DISPELL_LOG")
	add[SpellHeal](b, 0x4D000A, "SMSG_SPELL_HEAL_LOG")
	add[SpellInterrupt](b, 0x4D000D, "SMSG_SPELL_INTERRUPT_LOG")
	add[SpellDamage](b, 0x4D0020, "SMSG_SPELL_NON_MELEE_DAMAGE_LOG")
	add[SpellGo](b, 0x4D002A, "SMSG_SPELL_GO")
	add[SpellStart](b, 0x4D002B, "SMSG_SPELL_START")
	add[SpellFailure](b, 0x4D0044, "SMSG_SPELL_FAILURE")

	b.category = category.Cooldown
	add[CooldownEvent](b, 0x360157, "SMSG_COOLDOWN_EVENT")
	add[ClearCooldown](b, 0x360158, "SMSG_CLEAR_COOLDOWN")
	add[ModifyCooldown](b, 0x360200, "SMSG_MODIFY_COOLDOWN")
	add[ItemCooldown](b, 0x36025F, "SMSG_ITEM_COOLDOWN")
	add[SpellCooldown](b, 0x4D0005, "SMSG_SPELL_COOLDOWN")
	add[ClearCooldowns](b, 0x4D0015, "SMSG_CLEAR_COOLDOWNS")

	b.category = category.Aura
	add[AuraUpdate](b, 0x4D0011, "SMSG_AURA_UPDATE")
	add[DispelFailed](b, 0x4D001E, "SMSG_DISPEL_FAILED")
	addVariant(b, 0x4D0027, "SMSG_SET_FLAT_SPELL_MODIFIER",
		SpellModifiers{}, func(p *SpellModifiers) bool { return !p.Percent })
	addVariant(b, 0x4D0028, "SMSG_SET_PCT_SPELL_MODIFIER",
		SpellModifiers{Percent: true}, func(p *SpellModifiers) bool { return p.Percent })

	b.category = category.Resource
	add[HealthUpdate](b, 0x36016F, "SMSG_HEALTH_UPDATE")
	add[PowerUpdate](b, 0x360170, "SMSG_POWER_UPDATE")
}

func rewardRows(b *builder) {
	b.category = category.Loot
	add[LootResponse](b, 0x3600B2, "SMSG_LOOT_RESPONSE")
	add[LootRelease](b, 0x3600B8, "SMSG_LOOT_RELEASE")
	add[LootMoney](b, 0x3600B9, "SMSG_LOOT_MONEY_NOTIFY")
	add[LootStartRoll](b, 0x3600BA, "SMSG_START_LOOT_ROLL")
	addVariant(b, 0x3600BB, "SMSG_LOOT_ROLL",
		LootRoll{}, func(p *LootRoll) bool { return !p.Won })
	add[LootMasterList](b, 0x3600BC, "SMSG_MASTER_LOOT_CANDIDATE_LIST")
	addVariant(b, 0x3600BF, "SMSG_LOOT_ROLL_WON",
		LootRoll{Won: true}, func(p *LootRoll) bool { return p.Won })
	add[ItemPush](b, 0x3600C0, "SMSG_ITEM_PUSH_RESULT")

	b.category = category.Quest
	add[QuestComplete](b, 0x4B0003, "SMSG_QUEST_GIVER_QUEST_COMPLETE")
	add[QuestCredit](b, 0x4B000C, "SMSG_QUEST_UPDATE_ADD_CREDIT")
	add[QuestDetails](b, 0x4B0012, "SMSG_QUEST_GIVER_QUEST_DETAILS")
	add[QuestList](b, 0x4B001A, "SMSG_QUEST_GIVER_QUEST_LIST_MESSAGE")
	add[QuestGiverStatus](b, 0x4B001B, "SMSG_QUEST_GIVER_STATUS")
}

func otherRows(b *builder) {
	b.category = category.Social
	b.name(0x360017, "SMSG_TRADE_STATUS")
	add[Chat](b, 0x3B0001, "SMSG_CHAT")
	b.name(0x420012, "SMSG_GUILD_INVITE")

	b.category = category.Auction
	b.name(0x36018B, "SMSG_AUCTION_HELLO_RESPONSE")

	b.category = category.NPC
	b.name(0x360051, "SMSG_VENDOR_INVENTORY")
	b.name(0x36017C, "SMSG_TRAINER_LIST")
	b.name(0x4B0018, "SMSG_GOSSIP_MESSAGE")

	b.category = category.Instance
	b.name(0x3600C8, "SMSG_SCENARIO_STATE")
	b.name(0x360125, "SMSG_INSTANCE_RESET")
	b.name(0x3B000A, "SMSG_RAID_INSTANCE_MESSAGE")
}
