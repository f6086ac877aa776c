package wowpacket

import (
	"strconv"

	"github.com/maplewire/maplewire/maple/wire"
)

// UpdateObject creates, changes and removes the objects that the player can see. One with more
// than 65,536 blocks is invalid.
type UpdateObject struct {
	wire.FromServer
	// Compressed selects the opcode whose body is a zlib stream.
	Compressed   bool
	HasTransport bool // before 3.3.5a
	Blocks       []Block
}

func (p *UpdateObject) layout(c codec) {
	if p.Compressed {
		c.Zlib("data", MaxInflated, func() { p.content(c) })
	} else {
		p.content(c)
	}
}

func (p *UpdateObject) content(c codec) {
	count := c.Count(wire.U32, "count", len(p.Blocks))
	c.limitParts(count)
	if c.in(vanilla | tbc) {
		c.Bool("has_transport", &p.HasTransport)
	}
	repeat(c, "blocks", count, &p.Blocks, (*Block).layout)
}

// A BlockType says what a [Block] does, and which of its fields it has.
type BlockType uint8

// The types of block.
const (
	BlockValues     BlockType = iota // GUID and the Fields that changed
	BlockMovement                    // GUID and Movement
	BlockCreate                      // GUID, ObjectType, Movement and the Fields that are not zero
	BlockSpawn                       // the same, for an object that has just spawned
	BlockOutOfRange                  // the GUIDs that leave the view
	BlockNear                        // the GUIDs that are near
)

// An ObjectType is the class of an object.
type ObjectType uint8

// The types of object.
const (
	TypeItem ObjectType = iota + 1
	TypeBag
	TypeUnit
	TypePlayer
	TypeGameObject
	TypeDynamicObject
	TypeCorpse
)

var objectTypeNames = [...]string{"object", "item", "bag", "unit", "player", "game_object", "dynamic_object", "corpse"}

// String returns the type in snake case, such as "game_object".
func (t ObjectType) String() string {
	if int(t) < len(objectTypeNames) {
		return objectTypeNames[t]
	}
	return strconv.Itoa(int(t))
}

// MarshalText returns the same as String.
func (t ObjectType) MarshalText() ([]byte, error) { return []byte(t.String()), nil }

// IsUnit reports whether objects of this type have the [UnitFields].
func (t ObjectType) IsUnit() bool { return t == TypeUnit || t == TypePlayer }

// A Block is one step of an [UpdateObject].
type Block struct {
	Type       BlockType
	ObjectType ObjectType
	GUID       GUID
	Movement   *Movement
	// Fields is in ascending order of index.
	Fields []Field
	GUIDs  []GUID

	maskWords int
}

func (p *Block) layout(c codec) {
	wire.Enum(c.Codec, wire.U8, "type", &p.Type,
		BlockValues, BlockMovement, BlockCreate, BlockSpawn, BlockOutOfRange, BlockNear)
	switch p.Type {
	case BlockValues:
		c.pguid("guid", &p.GUID)
		p.fields(c, p.GUID.IsUnit())
	case BlockMovement:
		c.guidPackedInWrath("guid", &p.GUID)
		part(c, &p.Movement).layout(c)
	case BlockCreate, BlockSpawn:
		c.pguid("guid", &p.GUID)
		wire.Int(c.Codec, wire.U8, "object_type", &p.ObjectType)
		part(c, &p.Movement).layout(c)
		p.fields(c, p.ObjectType.IsUnit())
	case BlockOutOfRange, BlockNear:
		counted(c, wire.U32, "guid_count", "guids", &p.GUIDs, func(g *GUID, c codec) { c.pguid("guid", g) })
	}
}

// DestroyObject removes an object from the view.
type DestroyObject struct {
	wire.FromServer
	GUID GUID
	Died bool // 3.3.5a
}

func (p *DestroyObject) layout(c codec) {
	c.guid("guid", &p.GUID)
	if c.in(wrath) {
		c.Bool("died", &p.Died)
	}
}
