package export

import (
	"bytes"
	"iter"
	"net/netip"

	"github.com/maplewire/maplewire/maple"
	"github.com/maplewire/maplewire/maple/redact"
	"github.com/maplewire/maplewire/maple/wire"
)

// sanitize replaces a frame's bytes by the first safe form of them that decodes as they do.
func (w *Writer) sanitize(m *maple.Message) {
	table, kind := wire.TableOf(m.Session), m.Session.Info.Connection
	want := table.Decode(kind, m.Dir, m.Bytes)
	if want.Packet == nil {
		w.totals.Zeroed++
	}
	var plainest []byte
	for b := range w.safeForms(table, kind, m, want.Packet != nil) {
		if got := table.Decode(kind, m.Dir, b); got.Coverage == want.Coverage && got.Layout == want.Layout {
			m.Bytes = b
			return
		}
		if plainest == nil {
			plainest = b
		}
	}
	w.totals.Changed++
	m.Bytes = plainest
}

// safeForms yields rewritings of a frame, the plainest first.
func (w *Writer) safeForms(table *wire.Table, kind string, m *maple.Message, fits bool) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		size := table.Format().OpcodeSize[m.Dir]
		if !fits {
			// What a layout that does not fit takes for a public field may be anything.
			for _, filler := range []byte{0, 0xFF} {
				b := bytes.Repeat([]byte{filler}, len(m.Bytes))
				if len(b) >= size {
					copy(b, m.Bytes[:size])
				}
				if !yield(b) {
					return
				}
			}
		}
		for _, keepsTruth := range []bool{false, true} {
			if !yield(table.Rewrite(kind, m.Dir, m.Bytes, w.replacer(keepsTruth))) {
				return
			}
		}
	}
}

// replacer returns the change for one packet. With keepsTruth a private number that is not
// zero becomes 1, for layouts that ask whether it is.
func (w *Writer) replacer(keepsTruth bool) func(*wire.Field) {
	var previous wire.Type
	return func(f *wire.Field) {
		switch {
		case f.Type == wire.TypeIPv4:
			if address, _ := netip.AddrFromSlice(f.Bytes); !address.IsUnspecified() {
				f.Bytes = w.standIns.address(address).AsSlice()
			}
		case f.Private && previous == wire.TypeIPv4 && f.Name == "port" && f.Number != 0:
			f.Number = uint64(w.standIns.privatePort(uint16(f.Number)))
		case f.Private && f.ID != "" && f.Type.IsInteger():
			f.Number = w.standIns.id(f.Type, f.Number)
		case f.Private && keepsTruth && f.Number != 0:
			f.Number = 1
		default:
			redact.View{}.Blank(f)
		}
		previous = f.Type
	}
}
