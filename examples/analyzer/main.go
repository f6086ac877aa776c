// Analyzer follows a character through a capture: it prints each change of HP and each
// mob that leaves, and at the end of a world session where the character is.
//
//	go run ./examples/analyzer [CAPTURE]
package main

import (
	"context"
	"fmt"
	"io"
	"log"
	"os"

	"github.com/maplewire/maplewire/maple"
	"github.com/maplewire/maplewire/maple/alias"
	"github.com/maplewire/maplewire/maple/capture"
	"github.com/maplewire/maplewire/maple/cipher"
	"github.com/maplewire/maplewire/maple/fold"
	"github.com/maplewire/maplewire/maple/frame"
	"github.com/maplewire/maplewire/maple/packet"
)

func main() {
	path := "testdata/gms83-session.pcapng"
	if len(os.Args) > 1 {
		path = os.Args[1]
	}
	if err := capture.ServeFile(context.Background(), path, analyzer(os.Stdout)); err != nil {
		log.Fatal(err)
	}
}

func analyzer(out io.Writer) maple.Handler {
	stages := maple.Chain(frame.Split(), cipher.Decrypt(), packet.Decode(), fold.Track())

	// An event says what changed.
	health := maple.On(func(_ maple.Writer, m maple.Message, e *fold.StatsChanged) (err error) {
		if hp, ok := e.Changes[packet.StatHP]; ok {
			_, err = fmt.Fprintf(out, "frame %d: HP %s -> %d\n", m.Index, hp.Previous, hp.Current)
		}
		return err
	})

	// A packet has the real id, and the session has a stand-in that is safe to show.
	deaths := maple.On(func(_ maple.Writer, m maple.Message, p *packet.MobLeave) error {
		_, err := fmt.Fprintf(out, "frame %d: %s leaves\n", m.Index, alias.Of(m.Session).Name("mob", uint64(p.Mob)))
		return err
	})

	// The last handler is the application. The state is there at any moment.
	return maple.Chain(stages, health, deaths).Then(maple.HandlerFunc(func(_ maple.Writer, m maple.Message) (err error) {
		if m.Kind == maple.KindClose && m.Session.Info.Connection == packet.World {
			world := fold.World(m.Session)
			_, err = fmt.Fprintf(out, "ends at level %s on map %s\n", world.Player.Level, world.MapID)
		}
		return err
	}))
}
