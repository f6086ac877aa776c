package retail

import (
	"cmp"

	"github.com/maplewire/maplewire/maple/wire"
)

// MemberState gives the health, place and auras of a group member. A nil field is
// unchanged. With Full, only Pet can be nil when decoded, and a nil field is encoded as zero.
type MemberState struct {
	wire.FromServer
	// Full selects the opcode that has every value.
	Full  bool
	GUID  GUID
	Enemy bool
	// Status has the bits 0x01 online, 0x02 PvP, 0x04 dead, 0x08 ghost, 0x40 away and 0x80 busy.
	Status            *uint32
	PowerType         *uint8
	Health, MaxHealth *uint32
	Power, MaxPower   *uint16
	Level, Zone       *uint16
	Specialization    *uint16
	// Position is x, y and z in whole yards.
	Position *[3]int16
	Auras    *[]MemberAura
	Pet      *MemberPet

	wideStatus                     bool // a partial state whose status has four bytes
	options                        [2]bool
	partyTypes                     *[2]uint8
	powerDisplay, buildingGroup    *uint16
	buildingPlacement, vehicleSeat *uint32
	phases                         *memberPhases
	timeline                       *memberTimeline
	scores                         dungeonScores
}

func (p *MemberState) layout(c codec) {
	if p.Full {
		p.fullLayout(c)
	} else {
		p.partialLayout(c)
	}
}

func (p *MemberState) fullLayout(c codec) {
	c.flag("enemy", &p.Enemy)
	p.values(c, c.widened(wire.U16))
	auras := always(c, &p.Auras)
	count := c.Count(wire.U32, "aura_count", len(*auras))
	announced(c, "phases", always(c, &p.phases), (*memberPhases).layout)
	announced(c, "timeline", always(c, &p.timeline), (*memberTimeline).layout)
	repeat(c, "auras", count, auras, (*MemberAura).layout)
	c.BitFields(func() { announce(c, "has_pet", &p.Pet) })
	p.scores.layout(c)
	announced(c, "pet", p.Pet, (*MemberPet).fullLayout)
	c.guid("guid", &p.GUID)
}

func (p *MemberState) partialLayout(c codec) {
	c.BitFields(func() { p.changes(c) })
	announced(c, "pet", p.Pet, (*MemberPet).partialLayout)
	c.guid("guid", &p.GUID)
	status := wire.U16
	if p.wideStatus {
		status = wire.U32
	}
	p.values(c, status)
	if p.Auras != nil {
		counted(c, "aura_count", "auras", p.Auras, (*MemberAura).layout)
	}
	announced(c, "phases", p.phases, (*memberPhases).layout)
	announced(c, "timeline", p.timeline, (*memberTimeline).layout)
}

func (p *MemberState) changes(c codec) {
	c.Bit("enemy", &p.Enemy)
	c.bits(p.options[:], "pvp_inactive", "unknown")
	announce(c, "has_party_types", &p.partyTypes)
	announce(c, "has_status", &p.Status)
	announce(c, "has_power_type", &p.PowerType)
	announce(c, "has_power_display", &p.powerDisplay)
	announce(c, "has_health", &p.Health)
	announce(c, "has_max_health", &p.MaxHealth)
	announce(c, "has_power", &p.Power)
	announce(c, "has_max_power", &p.MaxPower)
	announce(c, "has_level", &p.Level)
	announce(c, "has_specialization", &p.Specialization)
	announce(c, "has_zone", &p.Zone)
	announce(c, "has_building_group", &p.buildingGroup)
	announce(c, "has_building_placement", &p.buildingPlacement)
	announce(c, "has_position", &p.Position)
	announce(c, "has_vehicle_seat", &p.vehicleSeat)
	announce(c, "has_auras", &p.Auras)
	announce(c, "has_pet", &p.Pet)
	announce(c, "has_phases", &p.phases)
	announce(c, "has_timeline", &p.timeline)
}

// values is the run of numbers that both forms have in the same order.
func (p *MemberState) values(c codec, status wire.Type) {
	if types := memberValue(c, p.Full, &p.partyTypes); types != nil {
		wire.Ints(c.Codec, wire.U8, "party_types", types[:])
	}
	announcedInt(c, status, "status", memberValue(c, p.Full, &p.Status))
	announcedInt(c, wire.U8, "power_type", memberValue(c, p.Full, &p.PowerType))
	announcedInt(c, wire.U16, "power_display", memberValue(c, p.Full, &p.powerDisplay))
	announcedInt(c, wire.U32, "health", memberValue(c, p.Full, &p.Health))
	announcedInt(c, wire.U32, "max_health", memberValue(c, p.Full, &p.MaxHealth))
	announcedInt(c, wire.U16, "power", memberValue(c, p.Full, &p.Power))
	announcedInt(c, wire.U16, "max_power", memberValue(c, p.Full, &p.MaxPower))
	announcedInt(c, wire.U16, "level", memberValue(c, p.Full, &p.Level))
	announcedInt(c, wire.U16, "specialization", memberValue(c, p.Full, &p.Specialization))
	announcedInt(c, wire.U16, "zone", memberValue(c, p.Full, &p.Zone))
	announcedInt(c, wire.U16, "building_group", memberValue(c, p.Full, &p.buildingGroup))
	announcedInt(c, wire.U32, "building_placement", memberValue(c, p.Full, &p.buildingPlacement))
	if position := memberValue(c, p.Full, &p.Position); position != nil {
		numbers(c, wire.I16, position[:], "x", "y", "z")
	}
	announcedInt(c, wire.U32, "vehicle_seat", memberValue(c, p.Full, &p.vehicleSeat))
}

// always returns a value that a full state must have. If it is nil, it is encoded as zeros.
func always[T any](c codec, v **T) *T {
	if c.Decoding() {
		*v = new(T)
	}
	return cmp.Or(*v, new(T))
}

// memberValue returns a value that a full state always has, and a partial state only if it is announced.
func memberValue[T any](c codec, full bool, v **T) *T {
	if full {
		return always(c, v)
	}
	return *v
}

// A MemberPet is the pet in a [MemberState]. A nil field is unchanged.
type MemberPet struct {
	GUID                       *GUID
	Name                       *string
	Display, Health, MaxHealth *uint32
	Auras                      *[]MemberAura
}

func (p *MemberPet) fullLayout(c codec) {
	c.guid("guid", always(c, &p.GUID))
	c.u32("display", always(c, &p.Display))
	c.u32("health", always(c, &p.Health))
	c.u32("max_health", always(c, &p.MaxHealth))
	counted(c, "aura_count", "auras", always(c, &p.Auras), (*MemberAura).layout)
	c.sizedName(8, always(c, &p.Name))
}

func (p *MemberPet) partialLayout(c codec) {
	c.BitFields(func() {
		announce(c, "has_guid", &p.GUID)
		announce(c, "has_name", &p.Name)
		announce(c, "has_display", &p.Display)
		announce(c, "has_max_health", &p.MaxHealth)
		announce(c, "has_health", &p.Health)
		announce(c, "has_auras", &p.Auras)
	})
	if p.Name != nil {
		c.sizedName(8, p.Name)
	}
	c.announcedGUID("guid", p.GUID)
	announcedInt(c, wire.U32, "display", p.Display)
	announcedInt(c, wire.U32, "max_health", p.MaxHealth)
	announcedInt(c, wire.U32, "health", p.Health)
	if p.Auras != nil {
		counted(c, "aura_count", "auras", p.Auras, (*MemberAura).layout)
	}
}

// A MemberAura is an aura of a group member, or of a member's pet.
type MemberAura struct {
	Spell uint32
	Flags uint16

	effects uint32
	points  []float32
}

func (p *MemberAura) layout(c codec) {
	c.u32("spell", &p.Spell)
	wire.Int(c.Codec, wire.U16, "flags", &p.Flags)
	c.u32("effects", &p.effects)
	counted(c, "count", "points", &p.points, floatElement)
}

type memberPhases struct {
	flags  uint32
	owner  GUID
	phases []memberPhase
}

type memberPhase struct {
	flags uint32
	phase uint16
}

func (p *memberPhases) layout(c codec) {
	c.u32("shift_flags", &p.flags)
	count := c.Count(wire.U32, "count", len(p.phases))
	c.guid("owner", &p.owner)
	repeat(c, "phases", count, &p.phases, func(p *memberPhase, c codec) {
		c.u32("flags", &p.flags)
		wire.Int(c.Codec, wire.U16, "phase", &p.phase)
	})
}

type memberTimeline struct {
	conditions, expansions uint32
	faction                uint8
}

func (p *memberTimeline) layout(c codec) {
	c.u32("conditions", &p.conditions)
	c.u8("faction", &p.faction)
	c.u32("expansions", &p.expansions)
}

type dungeonScores struct {
	season, ladder float32
	runs           []dungeonRun
}

type dungeonRun struct {
	dungeon  uint32
	score    float32
	best     [2]uint32
	unknown  uint8
	finished bool
}

func (p *dungeonScores) layout(c codec) {
	c.F32("season_score", &p.season)
	c.F32("ladder_score", &p.ladder)
	counted(c, "run_count", "runs", &p.runs, func(r *dungeonRun, c codec) {
		c.u32("dungeon", &r.dungeon)
		c.F32("score", &r.score)
		numbers(c, wire.U32, r.best[:], "best_level", "best_ms")
		c.u8("unknown", &r.unknown)
		c.flag("finished", &r.finished)
	})
}
