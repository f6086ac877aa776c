package wire

import "github.com/maplewire/maplewire/maple"

// BorrowFields calls use with what [Fields] would return. It is several times faster, because it
// reuses the memory of the fields. So use may change them, but must not keep them.
func BorrowFields(m maple.Message, use func([]Field)) {
	var d *decoder
	if m.Kind == maple.KindFrame && m.Layer >= maple.Decoded {
		d, _ = decoders.Lookup(m.Session)
	}
	if d == nil {
		use(nil)
		return
	}
	if d.lender == nil {
		d.lender = new(lender)
	}
	wanted := d.readingOf(&m)
	room := d.lender.take(&wanted)
	if room == nil {
		room = newFieldRoom()
		if _, ok := wanted.listInto(room); !ok {
			room.fields = wanted.table.Fields(wanted.connection, m.Dir, m.Bytes)
		}
	}
	defer room.release()
	use(room.fields)
}

// A reading is all that the fields of a frame depend on.
type reading struct {
	table      *Table
	connection string
	dir        maple.Direction
	bytes      []byte
}

func (d *decoder) readingOf(m *maple.Message) reading {
	return reading{d.current(), d.session.Info.Connection, m.Dir, m.Bytes}
}

// equal compares the bytes by their address, since those of a message never change.
func (r *reading) equal(other *reading) bool {
	sameBytes := len(r.bytes) > 0 && len(r.bytes) == len(other.bytes) && &r.bytes[0] == &other.bytes[0]
	return sameBytes && r.table == other.table && r.connection == other.connection && r.dir == other.dir
}

func (r *reading) listInto(room *fieldRoom) (Result, bool) {
	return r.table.decodeQuickly(r.connection, r.dir, r.bytes, room)
}

// A lender saves a second run of the layout. A handler that has borrowed the fields of one frame usually
// wants those of the next, so they are listed while that frame is decoded.
type lender struct {
	serving  reading
	listed   *fieldRoom // the fields of that frame, until they are borrowed
	borrowed bool
}

// take returns nil unless the wanted fields are ready.
func (l *lender) take(wanted *reading) *fieldRoom {
	if !l.serving.equal(wanted) {
		return nil
	}
	room := l.listed
	l.listed, l.borrowed = nil, true
	return room
}

func (l *lender) endFrame() {
	if l.listed != nil {
		l.listed.release()
	}
	l.serving, l.listed = reading{}, nil
}

// serveLending decodes a frame and passes it on, in a session whose handlers borrow fields.
func (d *decoder) serveLending(next maple.Handler, w maple.Writer, m *maple.Message) error {
	l := d.lender
	l.endFrame() // a stage may serve one frame within another
	defer l.endFrame()
	l.serving = d.readingOf(m)
	if !l.borrowed || !d.decodeAndList(m) {
		d.decode(m)
	}
	l.borrowed = false
	return next.ServeMessage(w, *m)
}

func (d *decoder) decodeAndList(m *maple.Message) bool {
	room := newFieldRoom()
	r, ok := d.lender.serving.listInto(room)
	if !ok {
		room.release()
		return false
	}
	d.apply(m, &r)
	d.lender.listed = room
	return true
}
