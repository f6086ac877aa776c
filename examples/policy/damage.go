package main

import (
	"github.com/maplewire/maplewire/maple"
	"github.com/maplewire/maplewire/maple/fold"
	"github.com/maplewire/maplewire/maple/packet"
	"github.com/maplewire/maplewire/maple/policy"
)

const alreadyDead fold.Reason = "already_dead"

var takeDamage = policy.New("damage", func(reply *policy.Reply, m maple.Message, hit *packet.TakeDamage) error {
	hp, known := fold.World(m.Session).Player.HP.Get()
	switch {
	case !known:
		return policy.StateUnknown
	case hp == 0:
		return alreadyDead
	}
	left := max(hp-int64(max(hit.Damage, 0)), 0)
	reply.Send(&packet.StatUpdate{Unlock: true, Stats: packet.Stats{}.With(packet.StatHP, left)})
	reply.Change("hp", hp, left)
	return nil
})
