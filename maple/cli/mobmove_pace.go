package cli

import (
	"time"

	"github.com/maplewire/maplewire/maple/replay"
)

// shareDelays divides the --post-transcript-* delays between the frames that follow the source and the mob's
// moves, which follow those. It returns the pause before the first move, and takes the gap delays of the later
// ones out of o. script is made from o without its gap delays.
func shareDelays(o *replay.Options, script *replay.Script) (start time.Duration, gaps []time.Duration) {
	frames := pacedFrames(o, script)
	own := min(max(frames-1, 0), len(o.GapDelays))
	o.GapDelays, gaps = o.GapDelays[:own], o.GapDelays[own:]
	switch {
	case frames == 0:
		return o.StartDelay, gaps
	case len(gaps) > 0:
		return gaps[0], gaps[1:]
	default:
		return o.FrameDelay, gaps
	}
}

// pacedFrames counts the frames that a script adds, without those that wait for the client.
func pacedFrames(o *replay.Options, script *replay.Script) int {
	frames := -len(o.AfterClientFrame)
	for _, status := range script.Status() {
		frames += status.PacketsPlanned
	}
	if !o.QueueReplies {
		for _, replies := range o.Replies {
			frames -= len(replies)
		}
	}
	return frames
}
