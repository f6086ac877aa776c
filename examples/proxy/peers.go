package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"net"

	"github.com/maplewire/maplewire/maple"
	"github.com/maplewire/maplewire/maple/cipher"
	"github.com/maplewire/maplewire/maple/client"
	"github.com/maplewire/maplewire/maple/frame"
	"github.com/maplewire/maplewire/maple/packet"
)

// startGameServer sends one client its maximum HP, a line of chat and a loss of HP.
func startGameServer() (address string) {
	traffic := encrypt(
		&packet.StatUpdate{Stats: packet.Stats{}.With(packet.StatMaxHP, 222)},
		&packet.ChatRelay{Player: 7, Text: "Selling mesos"},
		&packet.StatUpdate{Stats: packet.Stats{}.With(packet.StatHP, 5)},
	)
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	go func() {
		defer listener.Close()
		conn := must(listener.Accept())
		defer conn.Close()
		must(conn.Write(traffic))
	}()
	return listener.Addr().String()
}

// encrypt returns the bytes that a GMS v83 server sends: a greeting, and then the packets.
func encrypt(packets ...maple.Packet) []byte {
	greeting := must(frame.NewGreeting(packet.GMS83, cipher.IV{1, 2, 3, 4}, cipher.IV{5, 6, 7, 8}))
	traffic := must(greeting.MarshalBinary())
	stream := greeting.Stream(maple.ServerToClient)
	for _, p := range packets {
		traffic = must(stream.Seal(traffic, must(packet.Table(packet.GMS83).Encode(p))))
	}
	return traffic
}

// playClient prints what a player would see, until the server hangs up.
func playClient(address string) {
	ctx := context.Background()
	c := must(client.Dial(ctx, address, client.Config{Connection: packet.World}))
	defer c.Close()
	for {
		p, err := client.Wait[maple.Packet](ctx, c)
		if errors.Is(err, maple.ErrClosed) {
			return
		}
		switch p := must(p, err).(type) {
		case *packet.ChatRelay:
			fmt.Printf("chat: %q\n", p.Text)
		case *packet.ServerMessage:
			fmt.Printf("notice: %q\n", p.Text)
		case *packet.StatUpdate:
			fmt.Println("stats:", p.Stats)
		}
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
