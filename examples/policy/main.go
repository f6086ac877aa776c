// Policy is a replay server with a new policy: after the recording, hits cost HP. It connects
// to itself, takes three hits, and prints the policy's events.
//
//	go run ./examples/policy
package main

import (
	"context"
	"fmt"
	"log"
	"net"
	"strings"

	"github.com/maplewire/maplewire/maple"
	"github.com/maplewire/maplewire/maple/cipher"
	"github.com/maplewire/maplewire/maple/fold"
	"github.com/maplewire/maplewire/maple/frame"
	"github.com/maplewire/maplewire/maple/packet"
	"github.com/maplewire/maplewire/maple/redact"
	"github.com/maplewire/maplewire/maple/replay"
)

func main() {
	source, err := replay.Load(context.Background(), "testdata/gms83-world.pcapng", -1)
	check(err)
	script, err := replay.NewScript(source, replay.Options{HoldOpen: replay.Forever})
	check(err)

	stages := maple.Chain(frame.Split(), cipher.Decrypt(), packet.Decode(), fold.Track())
	server := &replay.Server{Handler: maple.Chain(stages, takeDamage, show).Then(replay.Play(script))}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(err)
	go server.Serve(listener) //nolint:errcheck // it ends with ErrServerClosed
	defer server.Close()

	playClient(listener.Addr().String())
}

var show = maple.On(func(_ maple.Writer, m maple.Message, e maple.Event) error {
	if !strings.HasPrefix(m.Name, "damage_") {
		return nil
	}
	details, err := redact.JSON(redact.ViewOf(m), e)
	fmt.Printf("%s %s\n", m.Name, details)
	return err
})

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
