package testgame

import (
	"github.com/maplewire/maplewire/maple"
	"github.com/maplewire/maplewire/maple/fold"
	"github.com/maplewire/maplewire/maple/packet"
)

// The ids that the game shares with a real server.
const (
	RedPotion = 2000000
	// FirstMap is where a new explorer starts. Each portal adds as much to the map's id.
	FirstMap = 10000
	snail    = 100100
)

// WayToSnails is where the portal "out00" stands on a real server, on each map from [FirstMap] to the first snails.
var WayToSnails = []packet.Point{{X: 1077, Y: 480}, {X: 630, Y: 210}, {X: 1046, Y: 94}, {X: 975, Y: 151}}

// playing answers what the policies do not. They serve potions, attacks and pickups.
func (g *Game) playing() maple.Middleware {
	return maple.Chain(
		answer(g, func(_ *maple.Session, _ *Account, p *packet.WorldEntry) []maple.Packet {
			return g.enter(&packet.FieldSnapshot{FieldKey: 1, Character: g.Characters[p.CharacterID]})
		}),
		answer(g, func(s *maple.Session, _ *Account, p *packet.FieldTransfer) []maple.Packet {
			if p.LeaveCashShop {
				return reply(&packet.Redirect{Endpoint: g.World})
			}
			world := fold.World(s)
			return g.enter(&packet.FieldSnapshot{
				FieldKey: world.FieldEpoch + 1, MapID: world.MapID.Value + FirstMap, HP: int(world.Player.HP.Value),
			})
		}),
		answer(g, func(s *maple.Session, _ *Account, _ *packet.ChangeChannel) []maple.Packet {
			g.save(fold.World(s))
			return reply(&packet.Redirect{Endpoint: g.World})
		}),
		answer(g, func(s *maple.Session, _ *Account, p *packet.Chat) []maple.Packet {
			return reply(&packet.ChatRelay{Player: fold.World(s).CharacterID, Text: p.Text})
		}),
		maple.Answer(func(w maple.Writer, _ maple.Message, _ *packet.EnterCashShop) error {
			return w.SendMessage(maple.Plaintext(maple.ServerToClient, []byte{0x7F, 0}))
		}),
		maple.On(g.dropPotion),
	)
}

// enter adds the map's mobs to a snapshot. Their number varies.
func (g *Game) enter(snapshot *packet.FieldSnapshot) []maple.Packet {
	snapshot.ServerTime = packet.FileTime(g.newID())
	packets := reply(snapshot)
	if g.Empty {
		return packets
	}
	for x := range 1 + int(g.LastID%3) {
		body := packet.MobBody{Template: snail, Position: packet.Point{X: 100 * x}}
		packets = append(packets, &packet.MobEnter{Mob: packet.MobID(g.newID()), Body: body})
	}
	return packets
}

func (g *Game) dropPotion(w maple.Writer, m maple.Message, death *packet.MobLeave) error {
	if g.Stingy {
		return nil
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	me := fold.World(m.Session).CharacterID
	return w.Send(&packet.DropSpawn{
		Mode: packet.DropFalling, Drop: packet.DropID(g.newID()), Value: RedPotion, Source: death.Mob,
		Owners: [2]packet.CharacterID{me, me},
	})
}

// save keeps what play can change, for the character's next connection.
func (g *Game) save(world *fold.WorldState) {
	saved := g.Characters[world.CharacterID]
	saved.Stats.MapID, saved.Stats.HP = world.MapID.Value, int(world.Player.HP.Value)
	saved.Inventory.Use = nil
	for _, item := range world.Inventory.Items(packet.InventoryUse) {
		held := packet.HeldItem{Slot: item.Slot, Item: packet.Item{ID: item.ItemID, Quantity: item.Quantity}}
		saved.Inventory.Use = append(saved.Inventory.Use, held)
	}
}
