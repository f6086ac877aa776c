package pcapfile

import "encoding/binary"

const (
	pcapHeaderSize = 24
	pcapRecordSize = 16
)

func pcapOrder(head []byte) byteOrder {
	const microseconds, nanoseconds = 0xA1B2C3D4, 0xA1B23C4D
	for _, order := range []byteOrder{binary.LittleEndian, binary.BigEndian} {
		if magic := order.Uint32(head); magic == microseconds || magic == nanoseconds {
			return order
		}
	}
	return nil
}

func (f *filter) pcapHeader() ([]byte, error) {
	header, err := f.take(pcapHeaderSize)
	if err != nil {
		return nil, err
	}
	f.order.PutUint32(header[16:], MaxRecord) // the snap length, which writers get wrong both ways
	f.link, f.next = uint16(f.order.Uint32(header[20:])), f.pcapRecord
	return header, nil
}

func (f *filter) pcapRecord() ([]byte, error) {
	header, err := f.peek(pcapRecordSize)
	if err != nil {
		return nil, err
	}
	captured, wire := f.order.Uint32(header[8:]), f.order.Uint32(header[12:])
	if captured > MaxRecord {
		return nil, errTooLarge
	}
	f.order.PutUint32(header[12:], saneWireLength(captured, wire))
	return f.take(pcapRecordSize + int(captured))
}

func saneWireLength(captured, wire uint32) uint32 { return min(max(wire, captured), 16*MaxRecord) }
