package games_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/maplewire/maplewire/maple"
	"github.com/maplewire/maplewire/maple/capture"
	"github.com/maplewire/maplewire/maple/games"
	"github.com/maplewire/maplewire/maple/report"
)

func ExampleConfig_Serve() {
	file, err := os.Open("../../testdata/gms83-session.pcapng")
	if err != nil {
		log.Fatal(err)
	}
	defer file.Close()

	_, err = games.Config{}.Serve(context.Background(), capture.Options{}, file, func(g games.Game) maple.Handler {
		return g.Stages().Then(report.Analyze(report.Options{Game: g.Report}, func(r *report.Report) {
			fmt.Println(g.Name, r.Info.Protocol, r.Info.Connection, r.Summary.Valid)
		}))
	})
	fmt.Println(err)
	// Output:
	// maplestory gms83 login true
	// maplestory gms83 world true
	// <nil>
}
