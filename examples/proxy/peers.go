package main

import (
	"context"
	"fmt"
	"io"
	"log"
	"net"

	"github.com/maplewire/maplewire/maple"
	"github.com/maplewire/maplewire/maple/cipher"
	"github.com/maplewire/maplewire/maple/frame"
	"github.com/maplewire/maplewire/maple/mapletest"
	"github.com/maplewire/maplewire/maple/packet"
)

// startGameServer serves one client a map, a line of chat and a loss of HP.
func startGameServer() (address string) {
	traffic := must(mapletest.Entry(packet.GMS83).Add(
		&packet.ChatRelay{Player: mapletest.Player, Text: "Selling mesos"},
		&packet.StatUpdate{Stats: packet.Stats{}.With(packet.StatHP, 5)},
	).Wire())
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	go func() {
		defer listener.Close()
		conn := must(listener.Accept())
		defer conn.Close()
		for _, m := range traffic {
			if m.Dir == maple.ServerToClient {
				must(conn.Write(m.Bytes))
			}
		}
	}()
	return listener.Addr().String()
}

// playClient prints what a player would see.
func playClient(address string) {
	screen := maple.HandlerFunc(func(_ maple.Writer, m maple.Message) error {
		switch p := m.Packet.(type) {
		case *packet.ChatRelay:
			fmt.Printf("chat: %q\n", p.Text)
		case *packet.ServerMessage:
			fmt.Printf("notice: %q\n", p.Text)
		case *packet.StatUpdate:
			fmt.Println("stats:", p.Stats)
		}
		return nil
	})
	conn := must(net.Dial("tcp", address))
	defer conn.Close()
	client := maple.Chain(frame.Split(), cipher.Decrypt(), packet.Decode()).Then(screen)
	session := must(maple.NewSession(context.Background(), client, maple.Config{Info: maple.Info{Connection: packet.World}}))
	must(0, session.Close(session.Feed(maple.ServerToClient, must(io.ReadAll(conn)))))
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
