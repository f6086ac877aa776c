package retail

import "github.com/maplewire/maplewire/maple/wire"

// ReadyCheck asks whether the player is ready.
type ReadyCheck struct {
	wire.FromServer
	// PartyIndex is 0 for the player's own group, and 1 for one that a queue has made.
	PartyIndex       uint8
	Party, Initiator GUID
	DurationMS       int64
}

func (p *ReadyCheck) layout(c codec) {
	c.u8("party_index", &p.PartyIndex)
	c.guid("party", &p.Party)
	c.guid("initiator", &p.Initiator)
	wire.Int(c.Codec, wire.I64, "duration_ms", &p.DurationMS)
}

// ReadyCheckConfirm passes a member's answer on.
type ReadyCheckConfirm struct {
	wire.FromServer
	Party, Player GUID
	Ready         bool
}

func (p *ReadyCheckConfirm) layout(c codec) {
	c.guid("party", &p.Party)
	c.guid("player", &p.Player)
	c.flag("ready", &p.Ready)
}

// ReadyCheckFinished ends a ready check.
type ReadyCheckFinished struct {
	wire.FromServer
	PartyIndex uint8
	Party      GUID
}

func (p *ReadyCheckFinished) layout(c codec) {
	c.u8("party_index", &p.PartyIndex)
	c.guid("party", &p.Party)
}

// RaidTargetUpdate says which units have icons.
type RaidTargetUpdate struct {
	wire.FromServer
	// Full selects the opcode that lists all icons in use. The other has exactly one, and a Setter.
	Full       bool
	PartyIndex uint8
	Setter     GUID
	Icons      []RaidTarget
}

const lastIcon = 7

// A RaidTarget is an icon and the unit that has it. A zero Target clears the icon.
type RaidTarget struct {
	Icon   uint8
	Target GUID
}

func (p *RaidTargetUpdate) layout(c codec) {
	c.u8("party_index", &p.PartyIndex)
	if p.Full {
		counted(c, "count", "icons", &p.Icons, func(t *RaidTarget, c codec) {
			c.guid("target", &t.Target)
			wire.Range(c.Codec, wire.U8, "icon", &t.Icon, 0, lastIcon)
		})
		return
	}
	if c.Decoding() {
		p.Icons = make([]RaidTarget, 1)
	}
	if len(p.Icons) != 1 {
		c.Check(false, "a change has exactly one icon")
		return
	}
	wire.Range(c.Codec, wire.U8, "icon", &p.Icons[0].Icon, 0, lastIcon)
	c.guid("target", &p.Icons[0].Target)
	c.guid("setter", &p.Setter)
}

// WorldMarkers lists the markers that a raid has put on the ground.
type WorldMarkers struct {
	wire.FromServer
	PartyIndex uint8
	// Active has a bit for each marker on the ground. Markers are in the order of these bits, lowest first.
	Active  uint32
	Markers []WorldMarker
}

// A WorldMarker is the place of one marker.
type WorldMarker struct {
	Transport GUID
	Map       uint32
	Position  Vec3
}

func (p *WorldMarkers) layout(c codec) {
	c.u8("party_index", &p.PartyIndex)
	c.u32("active", &p.Active)
	repeat(c, "markers", c.countInBits(4, "count", len(p.Markers)), &p.Markers, func(m *WorldMarker, c codec) {
		c.guid("transport", &m.Transport)
		c.u32("map", &m.Map)
		c.vec3("position", &m.Position)
	})
}
