package gw2

import (
	"cmp"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/maplewire/maplewire/internal/lazyregexp"
	"github.com/maplewire/maplewire/internal/textfile"
	"github.com/maplewire/maplewire/maple"
	"github.com/maplewire/maplewire/maple/capture"
)

// maxBuffer is the most data that a line may have. The client's send buffer holds 1,460 bytes.
const maxBuffer = 64 << 10

// logLine finds an entry anywhere in a line, since notes put list marks, labels and backticks around it.
// The data ends at a backtick or at the edge of a table cell.
var logLine = lazyregexp.New(`(?i)(\d+:\d\d:\d\d[.,]\d+)` + space + `+\\?\[([SR])\\?\]` + space + `+\S+` +
	space + `+Op:0x[0-9A-F]+` + bar + space + `*Sz:(\d+)` + bar + "([^|*\\n`]*)")

const (
	space = `[\s\p{Zs}]`     // text from a web page may have no-break spaces
	bar   = space + `*\\?\|` // a table escapes it
)

// entryPart tells a damaged entry, which is an error, from the other text of a note, which is skipped.
var entryPart = lazyregexp.New(`(?i)Op:0x.*Sz:|^\W*\d\d?:\d\d:\d`)

var codeFence = lazyregexp.New("^[>\\s]*(```|~~~)\\w*\\s*$")

// Game returns the description that package capture needs to read the inspector's text
// log. The log is one session, and its times count from the start of 1970. If h is nil,
// the reader's own handler is used.
func Game(h maple.Handler) capture.Game {
	isLog := func(head []byte) bool { return logLine().Match(textfile.Head(head)) }
	return capture.Game{Name: Protocol, Handler: h, IsLog: isLog, ReadLog: readLog}
}

func readLog(r io.Reader, log *capture.Log) error {
	var calendar textfile.Calendar
	var skipped, firstSkipped int
	lines := textfile.NewScanner(r)
	err := lines.Each(func(line []byte) error {
		entries := logLine().FindAllStringSubmatch(string(line), -1)
		switch {
		case len(entries) > 0:
			return feedEntries(log, &calendar, entries)
		case entryPart().Match(line):
			return fmt.Errorf(`it is not like "16:53:17.541 [S] NAME Op:0x00E5 | Sz:4 | E5 00 AC 01": %w`,
				io.ErrUnexpectedEOF)
		case !codeFence().Match(line):
			skipped++
			firstSkipped = cmp.Or(firstSkipped, lines.Number)
		}
		return nil
	})
	if skipped > 0 {
		log.Warn("lines_skipped",
			fmt.Sprintf("skipped lines that are not log entries: %d, starting at line %d", skipped, firstSkipped))
	}
	return err
}

// feedEntries feeds the matches of logLine in one line.
func feedEntries(log *capture.Log, calendar *textfile.Calendar, matches [][]string) error {
	for _, parts := range matches {
		e, err := parseEntry(parts)
		if err != nil {
			return err
		}
		at, err := calendar.Next(e.clock)
		if err != nil {
			return err
		}
		for _, m := range e.messages() {
			m.Time = at
			if err := log.Feed(maple.Info{Protocol: Protocol}, m); err != nil {
				return err
			}
		}
	}
	return nil
}

// entry is one line of the inspector's log.
type entry struct {
	clock string
	dir   maple.Direction
	size  int // more than len(data) if the line is truncated
	data  []byte
}

func parseEntry(parts []string) (entry, error) {
	e := entry{clock: parts[1]}
	if strings.EqualFold(parts[2], "R") {
		e.dir = maple.ServerToClient
	}
	digits := strings.TrimRight(strings.Join(strings.Fields(parts[4]), ""), ".…")
	if strings.EqualFold(digits, "(empty)") {
		digits = ""
	}
	data, err := hex.DecodeString(digits)
	e.data = data
	switch {
	case errors.Is(err, hex.ErrLength):
		return e, io.ErrUnexpectedEOF
	case len(e.data) > maxBuffer:
		return e, fmt.Errorf("it has more than the limit of %d bytes", maxBuffer)
	case err != nil:
		return e, errors.New("its data is not pairs of hex digits")
	}
	size, err := strconv.ParseInt(parts[3], 10, 32)
	e.size = int(size)
	if err != nil || e.size < len(e.data) {
		return e, fmt.Errorf("it has %d bytes, which does not match its Sz field", len(e.data))
	}
	return e, nil
}

// messages returns the messages to feed to a session for the entry.
func (e entry) messages() []maple.Message {
	m := maple.Plaintext(e.dir, e.data)
	m.WireLength = e.size
	if e.dir == maple.ClientToServer {
		m.Kind, m.Layer = maple.KindData, maple.Framed // a send buffer may hold several
	}
	var messages []maple.Message
	if len(e.data) > 0 {
		messages = append(messages, m)
	}
	if missing := e.size - len(e.data); missing > 0 {
		gap := &maple.Gap{Offset: int64(len(e.data)), Bytes: int64(missing), Frames: -1}
		messages = append(messages, maple.Message{Kind: maple.KindGap, Dir: e.dir, Layer: maple.Framed, Event: gap})
	}
	return messages
}
