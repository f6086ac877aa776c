package report

import (
	"math/bits"
	"strconv"
	"time"
	"unicode/utf8"

	"github.com/maplewire/maplewire/maple"
)

// These do the work of package fmt for the columns of a frame's line, and allocate nothing.

// blanks is as wide as the widest column.
const blanks = "                        "

func padding(text []byte, width int) string { return blanks[:max(width-utf8.RuneCount(text), 0)] }

// appendLeft is %-*s.
func appendLeft(b, text []byte, width int) []byte {
	return append(append(b, text...), padding(text, width)...)
}

// appendRight is %*s.
func appendRight(b, text []byte, width int) []byte {
	return append(append(b, padding(text, width)...), text...)
}

// appendSeconds is %.3f of d.Seconds().
func appendSeconds(b []byte, d time.Duration) []byte {
	const half = time.Millisecond / 2
	// In these cases the result depends on how the float is rounded.
	if d < 0 || d > 24*time.Hour || d%time.Millisecond == half {
		return strconv.AppendFloat(b, d.Seconds(), 'f', 3, 64)
	}
	ms := (d + half).Milliseconds()
	b = strconv.AppendInt(b, ms/1000, 10)
	return append(b, '.', '0'+byte(ms/100%10), '0'+byte(ms/10%10), '0'+byte(ms%10))
}

// appendOpcode is 0x%04X.
func appendOpcode(b []byte, opcode maple.Opcode) []byte {
	b = append(b, "0x"...)
	for digit := max((bits.Len32(uint32(opcode))-1)/4, 3); digit >= 0; digit-- {
		b = append(b, "0123456789ABCDEF"[opcode>>(4*digit)&0xF])
	}
	return b
}
