package export_test

import (
	"bytes"
	"context"
	"fmt"
	"log"

	"github.com/maplewire/maplewire/maple"
	"github.com/maplewire/maplewire/maple/capture"
	"github.com/maplewire/maplewire/maple/cipher"
	"github.com/maplewire/maplewire/maple/export"
	"github.com/maplewire/maplewire/maple/frame"
	"github.com/maplewire/maplewire/maple/packet"
)

func ExampleNewCapture() {
	ctx, stages := context.Background(), maple.Chain(frame.Split(), cipher.Decrypt(), packet.Decode())
	var safe bytes.Buffer
	w := export.NewCapture(&safe, export.Options{})
	if err := capture.ServeFile(ctx, "../../testdata/gms83-login.pcapng", stages.Then(w)); err != nil {
		log.Fatal(err)
	}
	if _, err := w.Close(); err != nil {
		log.Fatal(err)
	}

	show := maple.On(func(_ maple.Writer, _ maple.Message, p *packet.Handoff) error {
		fmt.Println(p.Endpoint.Addr(), p.CharacterID)
		return nil
	})
	if _, err := (capture.Options{}).Serve(ctx, &safe, maple.Chain(stages, show).Then(nil)); err != nil {
		log.Fatal(err)
	}
	// Output: 198.18.0.2 900000002
}
