package capture

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"net/netip"

	"github.com/maplewire/maplewire/internal/lazyregexp"
	"github.com/maplewire/maplewire/maple"
)

// This file reads the decrypted captures that export.NewWireshark writes. Their TCP streams
// carry a record for each message, which export's dissector.lua describes.

const (
	recordMagic = "MPL1"
	maxPayload  = 16 << 20
)

// plainName matches the names of protocols and kinds of connection that are safe to print.
var plainName = lazyregexp.New(`^[\w.-]{1,64}$`)

// exportedRecord is the part of a record that a session needs. The fields that follow
// it are for Wireshark.
type exportedRecord struct {
	size, used                 int // in bytes: the whole record, and this part
	port                       uint16
	kind, protocol, connection string
	payloadSize                int
}

// parseRecordHead reads a record up to its payload, which then starts at used. The error is
// [io.ErrUnexpectedEOF] if more bytes may complete it.
func parseRecordHead(b []byte) (r exportedRecord, err error) {
	const portAt, fixedSize, longestName = 16, 22, 1024
	if !bytes.HasPrefix([]byte(recordMagic), b[:min(len(b), len(recordMagic))]) {
		return r, ErrNoCapture
	}
	if len(b) < fixedSize {
		return r, io.ErrUnexpectedEOF
	}
	le := binary.LittleEndian
	r.size, r.port, r.used = int(le.Uint32(b[len(recordMagic):])), le.Uint16(b[portAt:]), fixedSize
	var sender, name, category, coverage string
	for _, text := range []*string{&r.kind, &sender, &r.protocol, &r.connection, &name, &category, &coverage} {
		if len(b) < r.used+4 {
			return r, io.ErrUnexpectedEOF
		}
		size := le.Uint32(b[r.used:])
		if size > longestName {
			return r, ErrNoCapture
		}
		start, end := r.used+4, r.used+4+int(size)
		if len(b) < end+4 {
			return r, io.ErrUnexpectedEOF
		}
		*text, r.used = string(b[start:end]), end
	}
	size := le.Uint32(b[r.used:])
	r.used, r.payloadSize = r.used+4, int(size)
	if size > maxPayload || r.used+r.payloadSize > r.size {
		return r, ErrNoCapture
	}
	return r, nil
}

// findRecords reports whether the stream belongs to a decrypted capture. If so, it starts to read the records.
func (c *connection) findRecords() bool {
	first, err := parseRecordHead(c.search.run[c.search.last])
	if err != nil {
		return false
	}
	game := c.driver.gameOf(first.protocol)
	if game == nil || !plainName().MatchString(first.protocol) {
		return false
	}
	c.belongTo(game)
	c.info.Protocol, c.info.Server = first.protocol, netip.AddrPortFrom(c.info.Server.Addr(), first.port)
	if plainName().MatchString(first.connection) {
		c.info.Connection = first.connection
	}
	waiting := c.waiting
	c.state, c.layer, c.waiting, c.search.remark = probing, maple.Decrypted, nil, ", decrypted"
	c.records = &recordReader{connection: c}
	if first.kind != maple.KindGreeting.String() {
		for _, dir := range directions {
			c.records.passGap(input{time: waiting[0].time, dir: dir})
		}
	}
	for _, in := range waiting {
		c.records.add(in)
	}
	return true
}

// A recordReader turns the bytes of a decrypted capture's stream into plaintext messages.
type recordReader struct {
	connection *connection
	sides      [2]recordSide
}

type recordSide struct {
	pending []byte // the start of a record
	skip    int    // bytes of the last record that remain to be skipped
	lost    bool   // waiting for a segment that starts a new record
}

func (r *recordReader) add(in input) {
	side := &r.sides[in.dir]
	switch in.kind {
	case maple.KindData:
		side.pending = append(side.pending, in.data...)
		for r.next(side, in) {
			continue
		}
	case maple.KindGap:
		r.lose(in)
	default:
		if len(side.pending) > 0 {
			r.lose(in)
		}
		r.connection.take(in)
	}
}

// next passes on the pending record. It reports false if no complete record is buffered.
func (r *recordReader) next(side *recordSide, cause input) bool {
	skipped := min(side.skip, len(side.pending))
	side.pending, side.skip = side.pending[skipped:], side.skip-skipped
	record, err := parseRecordHead(side.pending)
	if errors.Is(err, ErrNoCapture) {
		r.lose(cause)
	}
	if err != nil || len(side.pending) < record.used+record.payloadSize {
		return false
	}
	side.skip, side.lost = record.size, false
	payload := side.pending[record.used:][:record.payloadSize]
	in := input{time: cause.time, dir: cause.dir, layer: maple.Decrypted, data: payload}
	switch record.kind {
	case maple.KindGreeting.String():
		in.kind, in.wireLength = maple.KindGreeting, len(in.data)
	case maple.KindFrame.String():
		in.kind, in.wireLength = maple.KindFrame, frameHeaderSize+len(in.data)
	default:
		r.passGap(cause)
		return true
	}
	r.connection.take(in)
	return true
}

// frameHeaderSize is the usual header size. A record does not say whether its frame had a longer header.
const frameHeaderSize = 4

// lose discards the current record, and reports a gap.
func (r *recordReader) lose(cause input) {
	if !r.sides[cause.dir].lost {
		c := r.connection
		c.driver.summary.warn("damaged_record", "stream %d lacks records, or has damaged ones", c.info.Stream)
		r.passGap(cause)
	}
	r.sides[cause.dir] = recordSide{lost: true}
}

// passGap passes on a gap of unknown size, since a record does not keep the size.
func (r *recordReader) passGap(cause input) {
	gap := &maple.Gap{Bytes: -1, Frames: -1}
	r.connection.take(input{time: cause.time, kind: maple.KindGap, dir: cause.dir, layer: maple.Decrypted, event: gap})
}
