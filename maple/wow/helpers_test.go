package wow

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/maplewire/maplewire/maple"
	"github.com/maplewire/maplewire/maple/wow/wowpacket"
)

const (
	toServer = maple.ClientToServer
	toClient = maple.ServerToClient
)

var (
	testKey = Key([]byte("\x00\x07 forty bytes that stand in for a key.."))
	builds  = map[string]uint32{wowpacket.Vanilla: 5875, wowpacket.TBC: 8606, wowpacket.Wrath: 12340}
)

// framed returns a packet as on the wire. A nil cipher leaves its header plain.
func framed(tb testing.TB, protocol string, cipher headerCipher, p maple.Packet) []byte {
	tb.Helper()
	b, err := wowpacket.Table(protocol).Encode(p)
	require.NoError(tb, err)
	b = append([]byte{byte(len(b) >> 8), byte(len(b))}, b...)
	if cipher != nil {
		cipher.encrypt(b[:sizeBytes+opcodeBytes[p.Direction()]])
	}
	return b
}

var challenge = &wowpacket.AuthChallenge{ServerSeed: 11}

func authSession(protocol string, key Key) *wowpacket.AuthSession {
	return &wowpacket.AuthSession{Build: builds[protocol], Account: "A", ClientSeed: 22, Proof: key.Proof("A", 22, 11)}
}

// relay is a live session that forwards all it gets, without sockets.
type relay struct {
	tb           testing.TB
	session      *maple.Session
	fed, written [2][]byte
	frames       []maple.Message
	findings     []maple.Finding
}

func relayFor(tb testing.TB, options ...Option) *relay {
	tb.Helper()
	r := &relay{tb: tb}
	handler := Stages(options...).Then(maple.HandlerFunc(func(w maple.Writer, m maple.Message) error {
		if finding, ok := m.Event.(*maple.Finding); ok {
			r.findings = append(r.findings, *finding)
		} else if m.Kind == maple.KindFrame {
			r.frames = append(r.frames, m)
		}
		return w.Forward(m)
	}))
	var err error
	r.session, err = maple.NewSession(tb.Context(), handler, maple.Config{Output: func(m maple.Message) error {
		r.written[m.Dir] = append(r.written[m.Dir], m.Bytes...)
		return nil
	}})
	require.NoError(tb, err)
	return r
}

func (r *relay) feed(dir maple.Direction, b []byte, segment int) {
	r.fed[dir] = append(r.fed[dir], b...)
	for part := range slices.Chunk(b, segment) {
		require.NoError(r.tb, r.session.Feed(dir, part))
	}
}

func (r *relay) send(protocol string, cipher headerCipher, p maple.Packet) {
	r.feed(p.Direction(), framed(r.tb, protocol, cipher, p), 5)
}

func (r *relay) shakeHands(protocol string, key Key) {
	r.send(protocol, nil, challenge)
	r.send(protocol, nil, authSession(protocol, key))
}

func (r *relay) codes() (codes []string) {
	for _, finding := range r.findings {
		codes = append(codes, finding.Code)
	}
	return codes
}
