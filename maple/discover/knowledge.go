package discover

import (
	"github.com/maplewire/maplewire/maple"
	"github.com/maplewire/maplewire/maple/wire"
)

// Knowledge returns the integers with which b starts, if they equal something that the
// session's fold knows, and otherwise nil. It is called in the session's turn for each
// offset of a sample. Of each field it sets Name, Type, which must have a fixed width,
// and Private or ID as needed. The names must be valid in a layout file.
type Knowledge func(s *maple.Session, b []byte) []wire.Field

// A fact is a known value at some offset of a sample.
type fact struct {
	name, id string
	kind     wire.Type
	private  bool
}

var widths = map[wire.Type]int{
	wire.U8: 1, wire.I8: 1, wire.U16: 2, wire.I16: 2, wire.U32: 4, wire.I32: 4, wire.U64: 8, wire.I64: 8,
}

func (k Knowledge) scan(s *maple.Session, b []byte, start int) map[int]fact {
	if k == nil {
		return nil
	}
	facts := map[int]fact{}
	for offset := start; offset < min(len(b), maxKnownBytes); offset++ {
		at := offset
		for _, f := range k(s, b[offset:]) {
			facts[at] = fact{f.Name, f.ID, f.Type, f.Private}
			at += widths[f.Type]
		}
	}
	return facts
}
