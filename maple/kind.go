package maple

import "strconv"

// Kind says what a [Message] is. Later releases may add kinds.
type Kind uint8

// The kinds of message.
const (
	KindOpen     Kind = iota // the first message; stages check their place in the chain
	KindData                 // a piece of the stream that no stage has framed
	KindGreeting             // the unencrypted first message, which selects a protocol
	KindFrame                // one whole frame
	KindGap                  // bytes are missing here; Event is a *Gap
	KindEvent                // something that a stage concluded or did
	KindEnd                  // the sender of Dir has closed its side
	KindClose                // the last message
)

// String returns the kind in lower case.
func (k Kind) String() string {
	return nameOf(k, "open", "data", "greeting", "frame", "gap", "event", "end", "close")
}

// Layer says how far a message has been unwrapped. A stage passes on unchanged the
// messages that are already past its layer, so the same chain can read a plaintext log.
type Layer uint8

// The layers, from the wire up.
const (
	Stream    Layer = iota // bytes as on the wire
	Framed                 // one frame as on the wire, header included
	Decrypted              // the plaintext of one frame
	Decoded                // the plaintext, with its opcode, coverage and packet
	Redacted               // the same with private values replaced; never sent
)

// String returns the layer in lower case.
func (l Layer) String() string {
	return nameOf(l, "stream", "framed", "decrypted", "decoded", "redacted")
}

// Coverage says how much of a frame its layout explains.
type Coverage uint8

// The classes of coverage.
const (
	Unknown Coverage = iota // no layout is known for this opcode or variant
	Full                    // every byte is in a typed field
	Partial                 // the bounds are checked, but some bytes stay opaque
	Invalid                 // the layout does not fit
)

// String returns the class in lower case.
func (c Coverage) String() string { return nameOf(c, coverageNames...) }

var coverageNames = []string{"unknown", "full", "partial", "invalid"}

// MarshalText returns the class in lower case.
func (c Coverage) MarshalText() ([]byte, error) { return []byte(c.String()), nil }

func nameOf[T ~uint8](v T, names ...string) string {
	if int(v) < len(names) {
		return names[v]
	}
	return strconv.Itoa(int(v))
}
