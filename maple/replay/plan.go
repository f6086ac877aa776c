package replay

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/hashicorp/go-multierror"

	"github.com/maplewire/maplewire/maple"
	"github.com/maplewire/maplewire/maple/packet"
)

// plan collects the changes that the edits of one script make, and all errors.
type plan struct {
	source   *Source
	changes  map[int]*change // by the index of the server's frame
	skipped  map[int]bool    // by the index of the client's
	appended []step
	reports  map[string]*report
	problems *multierror.Error

	edit *Edit // the one being applied
}

// change is what becomes of one of the server's frames. With no frame it is dropped.
type change struct {
	by    *Edit
	frame []byte
	adapt func(s *maple.Session, p, request maple.Packet)
}

func newPlan(source *Source) *plan {
	return &plan{
		source: source, changes: map[int]*change{}, skipped: map[int]bool{},
		reports: map[string]*report{},
	}
}

func (p *plan) add(err error) {
	if err != nil && p.edit != nil {
		err = fmt.Errorf("%s: %w", p.edit.name, err)
	}
	p.problems = multierror.Append(p.problems, err)
}

func (p *plan) addf(format string, args ...any) { p.add(fmt.Errorf(format, args...)) }

func (p *plan) apply(e Edit) {
	p.edit = &e
	defer func() { p.edit = nil }()
	if p.source.raw() {
		p.addf("the source is raw bytes, with no frames to edit")
		return
	}
	if e.apply == nil {
		return
	}
	if p.reports[e.statusKey] == nil {
		p.reports[e.statusKey] = new(report)
	} else if !e.repeats {
		p.addf("it is given twice")
		return
	}
	if e.connection != "" {
		if err := p.source.need(e.connection); err != nil {
			p.add(err)
			return
		}
	}
	e.apply(p)
}

// report returns the report of the edit being applied.
func (p *plan) report() *report { return p.reports[p.edit.statusKey] }

// set changes a frame, unless another edit has. It returns the change, or nil.
func (p *plan) set(index int, frame []byte) *change {
	if _, err := p.source.ServerFrame(index); err != nil {
		p.add(err)
		return nil
	}
	if earlier := p.changes[index]; earlier != nil && (!earlier.by.combines || !p.edit.combines) {
		p.addf("server frame %d already has an edit: %s", index, earlier.by.name)
		return nil
	}
	r := p.report()
	if frame == nil {
		r.Dropped = append(r.Dropped, index)
	} else {
		r.Frames = append(r.Frames, index)
	}
	p.changes[index] = &change{by: p.edit, frame: frame}
	return p.changes[index]
}

// rebuild encodes a packet and calls set with its bytes.
func (p *plan) rebuild(index int, pkt maple.Packet) *change {
	frame, err := p.source.table.Encode(pkt)
	if err != nil {
		p.add(err)
		return nil
	}
	return p.set(index, frame)
}

func (p *plan) appendPacket(pkt maple.Packet) {
	frame, err := p.source.table.Encode(pkt)
	p.add(err)
	p.appended = append(p.appended, p.report().plan(frame))
}

// extra returns the step for a frame that an option adds, counted under the given status key.
func (p *plan) extra(statusKey string, frame []byte) step {
	if p.reports[statusKey] == nil {
		p.reports[statusKey] = new(report)
	}
	return p.reports[statusKey].plan(frame)
}

func (p *plan) predict(values map[string]int) { p.report().Prediction = values }

func (p *plan) checkFrame(what string, frame []byte) {
	switch {
	case p.source.raw():
		p.addf("%s: the source is raw bytes, with no cipher for a frame", what)
	case len(frame) < p.source.profile.OpcodeWidth:
		p.addf("%s has %d bytes, too few for an opcode", what, len(frame))
	default:
		if _, err := p.source.profile.Stream(maple.ServerToClient, [4]byte{}).Seal(nil, frame); err != nil {
			p.addf("%s: %w", what, err)
		}
	}
}

func (p *plan) checkDelay(what string, delays ...time.Duration) {
	if slices.ContainsFunc(delays, func(d time.Duration) bool { return d < 0 }) {
		p.addf("%s is negative", what)
	}
}

func (p *plan) checkOptions(o *Options) {
	if o.TimingScale < 0 || math.IsNaN(o.TimingScale) || math.IsInf(o.TimingScale, 0) {
		p.addf("the timing scale must be a number from 0 up")
	}
	p.checkDelay("the initial delay", o.InitialDelay)
	p.checkDelay("the read timeout", o.ReadTimeout)
	p.checkDelay("the start delay", o.StartDelay)
	p.checkDelay("the frame delay", o.FrameDelay)
	p.checkDelay("a gap delay", o.GapDelays...)
	p.checkDelay("the time to hold open", o.HoldOpen)
	for i, frame := range o.After {
		p.checkFrame(fmt.Sprintf("frame %d after the source", i), frame)
	}
	for i, frame := range o.AfterClientFrame {
		p.checkFrame(fmt.Sprintf("reply %d after a client frame", i), frame)
	}
	if len(o.Replies) > 0 && !o.Loose {
		p.addf("replies on a client opcode need a replay that is not strict")
	}
	if o.QueueReplies && len(o.Replies) == 0 {
		p.addf("queueing replies needs a reply on a client opcode")
	}
	if o.HoldOpen == 0 && slices.ContainsFunc(o.Edits, func(e Edit) bool { return e.holds }) {
		p.addf("keeping the world open needs a hold-open time")
	}
}

func (p *plan) replySteps(o *Options) map[maple.Opcode][]step {
	sequences := map[maple.Opcode][]step{}
	for _, opcode := range slices.Sorted(maps.Keys(o.Replies)) {
		for i, reply := range o.Replies[opcode] {
			what := fmt.Sprintf("reply %d on opcode %d", i, opcode)
			p.checkFrame(what, reply.Frame)
			p.checkDelay("the delay of "+what, reply.Delay)
			next := p.extra("client_opcode_replies", reply.Frame)
			next.delay = reply.Delay
			sequences[opcode] = append(sequences[opcode], next)
		}
	}
	if o.RewriteTransitionWorld && !p.adaptTransitions(sequences) {
		p.addf("rewriting the transition's world needs a channel transition of stage 1 " +
			"among the replies to the world selection")
	}
	return sequences
}

func (p *plan) adaptTransitions(sequences map[maple.Opcode][]step) (adapted bool) {
	selection := p.source.table.LayoutOf(&packet.SelectWorld{})
	if selection == nil {
		return false
	}
	replies := sequences[selection.Opcode]
	for i := range replies {
		if t, ok := p.source.decode(replies[i].send).(*packet.ChannelTransition); ok && t.Stage == 1 {
			replies[i].adapt, adapted = copyWorld, true
		}
	}
	return adapted
}

func copyWorld(_ *maple.Session, p, request maple.Packet) {
	transition, _ := p.(*packet.ChannelTransition)
	if selection, ok := request.(*packet.SelectWorld); ok {
		transition.WorldID = selection.WorldID
	}
}
