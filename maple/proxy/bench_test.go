package proxy_test

import (
	"io"
	"net"
	"runtime"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/maplewire/maplewire/internal/loopback"
	"github.com/maplewire/maplewire/maple"
	"github.com/maplewire/maplewire/maple/mapletest"
	"github.com/maplewire/maplewire/maple/packet"
	"github.com/maplewire/maplewire/maple/proxy"
)

// BenchmarkRelay has the server send each frame with a write of its own, as game servers
// do, and the client decrypt them. In a round trip the client also answers each one.
func BenchmarkRelay(b *testing.B) {
	for _, protocol := range protocols {
		traffic := worldTraffic(b, protocol)
		for _, load := range []struct {
			name string
			run  func(b *testing.B, client, server *loopback.Peer, traffic [][]byte)
		}{{"stream", stream}, {"round-trip", roundTrip}} {
			b.Run(protocol+"/"+load.name+"/bytes", func(b *testing.B) {
				client, server := byteRelay(b, protocol)
				load.run(b, client, server, traffic)
			})
			b.Run(protocol+"/"+load.name+"/chain", func(b *testing.B) {
				client, server := start(b, &proxy.Server{Handler: relay(), Connection: packet.World}).greet(b, protocol)
				load.run(b, client, server, traffic)
			})
		}
	}
}

func byteRelay(b *testing.B, protocol string) (client, server *loopback.Peer) {
	b.Helper()
	front, back := loopback.Listen(b), loopback.Listen(b)
	clientConn, far := loopback.Dial(b, front.Addr().String()), loopback.Dial(b, back.Addr().String())
	near := loopback.Accept(b, front)
	for _, ends := range [][2]net.Conn{{near, far}, {far, near}} {
		go func() { _, _ = io.Copy(ends[0], ends[1]) }()
	}
	return loopback.Greet(b, protocol, clientConn, loopback.Accept(b, back))
}

func stream(b *testing.B, client, server *loopback.Peer, traffic [][]byte) {
	b.Helper()
	b.ResetTimer()
	var sender errgroup.Group
	sender.Go(func() (err error) {
		for i := 0; i < b.N && err == nil; i++ {
			err = server.Send(traffic[i%len(traffic)])
		}
		return err
	})
	for range b.N {
		if _, err := client.Receive(); err != nil {
			b.Fatal(err)
		}
	}
	require.NoError(b, sender.Wait())
	b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "frames/s")
}

func roundTrip(b *testing.B, client, server *loopback.Peer, traffic [][]byte) {
	b.Helper()
	for i := 0; b.Loop(); i++ {
		server.Pass(b, client, traffic[i%len(traffic)])
		client.Pass(b, server, unknown)
	}
	b.ReportMetric(2*float64(b.N)/b.Elapsed().Seconds(), "frames/s")
}

// BenchmarkIdleSessions counts the test's own two sockets for each session too.
func BenchmarkIdleSessions(b *testing.B) {
	const sessions = 1000
	traffic := slices.Repeat(worldTraffic(b, packet.Classic300), 5)
	for b.Loop() {
		server := &proxy.Server{Handler: relay(), Connection: packet.World}
		r, before := start(b, server), memoryInUse()
		var ends []net.Conn
		for range sessions {
			client, upstream := r.greet(b, packet.Classic300)
			require.NoError(b, upstream.Send(traffic...))
			client.Expect(b, traffic...)
			client.Pass(b, upstream, unknown)
			ends = append(ends, client.Conn, upstream.Conn)
		}
		b.ReportMetric(float64(memoryInUse()-before)/sessions/1024, "KiB/session")
		require.NoError(b, server.Close())
		for _, conn := range ends {
			_ = conn.Close()
		}
	}
}

// memoryInUse collects a few times, since each cycle shrinks a stack by half at most.
func memoryInUse() int64 {
	for range 3 {
		runtime.GC()
	}
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapInuse + stats.StackInuse)
}

// worldTraffic returns the plaintexts that the server sends in a short world session.
func worldTraffic(b *testing.B, protocol string) (plaintexts [][]byte) {
	b.Helper()
	require.NoError(b, mapletest.World(protocol).Serve(b.Context(), relay(watch(func(m maple.Message) {
		if m.Kind == maple.KindFrame && m.Dir == maple.ServerToClient {
			plaintexts = append(plaintexts, m.Bytes)
		}
	}))))
	return plaintexts
}
