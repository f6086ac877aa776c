package capture_test

import (
	"bytes"
	"net/netip"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/maplewire/maplewire/internal/reference"
	"github.com/maplewire/maplewire/maple"
	"github.com/maplewire/maplewire/maple/capture"
	"github.com/maplewire/maplewire/maple/cipher"
	"github.com/maplewire/maplewire/maple/fold"
	"github.com/maplewire/maplewire/maple/frame"
	"github.com/maplewire/maplewire/maple/mapletest"
	"github.com/maplewire/maplewire/maple/packet"
)

var (
	decrypting = maple.Chain(frame.Split(), cipher.Decrypt())
	folding    = maple.Chain(decrypting, packet.Decode(), fold.Track())
	discard    = maple.Chain().Then(nil)
)

// reading is all that came of one file.
type reading struct {
	*capture.Summary
	messages []maple.Message
	err      error
}

func (r *reading) ServeMessage(_ maple.Writer, m maple.Message) error {
	r.messages = append(r.messages, m)
	return nil
}

func readWith(tb testing.TB, options capture.Options, stages maple.Middleware, file []byte) *reading {
	tb.Helper()
	r := new(reading)
	r.Summary, r.err = options.Serve(tb.Context(), bytes.NewReader(file), stages.Then(r))
	return r
}

func read(tb testing.TB, file []byte) *reading {
	tb.Helper()
	return readWith(tb, capture.Options{}, decrypting, file)
}

func (r *reading) of(kind maple.Kind) []maple.Message {
	return slices.DeleteFunc(slices.Clone(r.messages), func(m maple.Message) bool { return m.Kind != kind })
}

// frames returns each plaintext behind its sender's initial.
func (r *reading) frames() (all []string) {
	for _, m := range r.of(maple.KindFrame) {
		all = append(all, m.Dir.Sender()[:1]+string(m.Bytes))
	}
	return all
}

func (r *reading) findings() (all []maple.Finding) {
	for _, m := range r.messages {
		if f, ok := m.Event.(*maple.Finding); ok {
			all = append(all, *f)
		}
	}
	return all
}

func (r *reading) warnings() (codes []string) {
	for _, w := range r.Warnings {
		codes = append(codes, w.Code)
	}
	return codes
}

func (r *reading) verdicts() (all []string) {
	for s := range r.Streams() {
		all = append(all, s.Verdict)
	}
	return all
}

// play adds a made-up login to a connection, a segment a frame, and returns its frames.
func play(tb testing.TB, conn *talk) []string {
	tb.Helper()
	login := mapletest.Login(packet.GMS83)
	wire, err := login.Wire()
	require.NoError(tb, err)
	for _, m := range wire {
		conn.say(int(m.Dir), ack, m.Bytes)
	}
	var r reading
	require.NoError(tb, login.Serve(tb.Context(), decrypting.Then(&r)))
	return r.frames()
}

func login(tb testing.TB) (segs []seg, frames []string) {
	tb.Helper()
	conn := dial(client, server, 1000)
	frames = play(tb, conn)
	return conn.hangUp().segs, frames
}

// host returns the address of one of very many clients.
func host(n int) netip.AddrPort {
	return netip.AddrPortFrom(netip.AddrFrom4([4]byte{10, byte(n >> 16), byte(n >> 8), byte(n)}), 40000)
}

// cosmicSegments takes the recording apart, which is a plain pcap of Ethernet and IPv4.
func cosmicSegments(tb testing.TB) (segs []seg) {
	tb.Helper()
	for b := reference.Read(tb, cosmic)[24:]; len(b) > 0; b = b[16+le.Uint32(b[8:]):] {
		ip := b[16+14:]
		tcp := ip[20:be.Uint16(ip[2:])]
		segs = append(segs, seg{
			at:  time.Unix(int64(le.Uint32(b)), 1000*int64(le.Uint32(b[4:]))),
			src: netip.AddrPortFrom(netip.AddrFrom4([4]byte(ip[12:])), be.Uint16(tcp)),
			dst: netip.AddrPortFrom(netip.AddrFrom4([4]byte(ip[16:])), be.Uint16(tcp[2:])),
			seq: be.Uint32(tcp[4:]), ack: be.Uint32(tcp[8:]), flags: tcp[13], data: tcp[tcp[12]>>4*4:],
		})
	}
	return segs
}
