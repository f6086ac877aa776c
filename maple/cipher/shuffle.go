package cipher

import (
	"crypto/des" //nolint:gosec // the game chose it
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/maplewire/maplewire/maple"
)

const (
	opcodeSize     = 2 // in every version that shuffles
	shuffleKeySize = 16
	// A table packet has two u32, the digits of one entry and the size of the table, and then the table.
	tableHeaderSize = 8
	entryDigits     = 4

	// China's client opens a channel connection with the packet from which the key is made.
	migrateOpcode = 0x006E
	characterAt   = 4
	machineAt     = 8
	machineSize   = 16
)

// A Shuffle describes how a version hides its client's opcodes. The server sends an encrypted table, and
// from then on the client sends entry i of the table in place of the opcode Base+i.
//
// [Decrypt] undoes the shuffle and applies it again to what the session sends. See [maple.Message.WireOpcode].
type Shuffle struct {
	// Table is the opcode of the server's packet that holds the table.
	Table uint16
	// Base is the first opcode that is replaced, and Count is how many are. A Count of zero means no shuffle.
	Base, Count uint16
	// Key is the table's key, of 16 bytes. If it is empty, the key is made from the character id and
	// the machine id in the client's first packet, as in China.
	Key string
}

// chinaShuffles were measured on real logs. The base is not sent.
var chinaShuffles = map[uint16]Shuffle{
	136: {Table: 0x003A, Base: 0x00BD, Count: 948},
	137: {Table: 0x0023, Base: 0x00BC, Count: 963},
	138: {Table: 0x0023, Base: 0x00BD, Count: 964},
}

// parseShuffle reads "none" or TABLE,BASE,COUNT with an optional key, whose letter case matters.
func parseShuffle(value string) (Override, error) {
	var shuffle Shuffle
	override := func(p *Profile) { p.Shuffle = shuffle }
	if strings.EqualFold(value, "none") {
		return override, nil
	}
	const numbers = 3
	errForm := errors.New("want none, or TABLE,BASE,COUNT[,KEY] such as 0x3a,0xbd,948")
	parts := strings.SplitN(value, ",", numbers+1)
	if len(parts) < numbers {
		return nil, errForm
	}
	for i, field := range []*uint16{&shuffle.Table, &shuffle.Base, &shuffle.Count} {
		number, err := parseUint16(strings.ToLower(parts[i]))
		if err != nil {
			return nil, errForm
		}
		*field = number
	}
	if len(parts) > numbers {
		shuffle.Key = strings.TrimSpace(parts[numbers])
		if len(shuffle.Key) != shuffleKeySize {
			return nil, fmt.Errorf("the key must have %d characters", shuffleKeySize)
		}
	}
	if int(shuffle.Base)+int(shuffle.Count) > math.MaxUint16 {
		return nil, errors.New("BASE plus COUNT is past the last opcode")
	}
	return override, nil
}

// shuffler is the shuffle's state in one session.
type shuffler struct {
	key            []byte
	toReal, toWire map[uint16]uint16
	warned         bool
}

var shufflers maple.Local[shuffler]

// unshuffle passes on a decrypted frame with its real opcode. fromWire is false for a frame that the
// session itself has sent as plaintext, which has its real opcode already.
func unshuffle(next maple.Handler, w maple.Writer, m *maple.Message, profile *Profile, fromWire bool) error {
	if profile == nil || profile.Shuffle.Count == 0 || len(m.Bytes) < opcodeSize {
		return next.ServeMessage(w, *m)
	}
	s := shufflers.Get(m.Session)
	var trouble error
	if m.Dir == maple.ServerToClient {
		trouble = s.readServer(profile.Shuffle, m.Bytes)
	} else {
		trouble = s.readClient(profile.Shuffle, m, fromWire)
	}
	if err := next.ServeMessage(w, *m); err != nil || trouble == nil || s.warned {
		return err
	}
	s.warned = true
	return next.ServeMessage(w, m.WithEvent(&maple.Finding{
		Severity: maple.Warning, Code: "opcode_shuffle", Frame: m.Index, Text: trouble.Error(),
	}))
}

func (s *shuffler) readClient(shuffle Shuffle, m *maple.Message, fromWire bool) error {
	opcode, body := splitOpcode(m.Bytes)
	switch {
	case s.toReal == nil:
		if opcode == migrateOpcode && s.key == nil && len(body) >= machineAt+machineSize {
			id := strconv.AppendUint(nil, uint64(binary.LittleEndian.Uint32(body[characterAt:])), 10)
			s.key = append(id, body[machineAt:machineAt+machineSize]...)[:shuffleKeySize]
		}
		if opcode >= shuffle.Base+shuffle.Count {
			return fmt.Errorf("the client's opcode 0x%04X looks shuffled, but no shuffle table came before it", opcode)
		}
	case !fromWire:
		m.WireOpcode = maple.Opcode(s.toWire[opcode])
	default:
		actual, listed := s.toReal[opcode]
		if listed {
			m.WireOpcode, m.Bytes = maple.Opcode(opcode), withOpcode(m.Session, m.Bytes, actual)
		} else if opcode >= shuffle.Base {
			m.WireOpcode = maple.Opcode(opcode)
			return fmt.Errorf("the client's opcode 0x%04X is not in the shuffle table, so it is left as it is", opcode)
		}
	}
	return nil
}

func (s *shuffler) readServer(shuffle Shuffle, plaintext []byte) error {
	opcode, body := splitOpcode(plaintext)
	if opcode != shuffle.Table || len(body) < tableHeaderSize {
		return nil
	}
	digits, size := binary.LittleEndian.Uint32(body), binary.LittleEndian.Uint32(body[4:])
	encrypted := body[tableHeaderSize:]
	if digits != entryDigits || int64(size) > int64(len(encrypted)) {
		return nil // another packet, as on a login connection
	}
	key := s.key
	if shuffle.Key != "" {
		key = []byte(shuffle.Key)
	}
	if err := s.readTable(shuffle, key, encrypted[:size]); err != nil {
		s.toReal, s.toWire = nil, nil
		return fmt.Errorf("the client's opcodes from 0x%04X up stay shuffled: %w", shuffle.Base, err)
	}
	return nil
}

// readTable reads no further than the last entry, since stale memory of the server follows it.
func (s *shuffler) readTable(shuffle Shuffle, key, encrypted []byte) error {
	if len(key) != shuffleKeySize {
		return errors.New("the table's key is not known, as when a recording lacks the client's first packet")
	}
	block, err := des.NewTripleDESCipher(slices.Concat(key, key[:des.BlockSize])) //nolint:gosec // as above
	if err != nil {
		return err
	}
	size := int(shuffle.Count) * entryDigits
	text := make([]byte, (size+des.BlockSize-1)/des.BlockSize*des.BlockSize)
	if len(text) > len(encrypted) {
		return fmt.Errorf("the table is too short for %d entries", shuffle.Count)
	}
	for at := 0; at < len(text); at += des.BlockSize {
		block.Decrypt(text[at:], encrypted[at:])
	}
	s.toReal, s.toWire = map[uint16]uint16{}, map[uint16]uint16{}
	actual := shuffle.Base
	for entry := range slices.Chunk(text[:size], entryDigits) {
		number, err := strconv.ParseUint(string(entry), 10, 16)
		wire := uint16(number)
		if _, repeated := s.toReal[wire]; err != nil || repeated {
			return fmt.Errorf("the table does not decrypt to %d different numbers", shuffle.Count)
		}
		s.toReal[wire], s.toWire[actual] = actual, wire
		actual++
	}
	return nil
}

// reshuffle returns a frame's plaintext as it travels.
func reshuffle(session *maple.Session, m *maple.Message) []byte {
	s, ok := shufflers.Lookup(session)
	if !ok || m.Dir != maple.ClientToServer || len(m.Bytes) < opcodeSize {
		return m.Bytes
	}
	opcode, _ := splitOpcode(m.Bytes)
	wire, replaced := s.toWire[opcode]
	_, listed := s.toReal[opcode]
	leftAsItWas := m.WireOpcode == maple.Opcode(opcode) && !listed
	if !replaced || leftAsItWas {
		return m.Bytes
	}
	return withOpcode(session, m.Bytes, wire)
}

func splitOpcode(plaintext []byte) (opcode uint16, body []byte) {
	return binary.LittleEndian.Uint16(plaintext), plaintext[opcodeSize:]
}

// withOpcode makes a copy, because a message's bytes are read-only.
func withOpcode(s *maple.Session, plaintext []byte, opcode uint16) []byte {
	changed := s.Alloc(len(plaintext))
	copy(changed, plaintext)
	binary.LittleEndian.PutUint16(changed, opcode)
	return changed
}
