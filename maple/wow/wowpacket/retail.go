package wowpacket

import (
	"sync"

	"github.com/maplewire/maplewire/maple/category"
	"github.com/maplewire/maplewire/maple/wire"
	"github.com/maplewire/maplewire/maple/wow/internal/retail"
)

// retailTable returns the table of a patch of 11.2. Two of its packets have the types of the older versions.
func retailTable(protocol string, patch retail.Patch) func() *wire.Table {
	return sync.OnceValue(func() *wire.Table {
		answer := wire.Spec{Opcode: 0x34005F, Name: "CMSG_READY_CHECK_RESPONSE", Category: category.Group}
		complete := wire.Spec{Opcode: 0x4B0009, Name: "SMSG_QUEST_UPDATE_COMPLETE", Category: category.Quest}
		layouts := append(retail.Layouts(patch),
			wire.Define(answer, (*AnswerReadyCheck).retailLayout),
			wire.Define(complete, layoutIn[QuestUpdateComplete](wrath)))
		return wire.NewTable(wire.Format{Name: protocol, OpcodeSize: [2]int{4, 4}, Trailing: true}, layouts...)
	})
}

func (p *AnswerReadyCheck) retailLayout(c *wire.Codec) {
	c.BitFields(func() {
		c.Bit("ready", &p.Ready)
		c.Bit("has_party_index", &p.hasPartyIndex)
	})
	if p.hasPartyIndex {
		wire.Int(c, wire.U8, "party_index", &p.partyIndex)
	}
}
