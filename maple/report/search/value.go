package search

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"github.com/maplewire/maplewire/internal/lazyregexp"
	"github.com/maplewire/maplewire/maple"
	"github.com/maplewire/maplewire/maple/wire"
)

// A Value is a number, a text or bytes to find in frames. It is looked for in all bytes, private and
// unknown ones too. Any number of sessions may share a Value.
type Value struct {
	patterns []pattern // unless it is text
	text     string
	encoded  maple.Local[encodedText]

	isInteger bool
	integer   uint64   // sign-extended
	packed    [][]byte // its forms of variable length, which only a layout can tell from other bytes
}

// A pattern is one way to write a value.
type pattern struct {
	bytes []byte
	as    string
	// wider are the forms that start with the same bytes.
	wider []pattern
}

type encodedText struct {
	table    *wire.Table
	patterns []pattern
}

const asBytes = "bytes"

var groupedPattern = lazyregexp.New(`^-?\d{1,3}([,_]\d{3})+$`)

// ParseValue reads one of these:
//
//	2000000, -11, 0x1E8480   an integer: little-endian, in each width of 1, 2, 4 and 8 bytes that holds it
//	1.5                      a float of 4 or 8 bytes
//	hex:80841e00             these bytes
//	Henesys, text:2000000    text, in the version's charset or in UTF-16; letter case matters
func ParseValue(text string) (*Value, error) {
	word := strings.ToLower(strings.TrimSpace(text))
	switch {
	case strings.HasPrefix(word, "hex:"):
		b, err := parseHex(strings.TrimPrefix(word, "hex:"))
		if err != nil {
			return nil, err
		}
		return &Value{patterns: []pattern{{bytes: b, as: asBytes}}}, nil
	case strings.HasPrefix(word, "text:"):
		_, rest, _ := strings.Cut(text, ":")
		return textValue(rest)
	case integerPattern().MatchString(strings.Replace(word, "-0x", "0x", 1)):
		return integerValue(word)
	case decimalPattern().MatchString(word):
		return floatValue(word)
	case groupedPattern().MatchString(word):
		return nil, errors.New("write a number without separators, or put text: before text")
	default:
		return textValue(unquoted(text))
	}
}

func textValue(text string) (*Value, error) {
	switch {
	case text == "":
		return nil, errors.New("the value is missing")
	case !utf8.ValidString(text):
		return nil, errors.New("the text is not UTF-8: put hex: before its bytes")
	default:
		return &Value{text: text}, nil
	}
}

func integerValue(word string) (*Value, error) {
	base := 10
	if strings.Contains(word, "0x") {
		base = 0
	}
	n, ok := new(big.Int).SetString(word, base)
	if !ok || !n.IsInt64() && !n.IsUint64() {
		return nil, errors.New("the number does not fit in 64 bits: put hex: before bytes, or text: before text")
	}
	integer, sign, bits := n.Uint64(), "u", n.BitLen()
	if n.Sign() < 0 {
		integer, sign, bits = uint64(n.Int64()), "i", new(big.Int).Not(n).BitLen()+1
	}
	whole := binary.LittleEndian.AppendUint64(nil, integer)
	var forms []pattern
	for _, width := range []int{1, 2, 4, 8} {
		if 8*width >= bits {
			forms = append(forms, pattern{bytes: whole[:width], as: fmt.Sprint(sign, 8*width)})
		}
	}
	forms[0].wider = forms[1:]
	v := &Value{patterns: forms[:1], isInteger: true, integer: integer}
	// A varint, and a packed GUID without its mask. Short ones are the same as the narrowest form.
	for _, packed := range [][]byte{binary.AppendUvarint(nil, integer), bytes.ReplaceAll(whole, []byte{0}, nil)} {
		if len(packed) > 0 && !bytes.Equal(packed, forms[0].bytes) {
			v.packed = append(v.packed, packed)
		}
	}
	return v, nil
}

func floatValue(word string) (*Value, error) {
	f, err := strconv.ParseFloat(word, 64)
	if err != nil {
		return nil, errors.New("the number is too large: put hex: before bytes, or text: before text")
	}
	mantissa, _, _ := strings.Cut(word, "e")
	if f == 0 && strings.ContainsAny(mantissa, "123456789") {
		return nil, errors.New("the number is too small: put hex: before bytes, or text: before text")
	}
	forms := []pattern{
		{bytes: binary.LittleEndian.AppendUint32(nil, math.Float32bits(float32(f))), as: "f32"},
		{bytes: binary.LittleEndian.AppendUint64(nil, math.Float64bits(f)), as: "f64"},
	}
	// A number outside the range of 4 bytes would match infinity or zero there.
	if narrow := float64(float32(f)); math.IsInf(narrow, 0) || narrow == 0 && f != 0 {
		forms = forms[1:]
	}
	return &Value{patterns: forms}, nil
}

// patternsIn returns the ways in which a session writes the value.
func (v *Value) patternsIn(s *maple.Session) []pattern {
	if v.text == "" {
		return v.patterns
	}
	known, table := v.encoded.Get(s), wire.TableOf(s)
	if known.patterns != nil && known.table == table {
		return known.patterns
	}
	*known = encodedText{table: table}
	charset := encoding.Nop
	if table != nil && table.Format().Charset != nil {
		charset = table.Format().Charset
	}
	add := func(charset encoding.Encoding, as string) {
		// Text that a charset cannot hold is in no frame.
		if b, err := charset.NewEncoder().Bytes([]byte(v.text)); err == nil {
			known.patterns = append(known.patterns, pattern{bytes: b, as: as})
		}
	}
	add(charset, "text")
	add(unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), "utf16")
	return known.patterns
}

// A Hit is one place at which a frame holds a [Value].
type Hit struct {
	// Offset counts from the start of the opcode. For a value in a compressed field, it is that field's.
	Offset int `json:"offset"`
	// As lists the forms in which the value is there, such as "u32", "u64", "text" or "compressed".
	As []string `json:"as"`
	// Field is the path of the field in which the value starts, if the frame is decoded that far.
	Field string `json:"field,omitempty"`
}

// In reports whether a decrypted or decoded frame holds the value. Call it in the session's turn.
func (v *Value) In(m maple.Message) bool {
	return len(v.inBytes(&m, 1)) > 0 || v.mayBeEncoded(&m) && len(v.inFields(&m, wire.Fields(m), 1)) > 0
}

// Find returns the first places at which a frame holds the value, at most limit, in order. Call it in
// the session's turn.
func (v *Value) Find(m maple.Message, limit int) []Hit {
	hits, fields := v.inBytes(&m, limit), wire.Fields(m)
	if !slices.ContainsFunc(fields, isCompressed) {
		nameFields(hits, fields)
	}
	if v.mayBeEncoded(&m) {
		hits = append(hits, v.inFields(&m, fields, limit)...)
	}
	slices.SortStableFunc(hits, func(a, b Hit) int { return cmp.Compare(a.Offset, b.Offset) })
	hits = slices.CompactFunc(hits, func(a, b Hit) bool { return a.Offset == b.Offset && a.Field == b.Field })
	return hits[:min(len(hits), limit)]
}
