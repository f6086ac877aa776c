package main

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/maplewire/maplewire/maple"
	"github.com/maplewire/maplewire/maple/capture"
	"github.com/maplewire/maplewire/maple/cipher"
	"github.com/maplewire/maplewire/maple/client"
	"github.com/maplewire/maplewire/maple/frame"
	"github.com/maplewire/maplewire/maple/packet"
	"github.com/maplewire/maplewire/maple/redact"
)

const recordingPath = "testdata/gms83-world.pcapng"

// show prints the events of the policy.
var show = maple.On(func(_ maple.Writer, m maple.Message, e maple.Event) error {
	if !strings.HasPrefix(m.Name, "damage_") {
		return nil
	}
	details, err := redact.JSON(redact.ViewOf(m), e)
	fmt.Printf("%s %s\n", m.Name, details)
	return err
})

// playClient takes the place of the game. It sends the recorded client packets, and three hits.
func playClient(address string) {
	ctx := context.Background()
	c, err := client.Dial(ctx, address, client.Config{Connection: packet.World, Manual: true})
	check(err)
	hit := &packet.TakeDamage{Damage: 70}
	check(c.Send(ctx, append(recordedRequests(), hit, hit, hit)...))
	check(c.Close()) // it waits for the server to finish
}

func recordedRequests() []maple.Packet {
	var requests []maple.Packet
	collect := maple.HandlerFunc(func(_ maple.Writer, m maple.Message) error {
		if m.Kind == maple.KindFrame && m.Dir == maple.ClientToServer {
			requests = append(requests, m.Packet)
		}
		return nil
	})
	decode := maple.Chain(frame.Split(), cipher.Decrypt(), packet.Decode())
	check(capture.ServeFile(context.Background(), recordingPath, decode.Then(collect)))
	return requests
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
