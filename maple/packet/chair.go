package packet

import (
	"github.com/maplewire/maplewire/maple/category"
	"github.com/maplewire/maplewire/maple/wire"
)

func classicChairLayouts() []*wire.Layout {
	return []*wire.Layout{
		wire.Define(onField(49, "chair_sit", category.Movement, wire.Live), (*ChairSit).classic),
		wire.Define(onField(82, "chair_recovery", category.Resource, wire.Live), noBody[*ChairRecovery]),
		wire.Define(onField(48, "chair_stand", category.Movement, wire.Live), (*ChairStand).classic),
	}
}

// ChairSit tells a protocol 300 server that the character sits down on a chair of [InventorySetup].
type ChairSit struct {
	wire.FromClient
	ItemID uint32
}

func (p *ChairSit) classic(c *wire.Codec) { wire.Int(c, wire.U32, "item_id", &p.ItemID) }

// ChairRecovery is what the client sends 20 seconds after [ChairSit] if it is still seated.
type ChairRecovery struct{ wire.FromClient }

// ChairStand is the client's request to stand up. With no answer, it repeats it at the next
// try to move.
type ChairStand struct{ wire.FromClient }

func (*ChairStand) classic(c *wire.Codec) { c.Const(wire.I16, "marker", -1) }
