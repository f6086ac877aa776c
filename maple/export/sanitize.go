package export

import (
	"bytes"
	"iter"
	"net/netip"

	"github.com/maplewire/maplewire/maple"
	"github.com/maplewire/maplewire/maple/redact"
	"github.com/maplewire/maplewire/maple/wire"
)

// sanitize replaces the private values in a frame's bytes.
func (w *Writer) sanitize(m *maple.Message) error {
	original := w.sanitizeFields(m)
	if original == nil || w.refill == nil {
		return nil
	}
	return w.refill(Sanitizer{w}, m, original)
}

// sanitizeFields uses the first safe form of a frame that has the same layout and coverage as the original.
// It returns the original packet, or nil if no layout fits.
func (w *Writer) sanitizeFields(m *maple.Message) maple.Packet {
	table, kind := wire.TableOf(m.Session), m.Session.Info.Connection
	want := wire.Result{Packet: m.Packet, Coverage: m.Coverage, Layout: table.LayoutOf(m.Packet)}
	if want.Layout == nil || w.refill != nil { // refill may change its packet, so it gets a copy
		want = table.Decode(kind, m.Dir, m.Bytes)
	}
	if want.Packet == nil {
		w.totals.Zeroed++
	}
	var fallback []byte
	for b := range w.safeForms(table, kind, m, want.Packet != nil) {
		if got := table.Decode(kind, m.Dir, b); got.Coverage == want.Coverage && got.Layout == want.Layout {
			m.Bytes = b
			return want.Packet
		}
		if fallback == nil {
			fallback = b
		}
	}
	w.totals.Changed++
	m.Bytes = fallback
	return want.Packet
}

// safeForms yields versions of a frame that hold nothing private. Those that keep the least come first.
func (w *Writer) safeForms(table *wire.Table, kind string, m *maple.Message, fits bool) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		size := table.Format().OpcodeSize[m.Dir]
		if !fits {
			// If the layout does not fit, its public fields may hold private bytes. Try without them first.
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
		for _, keepsNonZero := range []bool{false, true} {
			if !yield(table.RewriteBorrowed(kind, m.Dir, m.Bytes, w.replacer(keepsNonZero))) {
				return
			}
		}
	}
}

// replacer returns the change for one packet. With keepsNonZero, a private number that is not
// zero becomes 1. That is for layouts that branch on whether it is zero.
func (w *Writer) replacer(keepsNonZero bool) func(*wire.Field) {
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
		case f.Private && keepsNonZero && f.Number != 0:
			f.Number = 1
		default:
			redact.View{}.Blank(f)
		}
		previous = f.Type
	}
}
