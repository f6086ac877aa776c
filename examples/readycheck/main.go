// Readycheck is a World of Warcraft proxy that answers ready checks, and runs towards
// the unit with the skull marker. It starts a test server and a client of its own on
// the loopback interface, and prints how long the server waited for each reaction.
package main

import (
	"io"
	"log"
	"math"
	"net"
	"os"

	"github.com/maplewire/maplewire/maple"
	"github.com/maplewire/maplewire/maple/proxy"
	"github.com/maplewire/maplewire/maple/wow"
	"github.com/maplewire/maplewire/maple/wow/wowfold"
	"github.com/maplewire/maplewire/maple/wow/wowpacket"
)

func answer(w maple.Writer, _ maple.Message, _ *wowpacket.ReadyCheck) error {
	return w.Send(&wowpacket.AnswerReadyCheck{Ready: true})
}

func follow(w maple.Writer, m maple.Message, marked *wowfold.RaidTargetChanged) error {
	world := wowfold.World(m.Session)
	player, target := world.Player, world.Objects[marked.Target]
	if marked.Icon != wowpacket.Skull || player == nil || target == nil || player.Position == nil || target.Position == nil {
		return nil
	}
	from, to := *player.Position, *target.Position
	bearing := math.Atan2(float64(to.Y-from.Y), float64(to.X-from.X))
	const forward = 1
	return w.Send(&wowpacket.Move{
		Dir: maple.ClientToServer, Action: wowpacket.StartForward, GUID: player.GUID,
		MoveInfo: wowpacket.MoveInfo{Flags: forward, Position: from, Orientation: float32(math.Mod(bearing+2*math.Pi, 2*math.Pi))},
	})
}

func run(out io.Writer) error {
	raid, err := newRaid(out)
	if err != nil {
		return err
	}
	defer raid.listener.Close()

	stages := maple.Chain(wow.Stages(wow.WithKeys(raid.key)), maple.Answer(answer), maple.On(follow))
	relay := &proxy.Server{Handler: stages.Then(proxy.Forward()), Upstream: raid.listener.Addr().String()}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	go relay.Serve(listener) //nolint:errcheck // it ends when it is closed
	defer relay.Close()

	return raid.play(listener.Addr().String())
}

func main() {
	if err := run(os.Stdout); err != nil {
		log.Fatal(err)
	}
}
