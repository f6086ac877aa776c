package wire

import (
	"errors"

	"github.com/maplewire/maplewire/maple"
)

// decoder is the decoding stage's state in one session.
type decoder struct {
	session  *maple.Session
	pick     func(*maple.Session) *Table
	protocol string
	table    *Table
	lender   *lender // nil until a handler borrows fields
}

var decoders maple.Local[decoder]

// Decoder returns a game's decoding stage, which takes frames from decrypted to
// decoded and lets the session encode packets. name and source are those of
// [maple.Stage].
//
// pick returns the session's table, and is asked again whenever the protocol in
// its Info changes. For a version with no layouts it returns an empty table.
func Decoder(name, source string, pick func(*maple.Session) *Table) maple.Middleware {
	return func(next maple.Handler) maple.Handler {
		return maple.HandlerFunc(func(w maple.Writer, m maple.Message) error {
			switch {
			case m.Kind == maple.KindOpen:
				d := decoders.Get(m.Session)
				d.session, d.pick = m.Session, pick
				return maple.Stage{
					Name: name, Needs: maple.Decrypted, Source: source, Gives: maple.Decoded,
					Encode: d.encode, Decode: d.decodeCopy,
				}.Open(next, w, m)
			case m.Kind == maple.KindFrame && m.Layer == maple.Decrypted:
				d := decoders.Get(m.Session)
				if d.lender != nil {
					return d.serveLending(next, w, &m)
				}
				d.decode(&m)
			}
			return next.ServeMessage(w, m)
		})
	}
}

// TableOf returns the table that decodes the session's frames, or nil if its chain
// has no decoding stage.
func TableOf(s *maple.Session) *Table {
	if d, ok := decoders.Lookup(s); ok {
		return d.current()
	}
	return nil
}

// Fields is [Table.Fields] for a decoded frame, to be called in its session's turn.
func Fields(m maple.Message) []Field {
	t := TableOf(m.Session)
	if t == nil || m.Kind != maple.KindFrame || m.Layer < maple.Decoded {
		return nil
	}
	return t.Fields(m.Session.Info.Connection, m.Dir, m.Bytes)
}

func (d *decoder) current() *Table {
	if d.table == nil || d.protocol != d.session.Info.Protocol {
		d.table = d.pick(d.session)
		d.protocol = d.session.Info.Protocol
	}
	return d.table
}

func (d *decoder) encode(p maple.Packet) ([]byte, error) {
	if d.session.Info.Protocol == "" {
		return nil, errors.New("no packet can be sent before the greeting has named the protocol")
	}
	return d.current().Encode(p)
}

func (d *decoder) decodeCopy(m maple.Message) maple.Message {
	d.decode(&m)
	return m
}

func (d *decoder) decode(m *maple.Message) {
	r := d.current().Decode(d.session.Info.Connection, m.Dir, m.Bytes)
	d.apply(m, &r)
}

func (d *decoder) apply(m *maple.Message, r *Result) {
	info := &d.session.Info
	m.Layer, m.Opcode, m.Coverage, m.Packet, m.Err = maple.Decoded, r.Opcode, r.Coverage, r.Packet, r.Err
	m.Name, m.Category = "", unknownCategory
	if l := r.Layout; l != nil {
		m.Name, m.Category = l.Name, l.Category
		if l.Reveals && r.Packet != nil && r.Err == nil && info.Connection == "" {
			info.Connection = l.Connection
		}
	}
}
