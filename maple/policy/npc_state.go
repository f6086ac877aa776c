package policy

import (
	"github.com/maplewire/maplewire/maple"
	"github.com/maplewire/maplewire/maple/fold"
	"github.com/maplewire/maplewire/maple/packet"
)

// NPCState returns the policy "npc_state", for protocol 300. It echoes what the client
// says an NPC on the field does.
func NPCState() maple.Middleware {
	return New("npc_state", func(reply *Reply, m maple.Message, submit *packet.NPCStateSubmit) error {
		if fold.World(m.Session).NPCs[submit.NPC] == nil {
			return NotOnField
		}
		reply.Send(submit.Echo())
		return nil
	})
}
