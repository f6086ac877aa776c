package replay

import (
	"maps"
	"slices"
	"sync/atomic"
)

// An EditStatus says what an [Edit] changes, and how many packets it has sent.
type EditStatus struct {
	// Frames are the indices of the server's frames that it patches.
	Frames        []int `json:"server_frame_indices,omitempty"`
	FramesPatched int   `json:"frames_patched,omitempty"`
	// Dropped and DroppedClient are the indices of the frames that it leaves out, and
	// FramesDropped counts both.
	Dropped       []int `json:"dropped_server_frame_indices,omitempty"`
	DroppedClient []int `json:"dropped_client_frame_indices,omitempty"`
	FramesDropped int   `json:"frames_dropped,omitempty"`
	// PacketsPlanned is how many packets it appends for each connection, and PacketsSent
	// how many were sent on all connections together.
	PacketsPlanned int   `json:"packets_planned,omitempty"`
	PacketsSent    int64 `json:"packets_sent"`
	// Prediction has values that the client should then show.
	Prediction map[string]int `json:"prediction,omitempty"`
}

type report struct {
	EditStatus
	sent atomic.Int64
}

// plan returns a step that sends an added frame, and is counted in r.
func (r *report) plan(frame []byte) step {
	r.PacketsPlanned++
	return step{send: frame, sent: &r.sent}
}

// Status returns the status of each edit, and of the frames of [Options.After], [Options.AfterClientFrame]
// and [Options.Replies], under their keys in the HTTP status. It may be called from any goroutine.
func (s *Script) Status() map[string]EditStatus {
	all := map[string]EditStatus{}
	for key, r := range s.reports {
		status := r.EditStatus
		status.Frames, status.Prediction = slices.Clone(r.Frames), maps.Clone(r.Prediction)
		status.Dropped, status.DroppedClient = slices.Clone(r.Dropped), slices.Clone(r.DroppedClient)
		status.FramesPatched, status.FramesDropped = len(r.Frames), len(r.Dropped)+len(r.DroppedClient)
		status.PacketsSent = r.sent.Load()
		all[key] = status
	}
	return all
}
