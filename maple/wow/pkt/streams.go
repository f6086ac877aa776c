package pkt

import (
	"fmt"
	"net/netip"

	"github.com/maplewire/maplewire/maple"
)

// opAuthChallenge opens a connection in every version that has layouts.
const opAuthChallenge = 0x1EC

// streams tells a file's sessions apart.
type streams struct {
	current map[origin]int
	count   int
}

// origin needs both parts: servers number every connection 0, and sniffers give no address.
type origin struct {
	connection uint32
	client     netip.AddrPort
}

// assign sets the record's stream. A challenge starts a new one, since a client that
// connects again may have the same origin.
func (s *streams) assign(record *Record, connection uint32) error {
	from := origin{connection, record.Client}
	stream, known := s.current[from]
	if !known && len(s.current) == MaxConnections {
		return fmt.Errorf("the file has more than the limit of %d connections", MaxConnections)
	}
	if !known || record.Dir == maple.ServerToClient && record.Opcode == opAuthChallenge {
		if s.current == nil {
			s.current = map[origin]int{}
		}
		stream, s.current[from] = s.count, s.count
		s.count++
	}
	record.Stream = stream
	return nil
}
