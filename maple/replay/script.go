package replay

import (
	"cmp"
	"slices"
	"sync/atomic"
	"time"

	"github.com/maplewire/maplewire/maple"
)

// A Script is a source with its options, ready for any number of connections.
type Script struct {
	source   *Source
	options  Options
	steps    []step
	ending   ending
	expected [][]byte // what a strict script wants of the client
	awaited  int      // how many frames, or runs of raw bytes, the client must send
	replies  map[maple.Opcode][]step
	reports  map[string]*report // by status key
	dropped  []int
	patched  []int
}

// A step has three optional parts, in order: a pause, a wait for client frames, and a
// send.
type step struct {
	delay time.Duration
	await int
	send  []byte
	// greeting marks bytes that are written as they are.
	greeting bool
	// adapt changes the packet in send for one session, and the request that it answers.
	adapt func(s *maple.Session, p, request maple.Packet)
	sent  *atomic.Int64
}

// answering returns a step that adapts its packet to request, whenever it is sent.
func (st step) answering(request maple.Packet) step {
	if adapt := st.adapt; adapt != nil {
		st.adapt = func(s *maple.Session, p, _ maple.Packet) { adapt(s, p, request) }
	}
	return st
}

// NewScript checks the options against the source and against each other. Its error
// lists every problem at once, as a multierror.
func NewScript(source *Source, options Options) (*Script, error) {
	p := newPlan(source)
	p.checkOptions(&options)
	for _, edit := range options.Edits {
		p.apply(edit)
	}
	options.ReadTimeout = cmp.Or(options.ReadTimeout, defaultReadTimeout)
	s := &Script{source: source, options: options, reports: p.reports}
	s.replies = p.replySteps(&options)
	s.addSource(p, &options)
	s.addEnding(p, &options)
	if err := p.problems.ErrorOrNil(); err != nil {
		return nil, err
	}
	return s, nil
}

func (s *Script) addSource(p *plan, options *Options) {
	src := s.source
	opening := step{delay: options.InitialDelay, greeting: true}
	if !src.raw() {
		var err error
		opening.send, err = src.hello()
		p.add(err)
	}
	most := 1 + len(src.records) + len(options.After) + len(p.appended) + len(options.AfterClientFrame)
	s.steps = append(make([]step, 0, most), opening)

	var frames [2]int
	var last time.Duration
	for i, r := range src.records {
		next := step{delay: time.Duration(float64(r.at-last) * options.TimingScale)}
		index := frames[r.dir]
		frames[r.dir]++
		last = r.at
		switch change := p.changes[index]; {
		case r.dir == maple.ClientToServer && p.skipped[index]:
		case r.dir == maple.ClientToServer && src.raw() && options.Loose && i > 0 && src.records[i-1].dir == r.dir:
			// Raw bytes arrive in pieces of any size, so consecutive pieces count as one
			// wait.
		case r.dir == maple.ClientToServer:
			s.awaited++
			s.expected = append(s.expected, r.bytes)
			next.await = s.awaited
		case change == nil:
			next.send = r.bytes
		case change.frame == nil:
			s.dropped = append(s.dropped, index)
		default:
			next.send, next.adapt = change.frame, change.adapt
			s.patched = append(s.patched, index)
		}
		s.steps = append(s.steps, next)
	}
}

// Source returns what the script plays.
func (s *Script) Source() *Source { return s.source }

// Dropped returns the indices of the server's frames that edits leave out.
func (s *Script) Dropped() []int { return slices.Clone(s.dropped) }

// Patched returns the indices of the server's frames that an edit replaces, in ascending
// order.
func (s *Script) Patched() []int { return slices.Clone(s.patched) }

// Options returns the options that are in effect: those given to [NewScript], with the default ReadTimeout,
// and with QueueReplies if it is implied. Their slices and map are read-only.
func (s *Script) Options() Options { return s.options }
