// Replay serves a recorded world session with one thing changed: the character ends with
// 1 HP. It connects to itself, and prints the stat updates as they are sent.
//
//	go run ./examples/replay
package main

import (
	"context"
	"io"
	"log"
	"net"
	"os"

	"github.com/maplewire/maplewire/maple"
	"github.com/maplewire/maplewire/maple/cipher"
	"github.com/maplewire/maplewire/maple/fold"
	"github.com/maplewire/maplewire/maple/frame"
	"github.com/maplewire/maplewire/maple/packet"
	"github.com/maplewire/maplewire/maple/replay"
	"github.com/maplewire/maplewire/maple/report"
)

func main() {
	if err := run(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context) error {
	source, err := replay.Load(ctx, "testdata/gms83-world.pcapng", -1)
	if err != nil {
		return err
	}
	// A game client would speak its part. This one only listens, so nothing waits for it.
	edits := []replay.Edit{replay.AppendHP(1)}
	for i := range source.World().Packets.FromClient {
		edits = append(edits, replay.DropClientFrame(i))
	}
	script, err := replay.NewScript(source, replay.Options{Edits: edits})
	if err != nil {
		return err
	}

	stages := maple.Chain(frame.Split(), cipher.Decrypt(), packet.Decode(), fold.Track())
	show := report.Only(report.Filter{Opcodes: []string{"stat_changed"}}).Then(&report.Printer{Out: os.Stdout})
	server := &replay.Server{Handler: maple.Chain(stages, maple.Tap(show)).Then(replay.Play(script))}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	go server.Serve(listener) //nolint:errcheck // it ends with ErrServerClosed
	defer server.Close()

	client, err := net.Dial("tcp", listener.Addr().String())
	if err != nil {
		return err
	}
	defer client.Close()
	_, err = io.Copy(io.Discard, client)
	return err
}
