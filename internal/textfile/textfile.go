// Package textfile reads text files as users save them: with any line ends, blank lines
// and byte order mark.
package textfile

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxLine is the longest line of a text file: room for 16 MiB in base64.
const maxLine = 24 << 20

// Head returns the start of a text file as UTF-8, without leading space.
func Head(head []byte) []byte {
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), head) // head may end inside a character
	return bytes.TrimLeft(text, " \t\r\n")
}

// Lines calls f with each line of a text file that is not blank, trimmed and valid during
// the call. Its error names the line. If f's wraps [io.ErrUnexpectedEOF], the line is
// taken to be half written, which only the last may be.
func Lines(r io.Reader, f func(line []byte) error) error {
	lines := bufio.NewScanner(transform.NewReader(r, unicode.BOMOverride(transform.Nop)))
	lines.Buffer(nil, maxLine)
	n, halfWritten := 0, 0
	for lines.Scan() {
		line := bytes.TrimSpace(lines.Bytes())
		if n++; len(line) == 0 {
			continue
		}
		if halfWritten > 0 {
			return fmt.Errorf("line %d is cut short", halfWritten)
		}
		if n == 1 && bytes.ContainsRune(line, '\r') {
			return errors.New("its lines end in CR alone: save it with LF or CRLF")
		}
		if err := f(line); errors.Is(err, io.ErrUnexpectedEOF) {
			halfWritten = n
		} else if err != nil {
			return fmt.Errorf("line %d: %w", n, err)
		}
	}
	switch {
	case errors.Is(lines.Err(), bufio.ErrTooLong):
		return fmt.Errorf("line %d is longer than the limit of %d MiB", n+1, maxLine>>20)
	case lines.Err() == nil && halfWritten > 0:
		return io.ErrUnexpectedEOF
	default:
		return lines.Err()
	}
}
