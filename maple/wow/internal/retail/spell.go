package retail

import "github.com/maplewire/maplewire/maple/wire"

// A Cast is what [SpellStart] and [SpellGo] share.
type Cast struct {
	// Source is the item that was used, or else the caster. ID names this one cast.
	Source, Caster, ID GUID
	Spell, CastFlags   uint32
	// TimeMS is the cast time in a start, and the server's clock in a go.
	TimeMS       uint32
	Targets      Targets
	Hits, Misses []GUID
	// MissReasons has an entry for each of Misses.
	MissReasons []MissReason

	original, beacon     GUID
	visual               spellVisual
	moreFlags            [2]uint32
	travel, ammo         uint32
	pitch                float32
	destinationCounter   uint8
	immunities           [2]uint32
	heal, predictionType uint32
	hitStatuses          []uint8
	powers               []powerLeft
	runes                *runeState
	points               []Place
}

func (p *Cast) layout(c codec) {
	p.head(c)
	var hits, misses, hitStatuses, missReasons, powers, points int
	c.BitFields(func() {
		hits = c.BitCount(16, "hit_count", len(p.Hits))
		misses = c.BitCount(16, "miss_count", len(p.Misses))
		hitStatuses = c.BitCount(16, "hit_status_count", len(p.hitStatuses))
		missReasons = c.BitCount(16, "miss_status_count", len(p.MissReasons))
		powers = c.BitCount(9, "power_count", len(p.powers))
		announce(c, "has_runes", &p.runes)
		points = c.BitCount(16, "point_count", len(p.points))
	})
	p.Targets.layout(c)
	repeat(c, "hits", hits, &p.Hits, guidElement)
	repeat(c, "misses", misses, &p.Misses, guidElement)
	repeat(c, "hit_statuses", hitStatuses, &p.hitStatuses, byteElement)
	repeat(c, "miss_statuses", missReasons, &p.MissReasons, (*MissReason).layout)
	repeat(c, "powers", powers, &p.powers, (*powerLeft).layout)
	announced(c, "runes", p.runes, (*runeState).layout)
	repeat(c, "points", points, &p.points, (*Place).layout)
}

func (p *Cast) head(c codec) {
	c.guid("source", &p.Source)
	c.guid("caster", &p.Caster)
	c.guid("cast", &p.ID)
	c.guid("original_cast", &p.original)
	c.u32("spell", &p.Spell)
	p.visual.layout(c)
	c.u32("cast_flags", &p.CastFlags)
	numbers(c, wire.U32, p.moreFlags[:], "cast_flags2", "cast_flags3")
	c.u32("time_ms", &p.TimeMS)
	c.u32("travel_ms", &p.travel)
	c.F32("pitch", &p.pitch)
	c.u32("ammo_display", &p.ammo)
	c.u8("destination_counter", &p.destinationCounter)
	numbers(c, wire.U32, p.immunities[:], "school_immunity", "mechanic_immunity")
	c.u32("predicted_heal", &p.heal)
	wire.Int(c.Codec, c.widened(wire.U8), "prediction_type", &p.predictionType)
	c.guid("beacon", &p.beacon)
}

// Targets is what a spell is aimed at.
type Targets struct {
	Flags        uint32
	Target, Item GUID
	// Source and Destination are nil for a spell that has no such place.
	Source, Destination *Place
	Text                string

	orientation *float32
	mapID       *int32
}

func (p *Targets) layout(c codec) {
	objects := func() {
		c.guid("target", &p.Target)
		c.guid("item", &p.Item)
	}
	if c.patch == Patch5 {
		c.u32("target_flags", &p.Flags)
		objects()
	}
	var textLength wire.TextLength
	c.BitFields(func() {
		if c.patch == Patch0 {
			wire.BitField(c.Codec, 28, "target_flags", &p.Flags)
		}
		announce(c, "has_source", &p.Source)
		announce(c, "has_destination", &p.Destination)
		announce(c, "has_orientation", &p.orientation)
		announce(c, "has_map", &p.mapID)
		textLength = c.BitLength(7, "target_text_length")
	})
	if c.patch == Patch0 {
		objects()
	}
	announced(c, "source_place", p.Source, (*Place).layout)
	announced(c, "destination", p.Destination, (*Place).layout)
	c.announcedFloat("orientation", p.orientation)
	announcedInt(c, wire.I32, "map", p.mapID)
	c.SizedText(textLength, "target_text", &p.Text)
}

// A Place is a point in the world, or on a transport.
type Place struct {
	Transport GUID
	Position  Vec3
}

func (p *Place) layout(c codec) {
	c.guid("transport", &p.Transport)
	c.vec3("position", &p.Position)
}

// A MissReason says why a spell did not hit, with the numbers of the older versions.
type MissReason struct{ Reason, ReflectResult uint8 }

func (p *MissReason) layout(c codec) {
	const reflected = 11
	wire.Selector(c.Codec, wire.U8, "reason", &p.Reason, reflected)
	if p.Reason == reflected {
		c.u8("reflect_result", &p.ReflectResult)
	}
}

type spellVisual [2]uint32

func (p *spellVisual) layout(c codec) { numbers(c, wire.U32, p[:], "visual", "script_visual") }

type powerLeft struct {
	kind   int8
	amount int32
}

func (p *powerLeft) layout(c codec) {
	wire.Int(c.Codec, wire.I8, "power_type", &p.kind)
	c.i32("amount", &p.amount)
}

type runeState struct {
	masks     [2]uint8
	cooldowns []uint8
}

func (p *runeState) layout(c codec) {
	numbers(c, wire.U8, p.masks[:], "before", "after")
	counted(c, "count", "cooldowns", &p.cooldowns, byteElement)
}

// SpellStart says that a unit has begun to cast.
type SpellStart struct {
	wire.FromServer
	Cast
}

// SpellGo says that a cast is complete, and whom it hits.
type SpellGo struct {
	wire.FromServer
	Cast

	log *advancedLog
}

func (p *SpellGo) layout(c codec) {
	p.Cast.layout(c)
	c.BitFields(func() { announce(c, "has_log", &p.log) })
	announced(c, "log", p.log, (*advancedLog).layout)
}

// SpellFailure says that a cast has failed or was interrupted.
type SpellFailure struct {
	wire.FromServer
	Caster, Cast GUID
	Spell        uint32
	Reason       uint16

	visual spellVisual
}

func (p *SpellFailure) layout(c codec) {
	c.guid("caster", &p.Caster)
	c.guid("cast", &p.Cast)
	c.u32("spell", &p.Spell)
	p.visual.layout(c)
	wire.Int(c.Codec, wire.U16, "reason", &p.Reason)
}
