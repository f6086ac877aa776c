package mobmove_test

import (
	"context"
	"fmt"
	"log"

	"github.com/maplewire/maplewire/maple/mapletest"
	"github.com/maplewire/maplewire/maple/mobmove"
	"github.com/maplewire/maplewire/maple/packet"
)

// The recording shows its mob walk 30 pixels to the left, and ends with one at x = 220.
func ExamplePlanner_Check() {
	ctx, recording := context.Background(), mapletest.World(packet.Classic300)
	var evidence mobmove.Evidence
	if err := recording.Serve(ctx, stages.Then(&evidence)); err != nil {
		log.Fatal(err)
	}
	for _, x := range []int{130, 125} {
		planner, err := mobmove.New(&evidence, mobmove.Options{
			First: mobmove.Composed(4, mobmove.Target{X: x, Y: -200, Foothold: 7}),
		})
		if err != nil {
			log.Fatal(err)
		}
		if err := recording.Serve(ctx, stages.Then(planner.Check())); err != nil {
			fmt.Println(err)
			continue
		}
		fmt.Println(planner.Status().Planned, "packets")
	}
	// Output:
	// 3 packets
	// mob movement decision 1: no sequence of up to 4 paths moves by (-95, 0)
}
