package games

import (
	"errors"
	"io"
	"time"

	"github.com/maplewire/maplewire/maple"
	"github.com/maplewire/maplewire/maple/export"
	"github.com/maplewire/maplewire/maple/wire"
	"github.com/maplewire/maplewire/maple/wow/pkt"
	"github.com/maplewire/maplewire/maple/wow/wowpacket"
)

const (
	// pktLead is how long before its first packet a file starts. A reader of captures may hold back one
	// session while it serves a later one, and the format has no times before the start.
	pktLead = time.Hour
	// maxBeforeBuild limits the frames that wait until the client has named its build.
	maxBeforeBuild = 64
)

var errNoBuild = errors.New("a .pkt file must name the client's build, and the session does not: set its protocol")

// newPKT returns a writer of a .pkt file. A file names one client build, so create is called once for each.
func newPKT(create export.Create, options export.Options) *export.Writer {
	files := &pktFiles{create: create, byBuild: map[uint32]*pkt.Writer{}}
	open := func(c *export.Connection) (export.Sink, error) {
		files.hasSessions = true
		return (&pktConnection{Connection: c, files: files}).write, nil
	}
	return export.NewWithHooks(options, open, export.Hooks{Refill: new(wowRestorer).restore, Close: files.close})
}

type pktFiles struct {
	hasSessions bool
	create      export.Create
	byBuild     map[uint32]*pkt.Writer
	outputs     []io.Closer
}

func (f *pktFiles) open(build uint32, stream int, first time.Time) (*pkt.Writer, error) {
	if file := f.byBuild[build]; file != nil {
		return file, nil
	}
	out, err := f.create(stream)
	if err != nil {
		return nil, err
	}
	f.outputs = append(f.outputs, out)
	start := time.Unix(max(first.Add(-pktLead).Unix(), 0), 0)
	f.byBuild[build], err = pkt.NewWriter(out, build, start)
	return f.byBuild[build], err
}

func (f *pktFiles) close() (err error) {
	if f.hasSessions && len(f.byBuild) == 0 {
		return errNoBuild
	}
	for _, out := range f.outputs {
		err = errors.Join(err, out.Close())
	}
	f.outputs = nil
	return err
}

type pktConnection struct {
	*export.Connection
	files   *pktFiles
	waiting []waitingFrame // until the build is known
}

type waitingFrame struct {
	maple.Message
	opcodeSize int
}

func (c *pktConnection) write(m *maple.Message) error {
	size := wire.TableOf(c.Session).Format().OpcodeSize[m.Dir]
	if m.Kind == maple.KindFrame && len(m.Bytes) >= size {
		c.waiting = append(c.waiting, waitingFrame{*m, size})
	} else {
		c.Omit(m)
	}
	build := c.Session.Info.Build
	if build == 0 {
		build = wowpacket.BuildOf(c.Session.Info.Protocol)
	}
	switch {
	case build != 0:
		return c.writeWaiting(build)
	case len(c.waiting) > maxBeforeBuild:
		return errNoBuild
	case m.Kind == maple.KindClose: // the client never answered the challenge
		for _, frame := range c.waiting {
			c.Omit(&frame.Message)
		}
	}
	return nil
}

func (c *pktConnection) writeWaiting(build uint32) error {
	for _, frame := range c.waiting {
		file, err := c.files.open(build, c.Session.Info.Stream, frame.Time)
		if err != nil {
			return err
		}
		record := pkt.Record{
			Stream: c.Number - 1, Client: c.Client, Time: frame.Time, Dir: frame.Dir,
			Opcode: frame.Opcode, Body: frame.Bytes[frame.opcodeSize:],
		}
		if err := file.Write(record); err != nil {
			return err
		}
	}
	c.waiting = c.waiting[:0]
	return nil
}
