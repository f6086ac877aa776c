package replay

import (
	"slices"
	"time"
)

// ending is the sequence of frames that is sent after the source, and its delays.
type ending struct {
	first, end int // its place among the script's steps

	startDelay, frameDelay time.Duration
	gapDelays              []time.Duration
}

// paced gives each of the steps the delay of its place in the run.
func (e *ending) paced(steps []step) []step {
	for i := range steps {
		switch {
		case i == 0:
			steps[i].delay = e.startDelay
		case i <= len(e.gapDelays):
			steps[i].delay = e.gapDelays[i-1]
		default:
			steps[i].delay = e.frameDelay
		}
	}
	return steps
}

func (s *Script) addEnding(p *plan, options *Options) {
	var after []step
	for _, frame := range options.After {
		after = append(after, p.extra("post_transcript_frames", frame))
	}
	after = append(after, p.appended...)
	replies := 0
	for _, sequence := range s.replies {
		replies += len(sequence)
	}
	delays := len(options.GapDelays)
	if gaps := max(replies+len(after)-1, 0); delays > gaps {
		p.addf("there are %d gap delays, but only %d gaps between the frames after the source, "+
			"replies on a client opcode included", delays, gaps)
	}
	s.options.QueueReplies = options.QueueReplies || delays > max(len(after)-1, 0)
	s.ending = ending{
		first: len(s.steps), end: len(s.steps) + len(after),
		startDelay: options.StartDelay, frameDelay: options.FrameDelay, gapDelays: slices.Clone(options.GapDelays),
	}
	s.steps = append(s.steps, s.ending.paced(after)...)
	for _, frame := range options.AfterClientFrame {
		s.awaited++
		next := p.extra("replies_after_client_frame", frame)
		next.await = s.awaited
		s.steps = append(s.steps, next)
	}
}
