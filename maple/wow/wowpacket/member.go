package wowpacket

import (
	"math/bits"

	"github.com/maplewire/maplewire/maple/wire"
)

// GroupDecline names a player who has refused an invitation to the group.
type GroupDecline struct {
	wire.FromServer
	Name string
}

func (p *GroupDecline) layout(c codec) { c.cstr("name", &p.Name) }

// PartyMemberStats gives the health, position and auras of a group member, who may be out of view.
// A nil field is not sent.
type PartyMemberStats struct {
	wire.FromServer
	// Full selects SMSG_PARTY_MEMBER_STATS_FULL, which replaces all earlier values.
	Full  bool
	Enemy bool // with Full, in 3.3.5a: a member of an arena's other team
	GUID  GUID
	// Status has the bits 0x01 online, 0x02 PvP, 0x04 dead, 0x08 ghost, 0x10 free-for-all,
	// 0x40 away and 0x80 busy.
	Status *uint16
	MemberUnit
	Level, Zone *uint16
	// Position is x and y in whole yards.
	Position    *[2]int16
	Pet         *GUID
	PetName     *string
	PetDisplay  *uint16
	PetUnit     MemberUnit
	VehicleSeat *uint32 // 3.3.5a

	spareBits uint32 // of the mask, which no field follows
	padded    bool
	padding   []byte
}

// A MemberUnit is the part of [PartyMemberStats] that a member and a pet both have. A nil field is not sent.
type MemberUnit struct {
	Health, MaxHealth *uint32
	PowerType         *uint8
	Power, MaxPower   *uint16
	// Auras holds the slots that have changed, in ascending order. 1.12.1 has slots 32 to 47
	// in HarmfulAuras.
	Auras, HarmfulAuras []SlotAura
}

// A SlotAura is an aura of a [MemberUnit].
type SlotAura struct {
	Slot uint8
	// Spell is zero if the slot is now empty.
	Spell uint32
	Flags uint8 // from 2.4.3 on
}

func (p *PartyMemberStats) layout(c codec) {
	if p.Full && c.in(wrath) {
		c.Flag("enemy", &p.Enemy)
	}
	c.pguid("guid", &p.GUID)
	p.masked(c, p.fields(c))
	// For 1.12.1, CMaNGOS writes an empty name and no auras for a pet that the mask does not announce.
	const noPet = "\x00\x00\x00\x00\x00"
	if p.Full && c.in(vanilla) && c.When(&p.padded, string(c.Unread()) == noPet) {
		c.Public().Bytes("padding", len(noPet), &p.padding)
	}
}

// A maskedField is on the wire if its bit of a mask is set.
type maskedField struct {
	sent   bool
	layout func()
}

// masked is a mask with a bit for each field, from the lowest on, and then the fields whose bit is set.
func (p *PartyMemberStats) masked(c codec, fields []maskedField) {
	mask := p.spareBits
	for i, field := range fields {
		if field.sent {
			mask |= 1 << i
		}
	}
	c.u32("mask", &mask)
	if c.Decoding() {
		p.spareBits = mask >> len(fields) << len(fields)
	}
	for i, field := range fields {
		if mask&(1<<i) != 0 {
			field.layout()
		}
	}
}

func (p *PartyMemberStats) fields(c codec) []maskedField {
	fields := make([]maskedField, 0, 21)
	fields = append(fields, maskedInt(c, pick(c, wire.U8, wire.U16, wire.U16), "status", &p.Status))
	fields = append(p.appendVitals(fields, c, ""),
		maskedInt(c, wire.U16, "level", &p.Level),
		maskedInt(c, wire.U16, "zone", &p.Zone),
		maskedField{p.Position != nil, func() { wire.Ints(c.Codec, wire.I16, "position", part(c, &p.Position)[:]) }})
	fields = append(p.appendAuras(fields, c, ""),
		maskedField{p.Pet != nil, func() { c.guid("pet", part(c, &p.Pet)) }},
		maskedField{p.PetName != nil, func() { c.cstr("pet_name", part(c, &p.PetName)) }},
		maskedInt(c, wire.U16, "pet_display", &p.PetDisplay))
	fields = p.PetUnit.appendVitals(fields, c, "pet_")
	fields = p.PetUnit.appendAuras(fields, c, "pet_")
	if c.in(wrath) {
		fields = append(fields, maskedField{p.VehicleSeat != nil, func() { p.seat(c) }})
	}
	return fields
}

// seat allows for CMaNGOS, which can set the seat's bit and write no seat.
func (p *PartyMemberStats) seat(c codec) {
	const seatBit = 1 << 19
	present := p.VehicleSeat != nil
	if c.When(&present, len(c.Unread()) >= 4) {
		c.u32("vehicle_seat", part(c, &p.VehicleSeat))
	} else if c.Decoding() {
		p.spareBits |= seatBit
	}
}

func (u *MemberUnit) appendVitals(fields []maskedField, c codec, prefix string) []maskedField {
	width := pick(c, wire.U16, wire.U16, wire.U32)
	return append(fields,
		maskedInt(c, width, prefix+"health", &u.Health),
		maskedInt(c, width, prefix+"max_health", &u.MaxHealth),
		maskedInt(c, wire.U8, prefix+"power_type", &u.PowerType),
		maskedInt(c, wire.U16, prefix+"power", &u.Power),
		maskedInt(c, wire.U16, prefix+"max_power", &u.MaxPower))
}

func (u *MemberUnit) appendAuras(fields []maskedField, c codec, prefix string) []maskedField {
	fields = append(fields, maskedAuras(c, pick(c, wire.U32, wire.U64, wire.U64), prefix+"auras", 0, &u.Auras))
	if c.in(vanilla) {
		fields = append(fields, maskedAuras(c, wire.U16, prefix+"harmful_auras", 32, &u.HarmfulAuras))
	}
	return fields
}

func maskedInt[T wire.Integer](c codec, t wire.Type, name string, v **T) maskedField {
	return maskedField{*v != nil, func() { wire.Int(c.Codec, t, name, part(c, v)) }}
}

func maskedAuras(c codec, mask wire.Type, name string, first uint8, auras *[]SlotAura) maskedField {
	return maskedField{*auras != nil, func() {
		c.Group(name, func() { slotAuras(c, mask, first, auras) })
		if c.Decoding() && *auras == nil {
			*auras = []SlotAura{} // sent, but with no slot
		}
	}}
}

// slotAuras is a mask whose lowest bit is the slot first, and then an aura for each bit set.
func slotAuras(c codec, mask wire.Type, first uint8, auras *[]SlotAura) {
	var slots uint64
	for _, aura := range *auras {
		bit := uint64(1) << (aura.Slot - first)
		c.Check(bit > slots, "the slots of the auras must ascend, and fit the mask")
		slots |= bit
	}
	wire.Int(c.Codec, mask, "slots", &slots)
	repeat(c, "auras", bits.OnesCount64(slots), auras, func(aura *SlotAura, c codec) {
		if c.Decoding() {
			aura.Slot = first + uint8(bits.TrailingZeros64(slots))
			slots &= slots - 1
		}
		wire.Int(c.Codec, pick(c, wire.U16, wire.U16, wire.U32), "spell", &aura.Spell)
		if c.in(tbc | wrath) {
			c.u8("flags", &aura.Flags)
		}
	})
}
