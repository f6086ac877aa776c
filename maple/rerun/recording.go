package rerun

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/maplewire/maplewire/internal/folders"
	"github.com/maplewire/maplewire/maple"
	"github.com/maplewire/maplewire/maple/capture"
	"github.com/maplewire/maplewire/maple/cipher"
	"github.com/maplewire/maplewire/maple/frame"
	"github.com/maplewire/maplewire/maple/packet"
	"github.com/maplewire/maplewire/maple/wire"
)

// maxFrames limits a recording, which is held in memory.
const maxFrames = 500_000

// A Recording holds the connections of one client. [Load] reads one. It is also a [maple.Handler], so you
// can fill it yourself, from any driver, below packet.Decode. The zero value is empty. [Run] does not change it.
type Recording struct {
	mu          sync.Mutex
	frames      int
	connections []*connection
	open        map[*maple.Session]*connection
}

// A connection is one recorded session.
type connection struct {
	info   maple.Info
	table  *wire.Table
	rules  packet.Rules
	frames []maple.Message
	end    time.Time
	gap    bool
}

// Load reads files of any format that package capture reads. A folder stands for the recordings in and below
// it. decode is the chain up to packet.Decode. Nil means the built-in versions.
func Load(ctx context.Context, decode maple.Middleware, paths ...string) (*Recording, error) {
	files, err := folders.Expand(paths...)
	if err != nil {
		return nil, err
	}
	r := new(Recording)
	handler := orUsual(decode).Then(r)
	for _, file := range files {
		err := file.Err
		if err == nil {
			err = capture.ServeFile(ctx, file.Path, handler)
		}
		if err != nil && !file.IsStranger(err) {
			return nil, fmt.Errorf("reading %s: %w", file.Path, err)
		}
	}
	return r, nil
}

func orUsual(decode maple.Middleware) maple.Middleware {
	if decode != nil {
		return decode
	}
	return maple.Chain(frame.Split(), cipher.Decrypt(), packet.Decode())
}

// ServeMessage adds m to the recording.
func (r *Recording) ServeMessage(w maple.Writer, m maple.Message) error {
	if m.Kind == maple.KindOpen {
		return maple.Stage{Name: "rerun.Recording", Needs: maple.Decoded, Source: "packet.Decode"}.Open(nil, w, m)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	s := m.Session
	c := r.open[s]
	if c == nil {
		if r.open == nil {
			r.open = map[*maple.Session]*connection{}
		}
		c = new(connection)
		r.open[s], r.connections = c, append(r.connections, c)
	}
	c.info, c.table, c.rules, c.end = s.Info, wire.TableOf(s), packet.RulesOf(s), m.Time
	switch m.Kind {
	case maple.KindClose:
		delete(r.open, s)
	case maple.KindGap:
		c.gap = true
	case maple.KindFrame:
		r.frames++
		if r.frames > maxFrames {
			return fmt.Errorf("a recording to rerun may have at most %d frames", maxFrames)
		}
		m.Session = nil
		c.frames = append(c.frames, m)
	default:
	}
	return nil
}

// playable returns the connections that have a request, in the order in which they began.
// If streams is not empty, it names those to take.
func (r *Recording) playable(streams []int) ([]*connection, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	list := slices.DeleteFunc(slices.Clone(r.connections), func(c *connection) bool {
		return c.lastRequest() == nil || len(streams) > 0 && !slices.Contains(streams, c.info.Stream)
	})
	for _, stream := range streams {
		if !slices.ContainsFunc(list, func(c *connection) bool { return c.info.Stream == stream }) {
			return nil, fmt.Errorf("the recording has no stream %d with a request in it", stream)
		}
	}
	if len(list) == 0 {
		return nil, errors.New("the recording has no request from a MapleStory client")
	}
	slices.SortStableFunc(list, func(a, b *connection) int { return a.frames[0].Time.Compare(b.frames[0].Time) })
	for i, c := range list {
		switch {
		case c.gap:
			return nil, fmt.Errorf("connection %d of the recording has lost frames, so it cannot be rerun", i+1)
		case c.table == nil || c.table.LayoutOf(&packet.WorldEntry{}) == nil:
			return nil, fmt.Errorf("version %q has no layouts for a session: describe it as a fork", c.info.Protocol)
		case i > 0 && list[i-1].lastRequest().Time.After(c.frames[0].Time):
			return nil, fmt.Errorf("streams %d and %d of the recording overlap: select the streams of one client",
				list[i-1].info.Stream, c.info.Stream)
		}
	}
	return list, nil
}

// lastRequest returns the last frame in which the client asked for something, or nil.
func (c *connection) lastRequest() *maple.Message {
	for i := len(c.frames) - 1; i >= 0; i-- {
		if m := &c.frames[i]; m.Dir == maple.ClientToServer && !isRoutine(*m) {
			return m
		}
	}
	return nil
}
