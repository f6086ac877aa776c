// Command captures writes the files that commands.sh times, into the directory that it is given.
package main

import (
	"errors"
	"log"
	"net/netip"
	"os"
	"path/filepath"
	"time"

	"github.com/maplewire/maplewire/internal/bench"
	"github.com/maplewire/maplewire/maple/capture"
	"github.com/maplewire/maplewire/maple/packet"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: captures DIRECTORY")
	}
	dir := os.Args[1]
	if err := errors.Join(
		write(filepath.Join(dir, "session.pcapng"), 1, bench.Frames),
		write(filepath.Join(dir, "tenfold.pcapng"), 1, 10*bench.Frames),
		write(filepath.Join(dir, "many.pcapng"), 16, bench.Frames),
	); err != nil {
		log.Fatal(err)
	}
}

// write makes a capture of sessions that run at the same time, with a segment for each frame.
func write(path string, sessions, frames int) error {
	hunt := bench.Hunt(packet.Classic300, frames)
	traffic, err := hunt.Wire()
	if err != nil {
		return err
	}
	f, err := os.Create(path)
	if err != nil {
		return err
	}
	w := capture.NewPcapWriter(f)
	conns := make([]*capture.PcapConn, sessions)
	for i := range conns {
		conns[i] = w.Open(hunt.Start, netip.AddrPortFrom(hunt.Info.Client.Addr(), uint16(50_000+i)), hunt.Info.Server)
	}
	var last time.Time
	for _, m := range traffic {
		for _, conn := range conns {
			conn.Send(m.Time, m.Dir, m.Bytes)
		}
		last = m.Time
	}
	for _, conn := range conns {
		conn.Close(last)
	}
	return errors.Join(w.Flush(), f.Close())
}
