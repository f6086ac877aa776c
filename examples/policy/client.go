package main

import (
	"io"
	"net"
	"net/netip"

	"github.com/maplewire/maplewire/maple"
	"github.com/maplewire/maplewire/maple/mapletest"
	"github.com/maplewire/maplewire/maple/packet"
)

// playClient stands in for the game: it sends the client's part of the fixture, and three hits.
func playClient(address string) {
	hit := &packet.TakeDamage{Damage: 70}
	traffic, err := mapletest.World(packet.GMS83).Add(hit, hit, hit).Wire()
	check(err)
	conn, err := net.DialTCP("tcp", nil, net.TCPAddrFromAddrPort(netip.MustParseAddrPort(address)))
	check(err)
	defer conn.Close()
	for _, m := range traffic {
		if m.Dir == maple.ClientToServer {
			_, err = conn.Write(m.Bytes)
			check(err)
		}
	}
	check(conn.CloseWrite())
	_, err = io.Copy(io.Discard, conn)
	check(err)
}
