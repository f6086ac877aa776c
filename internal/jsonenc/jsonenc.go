// Package jsonenc appends JSON values to a buffer, for output that is written once for each frame.
// It writes the same bytes as package json, and leaves the rare cases to it.
package jsonenc

import (
	"encoding/json"
	"math"
	"strconv"
)

// plain says which bytes stand for themselves in a string.
var plain = func() (table [256]bool) {
	for c := ' '; c <= '~'; c++ {
		table[c] = c != '"' && c != '\\' && c != '<' && c != '>' && c != '&'
	}
	return table
}()

// String appends text as a JSON string.
func String[T string | []byte](b []byte, text T) []byte {
	out, copied := append(b, '"'), 0 //nolint:gocritic // b is kept for the rare case
	for i := range len(text) {
		c := text[i]
		if plain[c] {
			continue
		}
		switch c {
		case '\t':
			c = 't'
		case '"', '\\':
		default:
			quoted, _ := json.Marshal(string(text)) // a string cannot fail
			return append(b, quoted...)
		}
		out = append(append(out, text[copied:i]...), '\\', c)
		copied = i + 1
	}
	return append(append(out, text[copied:]...), '"')
}

// Int appends a number.
func Int[T ~int | ~int64 | ~uint16 | ~uint32](b []byte, n T) []byte {
	return strconv.AppendInt(b, int64(n), 10)
}

// Float appends a number, which must be finite.
func Float(b []byte, x float64) []byte {
	if size := math.Abs(x); size == 0 || 1e-6 <= size && size < 1e21 {
		return strconv.AppendFloat(b, x, 'f', -1, 64)
	}
	withExponent, _ := json.Marshal(x) // a finite number cannot fail
	return append(b, withExponent...)
}
