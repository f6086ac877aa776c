package discover

import (
	"cmp"
	"slices"
	"sync"

	"github.com/maplewire/maplewire/maple"
	"github.com/maplewire/maplewire/maple/wire"
)

const (
	maxOpcodes    = 8192
	maxNeighbours = 64       // of one opcode, on each side
	firstSamples  = 256      // are kept whatever they are
	maxSamples    = 512      // the others must differ in length or coverage
	maxSampleSize = 64 << 10 // in bytes
	maxKeptBytes  = 64 << 20 // in all
	maxKnownBytes = 512      // how far into a sample Knowledge is asked
	factSize      = 64       // what a fact counts for, towards maxKeptBytes
)

// A Collector is the handler that counts decoded frames by opcode and keeps a bounded
// number of samples. It goes last in a chain or in a [maple.Tap], and may serve many
// sessions at once. The zero value is ready to use.
type Collector struct {
	// Knowledge, if set, recognizes the values that the game's fold knows.
	Knowledge Knowledge
	// Keep, if set, picks the frames that may become samples. The others are only counted.
	Keep func(maple.Message) bool

	conversations maple.Local[conversation]

	mu                  sync.Mutex
	opcodes             map[Key]*Opcode
	sessions, keptBytes int
	skipped             int
}

// conversation is a collector's state in one session.
type conversation struct {
	number   int
	previous *Opcode
}

// ServeMessage counts a frame, and may keep it.
func (c *Collector) ServeMessage(w maple.Writer, m maple.Message) error {
	switch {
	case m.Kind == maple.KindOpen:
		return maple.Stage{
			Name: "discover.Collector", Needs: maple.Decoded, Source: "the game's decoding stage",
			Before: []string{"redact.Packets"}, Repeats: true,
		}.Open(nil, w, m)
	case m.Kind == maple.KindGap:
		c.conversations.Get(m.Session).previous = nil
	case m.Kind == maple.KindFrame && m.Layer == maple.Decoded:
		c.add(m)
	}
	return nil
}

func (c *Collector) add(m maple.Message) {
	c.mu.Lock()
	defer c.mu.Unlock()
	talk := c.conversations.Get(m.Session)
	if talk.number == 0 {
		c.sessions++
		talk.number = c.sessions
	}
	previous, o := talk.previous, c.opcode(m)
	if talk.previous = o; o == nil {
		return
	}
	o.count(m)
	if previous != nil {
		meet(o.before, previous)
		meet(previous.after, o)
	}
	if c.keptBytes < maxKeptBytes && o.wants(m) && (c.Keep == nil || c.Keep(m)) {
		// The copy lets go of the session's slab.
		s := &sample{bytes: slices.Clone(m.Bytes), session: talk.number, time: m.Time, coverage: m.Coverage}
		s.facts = c.Knowledge.scan(m.Session, s.bytes, o.opcodeSize())
		o.samples = append(o.samples, s)
		c.keptBytes += len(s.bytes) + factSize*(1+len(s.facts))
	}
}

// opcode returns the entry for a frame, or nil if it can have none.
func (c *Collector) opcode(m maple.Message) *Opcode {
	key := Key{m.Session.Info.Protocol, m.Session.Info.Connection, m.Dir, m.Opcode}
	o, table := c.opcodes[key], wire.TableOf(m.Session)
	if table == nil || len(m.Bytes) < table.Format().OpcodeSize[m.Dir] || o == nil && len(c.opcodes) == maxOpcodes {
		c.skipped++
		return nil
	}
	if o == nil {
		if c.opcodes == nil {
			c.opcodes = map[Key]*Opcode{}
		}
		o = &Opcode{Key: key, table: table, before: map[Key]Neighbour{}, after: map[Key]Neighbour{}}
		c.opcodes[key] = o
	}
	return o
}

// Opcodes returns a copy of what has been seen so far. The opcodes with the most frames
// that are unknown, partial or invalid come first.
func (c *Collector) Opcodes() []*Opcode {
	c.mu.Lock()
	defer c.mu.Unlock()
	ranked := make([]*Opcode, 0, len(c.opcodes))
	for _, o := range c.opcodes {
		ranked = append(ranked, o.clone())
	}
	slices.SortFunc(ranked, func(a, b *Opcode) int {
		return cmp.Or(b.Unexplained()-a.Unexplained(), b.Frames-a.Frames, a.compare(b.Key))
	})
	return ranked
}

// Skipped returns how many frames were left out: those too short for an opcode, and
// those of opcodes after the first 8,192.
func (c *Collector) Skipped() int {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.skipped
}
