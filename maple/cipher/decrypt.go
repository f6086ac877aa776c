package cipher

import (
	"errors"
	"fmt"
	"slices"

	"github.com/maplewire/maplewire/maple"
)

// Decrypt returns the stage that checks each frame's header against the IV and passes on
// its plaintext. It also seals (encrypts and frames) what the session sends or forwards,
// with separate IVs, so a stage below may drop, add or resize frames.
//
// If the profile has a [Shuffle], the stage gives the client's frames their real opcodes, in
// decrypted logs too.
//
// It reports the findings "bad_header", "opcode_shuffle" and, when the plaintext looks like
// noise, "wrong_key".
func Decrypt(overrides ...Override) maple.Middleware {
	overrides = slices.Clone(overrides)
	return func(next maple.Handler) maple.Handler {
		return maple.HandlerFunc(func(w maple.Writer, m maple.Message) error {
			switch {
			case m.Kind == maple.KindFrame && m.Layer == maple.Framed:
				return decrypt(next, w, &m)
			case m.Kind == maple.KindFrame && m.Layer == maple.Decrypted:
				return unshuffle(next, w, &m, ProfileOf(m.Session), !m.Sent)
			case m.Kind == maple.KindOpen:
				s := m.Session
				handshakes.Get(s).overrides = overrides
				return maple.Stage{
					Name: "cipher.Decrypt", Needs: maple.Framed, Source: "frame.Split", Gives: maple.Decrypted,
					Inverse: func() func(maple.Direction, []byte) ([]byte, error) { return (&sealer{session: s}).seal },
					Restore: func(m maple.Message) []byte { return reshuffle(s, &m) },
				}.Open(next, w, m)
			case m.Kind == maple.KindEnd || m.Kind == maple.KindClose:
				if h := handshakes.Get(m.Session); h.diagnosis.conclude(h.profile) {
					if err := next.ServeMessage(w, m.WithEvent(wrongKey(h.profile, m.Index))); err != nil {
						return errors.Join(err, next.ServeMessage(w, m))
					}
				}
			}
			return next.ServeMessage(w, m)
		})
	}
}

var errNoIV = errors.New("no IV is known, since no greeting has been sent or received")

func decrypt(next maple.Handler, w maple.Writer, m *maple.Message) error {
	h := handshakes.Get(m.Session)
	stream := h.received[m.Dir]
	if stream == nil || h.profile == nil {
		return refuse(next, w, *m, errNoIV)
	}
	plaintext, err := stream.Open(m.Session.Alloc(max(len(m.Bytes)-shortSize, 0))[:0], m.Bytes)
	if err != nil {
		return refuse(next, w, *m, err)
	}
	h.profile.Masks[m.Dir] = stream.Mask
	m.Bytes, m.Layer = slices.Clip(plaintext), maple.Decrypted
	err = unshuffle(next, w, m, h.profile, true)
	if err != nil || !h.diagnosis.observe(h.profile, m.Dir, plaintext) {
		return err
	}
	return next.ServeMessage(w, m.WithEvent(wrongKey(h.profile, m.Index)))
}

// refuse reports a frame that cannot be decrypted, and passes it on as raw data.
func refuse(next maple.Handler, w maple.Writer, m maple.Message, cause error) error {
	m.Kind, m.Layer = maple.KindData, maple.Stream
	err := next.ServeMessage(w, m.WithEvent(&maple.Finding{
		Severity: maple.Issue, Code: "bad_header", Frame: m.Index,
		Text: fmt.Sprintf("%s at offset %d: %v", m.Dir, m.Offset, cause),
	}))
	if err != nil {
		return err
	}
	return next.ServeMessage(w, m)
}

// sealer encrypts one outgoing stream. It is created when the session opens, before any
// IV is known.
type sealer struct {
	session *maple.Session
	streams [2]*Stream
}

func (s *sealer) seal(dir maple.Direction, plaintext []byte) ([]byte, error) {
	h := handshakes.Get(s.session)
	if s.streams[dir] == nil {
		if h.first[dir] == nil {
			return nil, errNoIV
		}
		first := *h.first[dir]
		s.streams[dir] = &first
	}
	stream := s.streams[dir]
	stream.Mask = h.received[dir].Mask // the mask may have been measured since the last frame
	return stream.Seal(s.session.Alloc(stream.header.size(len(plaintext)) + len(plaintext))[:0], plaintext)
}
