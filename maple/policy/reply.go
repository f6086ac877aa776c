package policy

import (
	"log/slog"

	"github.com/maplewire/maplewire/maple"
)

// A Reply collects the answer to one request. Nothing leaves until the policy's function
// has returned nil, so the function may still reject after it has added packets.
type Reply struct {
	policy  string
	frame   int
	packets []maple.Packet
	notes   []slog.Attr
}

// Send adds packets to the reply, in order.
func (r *Reply) Send(packets ...maple.Packet) { r.packets = append(r.packets, packets...) }

// Note adds values to the [Completed] event. They are shown as they are, so none may be
// private.
func (r *Reply) Note(values ...slog.Attr) { r.notes = append(r.notes, values...) }

// Change notes a value that the reply changes, as name_before and name_after.
func (r *Reply) Change(name string, before, after int64) {
	r.Note(slog.Int64(name+"_before", before), slog.Int64(name+"_after", after))
}
