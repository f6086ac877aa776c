package wire

import (
	"slices"
	"sync"
)

const roomDepth, roomWidth = 6, 128

// A fieldRoom is memory for the fields of one packet. Only one group at each depth is open at a time, so
// the groups of one depth can follow each other in one array. Fields that do not fit are allocated.
type fieldRoom struct {
	levels [roomDepth][roomWidth]Field
	used   [roomDepth]int
	depth  int
	fields []Field // the outermost ones, once the packet is listed
}

var fieldRooms = sync.Pool{New: func() any { return new(fieldRoom) }}

func newFieldRoom() *fieldRoom {
	return fieldRooms.Get().(*fieldRoom) //nolint:forcetypeassert // the pool holds nothing else
}

// enter returns the empty slice to which a new group appends its fields.
func (r *fieldRoom) enter() []Field {
	depth := r.depth
	r.depth++
	if depth >= roomDepth {
		return nil
	}
	return r.levels[depth][r.used[depth]:r.used[depth]]
}

// leave ends the innermost group, and returns its fields.
func (r *fieldRoom) leave(fields []Field) []Field {
	r.depth--
	if len(fields) == 0 {
		return nil
	}
	if r.depth < roomDepth {
		r.used[r.depth] = min(r.used[r.depth]+len(fields), roomWidth)
	}
	return slices.Clip(fields)
}

func (r *fieldRoom) release() {
	r.used, r.depth, r.fields = [roomDepth]int{}, 0, nil
	fieldRooms.Put(r)
}
