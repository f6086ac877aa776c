package wire

import "github.com/maplewire/maplewire/maple"

// maxQuickOpcode bounds the size of a table's quick rows.
const maxQuickOpcode = 4095

// A row is a layout, with what one table knows about it.
type row struct {
	*Layout
	sharesType bool // another layout of the table has the same Go type
}

func (t *Table) rowOf(l *Layout) row { return row{l, len(t.byType[l.goType]) > 1} }

// quickRows returns the first layout of each small opcode, which saves two map lookups for most packets.
func (t *Table) quickRows(dir maple.Direction) []row {
	var size maple.Opcode
	for opcode := range t.byOpcode[dir] {
		size = max(size, min(opcode, maxQuickOpcode)+1)
	}
	rows := make([]row, size)
	for opcode, layouts := range t.byOpcode[dir] {
		if opcode < size && layouts[0].run != nil {
			rows[opcode] = t.rowOf(layouts[0])
		}
	}
	return rows
}

// firstRow returns the first layout that may decode a packet. Its Layout is nil if there is none.
func (t *Table) firstRow(connection string, dir maple.Direction, opcode maple.Opcode) row {
	if rows := t.quick[dir]; opcode < maple.Opcode(len(rows)) {
		if r := rows[opcode]; r.Layout != nil && r.serves(connection) {
			return r
		}
	}
	for _, l := range t.byOpcode[dir][opcode] {
		if l.run != nil && l.serves(connection) {
			return t.rowOf(l)
		}
	}
	return row{}
}

// decodeQuickly handles the common case: the opcode's first layout consumes the whole packet, with no error
// or note. If room is not nil, it also lists the fields there.
func (t *Table) decodeQuickly(connection string, dir maple.Direction, b []byte, room *fieldRoom) (Result, bool) {
	size := t.format.OpcodeSize[dir]
	if len(b) < size || connection == "" && t.hasKinds {
		return Result{}, false
	}
	r := t.firstRow(connection, dir, maple.Opcode(littleEndian(b[:size])))
	if r.Layout == nil {
		return Result{}, false
	}
	c := t.codec()
	c.buf, c.pos, c.quick = b, size, room == nil
	if room != nil {
		c.tracing, c.room, c.fields = true, room, room.enter()
	}
	p := r.create()
	r.run(p, c)
	if c.err != nil || c.note != nil || c.pos < len(b) || c.listed >= MaxFields {
		c.release()
		return Result{}, false
	}
	if room != nil {
		room.fields = room.leave(c.fields)
	}
	coverage := t.accept(r, p, c)
	c.release()
	return Result{Opcode: r.Opcode, Coverage: coverage, Layout: r.Layout, Packet: p}, true
}
