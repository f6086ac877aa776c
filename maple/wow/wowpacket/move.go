package wowpacket

import (
	"github.com/maplewire/maplewire/maple"
	"github.com/maplewire/maplewire/maple/wire"
)

// An Action is what a [Move] reports. It selects the opcode.
type Action uint8

// The actions.
const (
	Heartbeat Action = iota // still moving as before
	StartForward
	StartBackward
	Stop
	StartStrafeLeft
	StartStrafeRight
	StopStrafe
	Jump
	StartTurnLeft
	StartTurnRight
	StopTurn
	SetRunMode
	SetWalkMode
	FallLand
	StartSwim
	StopSwim
	SetFacing
	SetPitch
)

// Move is a player's movement: the client's own, or another's as the server
// passes it on.
type Move struct {
	wire.Residue
	Dir    maple.Direction
	Action Action
	// GUID is who moves. Only a 3.3.5a client names itself.
	GUID GUID
	MoveInfo
}

// Direction returns p.Dir.
func (p *Move) Direction() maple.Direction { return p.Dir }

func (p *Move) layout(c codec) {
	if p.Dir == maple.ServerToClient || c.in(wrath) {
		c.pguid("guid", &p.GUID)
	}
	p.MoveInfo.layout(c)
}

// MoveInfo is where a unit is and how it moves. Its flags say which of the fields
// after FallTimeMS are on the wire; the bits differ by version.
type MoveInfo struct {
	// Flags has 1 for forward, 2 back, 4 and 8 strafe, 0x10 and 0x20 turn, 0x100 walk.
	Flags       uint32
	Flags2      uint16 // from 2.4.3 on
	TimeMS      uint32
	Position    Vec3
	Orientation float32
	FallTimeMS  uint32

	Transport *Transport
	Pitch     float32
	// ZSpeed, Cos, Sin and XYSpeed describe a jump.
	ZSpeed, Cos, Sin, XYSpeed float32
	SplineElevation           float32
}

func (p *MoveInfo) layout(c codec) {
	c.u32("flags", &p.Flags)
	if c.in(tbc | wrath) {
		wire.Int(c.Codec, pick(c, 0, wire.U8, wire.U16), "flags2", &p.Flags2)
	}
	c.u32("time_ms", &p.TimeMS)
	c.vec3("position", &p.Position)
	c.F32("orientation", &p.Orientation)
	if p.Flags&pick[uint32](c, 0x02000000, 0x200, 0x200) != 0 {
		part(c, &p.Transport).layout(c, p.Flags2)
	}
	if p.Flags&pick[uint32](c, 0x00200000, 0x02200000, 0x02200000) != 0 || c.in(wrath) && p.Flags2&0x20 != 0 {
		c.F32("pitch", &p.Pitch)
	}
	c.u32("fall_time_ms", &p.FallTimeMS)
	if p.Flags&pick[uint32](c, 0x2000, 0x1000, 0x1000) != 0 {
		c.F32("z_speed", &p.ZSpeed)
		c.F32("cos", &p.Cos)
		c.F32("sin", &p.Sin)
		c.F32("xy_speed", &p.XYSpeed)
	}
	if p.Flags&0x04000000 != 0 {
		c.F32("spline_elevation", &p.SplineElevation)
	}
}

// Transport is a unit's place on a boat, lift or vehicle.
type Transport struct {
	GUID              GUID
	Offset            Vec3
	OffsetOrientation float32
	Time              uint32 // from 2.4.3 on
	Seat              int8   // 3.3.5a
	Time2             uint32 // 3.3.5a, with bit 0x400 of the second flags
}

func (p *Transport) layout(c codec, flags2 uint16) {
	c.guidPackedInWrath("transport", &p.GUID)
	c.vec3("offset", &p.Offset)
	c.F32("offset_orientation", &p.OffsetOrientation)
	if c.in(tbc | wrath) {
		c.u32("transport_time", &p.Time)
	}
	if c.in(wrath) {
		wire.Int(c.Codec, wire.I8, "seat", &p.Seat)
		if flags2&0x400 != 0 {
			c.u32("transport_time2", &p.Time2)
		}
	}
}
