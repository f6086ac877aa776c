// Readycheck is a World of Warcraft proxy that answers ready checks, and runs towards
// the unit with the skull marker. It starts its own test server and client on loopback,
// and prints how long the server waited for each reaction. Then it answers a ready
// check of 11.2, from plaintext packets.
//
//	go run ./examples/readycheck
package main

import (
	"log"
	"math"
	"os"

	"github.com/maplewire/maplewire/maple"
	"github.com/maplewire/maplewire/maple/proxy"
	"github.com/maplewire/maplewire/maple/wow"
	"github.com/maplewire/maplewire/maple/wow/wowfold"
	"github.com/maplewire/maplewire/maple/wow/wowpacket"
)

func newProxy(upstream string, key wow.Key) *proxy.Server {
	stages := maple.Chain(wow.Stages(wow.WithKeys(key)), maple.Answer(answer[*wowpacket.ReadyCheck]), maple.On(follow))
	return &proxy.Server{Handler: stages.Then(proxy.Forward()), Upstream: upstream}
}

// answer replies to the server in the client's place. Check is a packet or an event.
func answer[Check any](w maple.Writer, _ maple.Message, _ Check) error {
	return w.Send(&wowpacket.AnswerReadyCheck{Ready: true})
}

// follow starts to run towards a unit when it gets the skull marker.
func follow(w maple.Writer, m maple.Message, marked *wowfold.RaidTargetChanged) error {
	world := wowfold.World(m.Session)
	player, target := world.Player, world.Objects[marked.Target]
	placed := player != nil && target != nil && player.Position != nil && target.Position != nil
	if marked.Icon != wowpacket.Skull || !placed {
		return nil
	}
	from, to := *player.Position, *target.Position
	bearing := math.Atan2(float64(to.Y-from.Y), float64(to.X-from.X))
	orientation := float32(math.Mod(bearing+2*math.Pi, 2*math.Pi))
	const forward = 1
	return w.Send(&wowpacket.Move{
		Dir: maple.ClientToServer, Action: wowpacket.StartForward, GUID: player.GUID,
		MoveInfo: wowpacket.MoveInfo{Flags: forward, Position: from, Orientation: orientation},
	})
}

func main() {
	if err := run(os.Stdout); err != nil {
		log.Fatal(err)
	}
	if err := runRetail(os.Stdout); err != nil {
		log.Fatal(err)
	}
}
