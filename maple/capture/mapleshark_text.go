package capture

import (
	"bytes"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"time"

	"github.com/maplewire/maplewire/internal/textfile"
	"github.com/maplewire/maplewire/maple"
	"github.com/maplewire/maplewire/maple/cipher"
)

var (
	sharkHeader = regexp.MustCompile(`(?im)^\s*=+ *MapleStory Version: *(\d+); *Locale: *(\d+)`)
	sharkLine   = regexp.MustCompile(`(?im)^\s*\[(\d{4}-[^\]]+)\]\s*\[(Outbound|Inbound) *\]\s*\[([0-9A-F]{1,4})(?: *\|[^\]]*)?\](.*)$`)
	snifferLine = regexp.MustCompile(`(?im)^\s*\[(\d+:\d+:\d+)\]\s*\[(\d+)\]\s*(Send|Recv):(.*)$`)
)

func isSharkText(head []byte) bool {
	text := textfile.Head(head)
	return sharkHeader.Match(text) || sharkLine.Match(text) || snifferLine.Match(text)
}

// sharkText reads MapleShark's text export, and the MSniffer lines that it imports.
type sharkText struct {
	log      *Log
	profile  cipher.Profile
	calendar textfile.Calendar
}

func readSharkText(in io.Reader, log *Log) error {
	r := &sharkText{log: log}
	r.profile, _ = cipher.Lookup(log.Protocol())
	return textfile.Lines(in, r.read)
}

func (r *sharkText) read(text []byte) error {
	if header := sharkHeader.FindSubmatch(text); header != nil && r.log.Protocol() == "" {
		version, _ := strconv.ParseUint(string(header[1]), 10, 16)
		locale, _ := strconv.ParseUint(string(header[2]), 10, 8)
		r.profile = cipher.ProfileFor(uint16(version), uint8(locale), "")
	}
	if text[0] != '[' {
		return nil // one of the other header lines
	}
	if r.profile.Name == "" {
		return errors.New("the log does not say its version: name it with --protocol")
	}
	m, err := r.message(text)
	if err != nil {
		return err
	}
	return r.log.Feed(maple.Info{Protocol: r.profile.Name}, m)
}

func (r *sharkText) message(text []byte) (m maple.Message, err error) {
	if parts := sharkLine.FindSubmatch(text); parts != nil {
		at, err := time.Parse(time.DateTime, string(parts[1]))
		if err != nil {
			return m, errors.New("its time is not like 2006-01-02 15:04:05.000")
		}
		opcode, _ := strconv.ParseUint(string(parts[3]), 16, 16)
		body, err := spacedHex(parts[4])
		return sharkMessage(at, bytes.EqualFold(parts[2], []byte("Outbound")), uint16(opcode), r.profile.OpcodeWidth, body), err
	}
	parts := snifferLine.FindSubmatch(text)
	if parts == nil {
		return m, fmt.Errorf("it is no packet of MapleShark's or MSniffer's: %w", io.ErrUnexpectedEOF)
	}
	m = maple.Plaintext(maple.ServerToClient, nil)
	if bytes.EqualFold(parts[3], []byte("Send")) {
		m.Dir = maple.ClientToServer
	}
	if m.Time, err = r.calendar.Next(string(parts[1])); err != nil {
		return m, err
	}
	m.Bytes, err = spacedHex(parts[4])
	if stated, _ := strconv.Atoi(string(parts[2])); err == nil && stated > len(m.Bytes) {
		err = io.ErrUnexpectedEOF
	}
	return m, err
}

func spacedHex(text []byte) ([]byte, error) {
	b, err := hex.AppendDecode(nil, bytes.Join(bytes.Fields(text), nil))
	if errors.Is(err, hex.ErrLength) {
		return nil, io.ErrUnexpectedEOF
	} else if err != nil {
		return nil, errors.New("its bytes are not pairs of hex digits")
	}
	return b, nil
}
