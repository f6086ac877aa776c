package replay

import (
	"cmp"
	"maps"
	"slices"
	"sync/atomic"
	"time"

	"github.com/maplewire/maplewire/maple"
)

// A Script is a source with its options, ready for any number of connections.
type Script struct {
	source      *Source
	steps       []step
	expected    [][]byte // what a strict script wants of the client
	awaited     int      // how many frames, or runs of raw bytes, the client must send
	replies     map[maple.Opcode][]step
	strict      bool
	readTimeout time.Duration
	holdOpen    time.Duration
	reports     map[string]*report
	dropped     []int
	patched     []int
}

// A step pauses, waits until the client has sent enough, and then sends, each if set.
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

// NewScript checks the options against the source and against each other. Its error
// lists every problem at once, as a multierror.
func NewScript(source *Source, options Options) (*Script, error) {
	p := newPlan(source)
	p.checkOptions(&options)
	for _, edit := range options.Edits {
		p.apply(edit)
	}
	s := &Script{
		source: source, strict: !options.Loose, holdOpen: options.HoldOpen, reports: p.reports,
		readTimeout: cmp.Or(options.ReadTimeout, defaultReadTimeout),
	}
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
	s.steps = append(s.steps, opening)

	var frames [2]int
	last := src.start
	for i, r := range src.records {
		next := step{delay: time.Duration(float64(r.time.Sub(last)) * options.TimingScale)}
		index := frames[r.dir]
		frames[r.dir]++
		last = r.time
		switch change := p.changes[index]; {
		case r.dir == maple.ClientToServer && p.skipped[index]:
		case r.dir == maple.ClientToServer && src.raw() && !s.strict && i > 0 && src.records[i-1].dir == r.dir:
			// Raw bytes are cut anywhere, so a run of them is awaited as one.
		case r.dir == maple.ClientToServer:
			s.awaited++
			s.expected, next.await = append(s.expected, r.bytes), s.awaited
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

func (s *Script) addEnding(p *plan, options *Options) {
	var after []step
	for _, frame := range options.After {
		after = append(after, step{send: frame})
	}
	after = append(after, p.appended...)
	if gaps := max(len(after)-1, 0); len(options.GapDelays) > gaps {
		p.addf("there are %d gap delays, but only %d gaps between the frames after the source", len(options.GapDelays), gaps)
	}
	for i := range after {
		switch {
		case i == 0:
			after[i].delay = options.StartDelay
		case i <= len(options.GapDelays):
			after[i].delay = options.GapDelays[i-1]
		default:
			after[i].delay = options.FrameDelay
		}
	}
	s.steps = append(s.steps, after...)
	for _, frame := range options.AfterClientFrame {
		s.awaited++
		s.steps = append(s.steps, step{await: s.awaited, send: frame})
	}
}

// Source returns what the script plays.
func (s *Script) Source() *Source { return s.source }

// Dropped returns the indices of the server's frames that edits leave out.
func (s *Script) Dropped() []int { return slices.Clone(s.dropped) }

// Patched returns the indices of the server's frames that an edit replaces, rising.
func (s *Script) Patched() []int { return slices.Clone(s.patched) }

// An EditStatus says what an [Edit] does, and how often it has.
type EditStatus struct {
	// Frames are the indices of the server's frames that it patches.
	Frames        []int `json:"server_frame_indices,omitempty"`
	FramesPatched int   `json:"frames_patched,omitempty"`
	// PacketsPlanned is how many it appends for each connection, and PacketsSent how
	// many all connections have had.
	PacketsPlanned int   `json:"packets_planned,omitempty"`
	PacketsSent    int64 `json:"packets_sent"`
	// Prediction has values that the client should then show.
	Prediction map[string]int `json:"prediction,omitempty"`
}

type report struct {
	EditStatus
	sent atomic.Int64
}

// Status returns the status of each edit that has one, under its key in the HTTP
// status. It may be called from any goroutine.
func (s *Script) Status() map[string]EditStatus {
	all := map[string]EditStatus{}
	for key, r := range s.reports {
		status := r.EditStatus
		status.Frames, status.Prediction = slices.Clone(status.Frames), maps.Clone(status.Prediction)
		status.FramesPatched, status.PacketsSent = len(status.Frames), r.sent.Load()
		all[key] = status
	}
	return all
}
