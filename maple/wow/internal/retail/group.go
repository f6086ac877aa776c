package retail

import "github.com/maplewire/maplewire/maple/wire"

// GroupSetLeader names the group's new leader.
type GroupSetLeader struct {
	wire.FromServer
	PartyIndex uint8
	Name       string
}

func (p *GroupSetLeader) layout(c codec) {
	c.u8("party_index", &p.PartyIndex)
	c.sizedName(9, &p.Name)
}

// GroupDecline names a player who has refused an invitation to the group.
type GroupDecline struct {
	wire.FromServer
	Name string
}

func (p *GroupDecline) layout(c codec) { c.sizedName(9, &p.Name) }

// GroupList describes the player's party or raid.
type GroupList struct {
	wire.FromServer
	// Flags has the bits 0x02 raid, 0x08 dungeon finder and 0x10 disbanded.
	Flags                 uint16
	PartyIndex, PartyType uint8
	Party, Leader         GUID
	// Members includes the player, at OwnIndex. That is -1 after the player has left.
	Members  []Member
	OwnIndex int32

	sequence        uint32
	leaderFaction   uint8
	pingRestriction int32
	loot            *partyLoot
	difficulty      *[3]uint32
	challenge       *partyChallenge
	finder          *partyFinder
}

func (p *GroupList) layout(c codec) {
	wire.Int(c.Codec, wire.U16, "party_flags", &p.Flags)
	c.u8("party_index", &p.PartyIndex)
	c.u8("party_type", &p.PartyType)
	c.i32("own_index", &p.OwnIndex)
	c.guid("party", &p.Party)
	c.u32("sequence", &p.sequence)
	c.guid("leader", &p.Leader)
	c.u8("leader_faction", &p.leaderFaction)
	c.i32("ping_restriction", &p.pingRestriction)
	count := c.Count(wire.U32, "count", len(p.Members))
	c.BitFields(func() {
		announce(c, "has_challenge", &p.challenge)
		announce(c, "has_finder", &p.finder)
		announce(c, "has_loot", &p.loot)
		announce(c, "has_difficulty", &p.difficulty)
	})
	repeat(c, "members", count, &p.Members, (*Member).layout)
	announced(c, "loot", p.loot, (*partyLoot).layout)
	if p.difficulty != nil {
		numbers(c, wire.U32, p.difficulty[:], "difficulty", "raid_difficulty", "legacy_raid_difficulty")
	}
	announced(c, "challenge", p.challenge, (*partyChallenge).layout)
	announced(c, "finder", p.finder, (*partyFinder).layout)
}

// A Member is a player in a [GroupList].
type Member struct {
	Name      string
	GUID      GUID
	Connected bool
	// Flags has the bits 0x01 assistant, 0x02 main tank and 0x04 main assist.
	Subgroup, Flags, Roles, Class, Faction uint8

	options [2]bool
	record  leaverRecord
	voice   string
	// voiceSize counts the zero byte at the end. It is held XOR 1, since a size of 1 means no text.
	voiceSize int
}

func (p *Member) layout(c codec) {
	var nameLength wire.TextLength
	var voiceSize int
	c.BitFields(func() {
		nameLength = c.BitLength(6, "name_length")
		voiceSize = c.BitCount(6, "voice_length", p.voiceSize^1)
		c.Bit("connected", &p.Connected)
		c.bits(p.options[:], "silenced", "from_queue")
	})
	if c.Decoding() {
		p.voiceSize = voiceSize ^ 1
	}
	c.Private().Group("record", func() { p.record.layout(c) })
	c.guid("guid", &p.GUID)
	c.u8("subgroup", &p.Subgroup)
	c.u8("flags", &p.Flags)
	c.u8("roles", &p.Roles)
	c.u8("class", &p.Class)
	c.u8("faction", &p.Faction)
	c.SizedText(nameLength, "name", &p.Name)
	if voiceSize > 1 {
		c.Chars("voice", voiceSize, &p.voice)
	}
}

// A leaverRecord says how often an account has left a dungeon early.
type leaverRecord struct {
	account GUID
	score   float32
	counts  [4]uint32
	times   [2]int64
	unknown uint32
	leaver  bool
}

func (p *leaverRecord) layout(c codec) {
	c.guid("account", &p.account)
	c.F32("leave_score", &p.score)
	numbers(c, wire.U32, p.counts[:], "season", "leaves", "successes", "streak")
	numbers(c, wire.I64, p.times[:], "penalty_time", "expiry_time")
	c.u32("unknown", &p.unknown)
	c.flag("leaver", &p.leaver)
}

type partyLoot struct {
	method, threshold uint8
	master            GUID
}

func (p *partyLoot) layout(c codec) {
	c.u8("loot_method", &p.method)
	c.guid("master_looter", &p.master)
	c.u8("loot_threshold", &p.threshold)
}

type partyChallenge struct {
	mapID, players        int32
	instance              uint64
	start, voteCooldown   int64
	keystoneOwner, leaver GUID
	options               [3]bool
}

func (p *partyChallenge) layout(c codec) {
	c.i32("map", &p.mapID)
	c.i32("player_count", &p.players)
	wire.Int(c.ID("instance"), wire.U64, "instance", &p.instance)
	wire.Int(c.Codec, wire.I64, "start_time", &p.start)
	c.guid("keystone_owner", &p.keystoneOwner)
	c.guid("leaver", &p.leaver)
	if c.patch == Patch5 {
		wire.Int(c.Codec, wire.I64, "vote_cooldown", &p.voteCooldown)
	}
	c.BitFields(func() { c.bits(p.options[:], "active", "restricted", "can_abandon") })
}

type partyFinder struct {
	slot, randomSlot    uint32
	flags, partialClear uint8
	gearDifference      float32
	counts              [3]uint8
	options             [2]bool
}

func (p *partyFinder) layout(c codec) {
	c.u32("slot", &p.slot)
	c.u8("finder_flags", &p.flags)
	c.u32("random_slot", &p.randomSlot)
	c.u8("partial_clear", &p.partialClear)
	c.F32("gear_difference", &p.gearDifference)
	numbers(c, wire.U8, p.counts[:], "strangers", "kick_votes", "boots")
	c.BitFields(func() { c.bits(p.options[:], "aborted", "first_reward") })
}
