package capture

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/netip"
	"strings"
	"time"

	"github.com/maplewire/maplewire/internal/lazyregexp"
	"github.com/maplewire/maplewire/internal/textfile"
	"github.com/maplewire/maplewire/maple"
	"github.com/maplewire/maplewire/maple/capture/internal/textlog"
)

// limitReached is the kind of the runtime event that marks where a transcript reached its size limit.
const limitReached = "capture_limit_reached"

// line is one record of a transcript. Readers ignore unknown keys, and warn about unknown events.
type line struct {
	Event     string           `json:"event"`
	Timestamp *int64           `json:"timestamp_ns"`
	Direction *maple.Direction `json:"direction,omitempty"`
	Data      []byte           `json:"data_base64,omitempty"`
	Kind      string           `json:"kind,omitempty"`
	Details   json.RawMessage  `json:"details,omitempty"`
}

var eventKind = lazyregexp.New(`^\w+$`)

// isTranscript checks more than the opening brace, because a binary file may start with one by chance.
func isTranscript(head []byte) bool {
	rest, ok := bytes.CutPrefix(textfile.Head(head), []byte("{"))
	return ok && bytes.HasPrefix(bytes.TrimSpace(rest), []byte(`"`))
}

var commentedTranscript = lazyregexp.New(`^(?:(?:#|//|/\*).*\s+)+\{\s*"\w+"\s*:`)

func startsWithComment(head []byte) bool { return commentedTranscript().Match(textfile.Head(head)) }

// transcriptReader reads a transcript. A second "connect", or data after "close", starts a new stream, as
// in files joined by cat.
type transcriptReader struct {
	log     Log
	current *logStream
	closed  bool
	lines   *textfile.Scanner
	skipped textlog.Lines
}

func (d *driver) readTranscript(in io.Reader) error {
	r := &transcriptReader{log: Log{driver: d}, lines: textfile.NewScanner(in)}
	err := r.lines.Each(r.read)
	r.skipped.Warn(r.log.Warn, textlog.LinesSkipped,
		"skipped records whose event is not connect, data, runtime_event or close")
	if err != nil && r.current == nil && !errors.Is(err, io.ErrUnexpectedEOF) && d.interrupted() == nil {
		return fmt.Errorf("%w (%w)", ErrNoCapture, err) // most likely some other JSON
	}
	return err
}

func (r *transcriptReader) read(text []byte) error {
	var l line
	// Unlike Unmarshal, a decoder distinguishes a truncated line from an invalid one.
	decoder := json.NewDecoder(bytes.NewReader(text))
	if err := decoder.Decode(&l); err != nil && !isForeign(text, &l) {
		return fmt.Errorf("not a transcript record: %w", err)
	}
	l.Event = eventName(l.Event)
	switch {
	case decoder.InputOffset() < int64(len(text)):
		return errors.New("found more than one JSON object")
	case l.Event == "" || l.Timestamp == nil:
		return errors.New(`a transcript record needs "event" and "timestamp_ns"`)
	case l.Event == "data" && (l.Direction == nil || l.Data == nil):
		return errors.New(`a data record needs "direction" and "data_base64"`)
	case l.Event == "runtime_event" && !eventKind().MatchString(l.Kind):
		return errors.New(`a runtime event needs a "kind" of letters, digits and underscores`)
	case l.Event == "connect" || r.current == nil || r.closed && l.Event == "data":
		r.connect(text)
	}
	in := input{time: time.Unix(0, *l.Timestamp)}
	switch l.Event {
	case "data":
		in.kind, in.dir, in.data = maple.KindData, *l.Direction, l.Data
	case "runtime_event":
		in.kind, in.event = maple.KindEvent, &maple.RecordedEvent{Kind: l.Kind, Details: l.Details}
		if l.Kind == limitReached {
			r.log.driver.summary.warn(limitReached,
				"the recorder reached its limit, so the transcript lacks the rest of one direction")
		}
	case "close":
		if finding := judgeClose(text); finding != nil {
			in.kind, in.event = maple.KindEvent, finding
			r.current.connection.add(in)
		}
		r.current.connection.last, r.closed = in.time, true
		r.current.connection.close(true)
		return nil
	case "connect":
		return nil
	default:
		r.skipped.Add(r.lines.Number)
		return nil
	}
	return r.log.feed(r.current, in)
}

// judgeClose checks the counts in a close record, and returns a finding or nil.
func judgeClose(text []byte) *maple.Finding {
	var counts struct {
		Written uint64 `json:"runtime_events_written"`
		Dropped uint64 `json:"runtime_events_dropped"`
	}
	switch err := json.Unmarshal(text, &counts); {
	case err != nil:
		return &maple.Finding{
			Severity: maple.Issue, Code: "malformed_close", Frame: -1,
			Text: "a count in the close record is not a non-negative integer",
		}
	case counts.Dropped > 0:
		return &maple.Finding{
			Severity: maple.Warning, Code: "runtime_events_dropped", Frame: -1,
			Text: fmt.Sprintf("the recorder wrote %d runtime events, and dropped %d more",
				counts.Written, counts.Dropped),
		}
	default:
		return nil
	}
}

// isForeign reports whether text is a record that needs only "event" and "timestamp_ns", and reads those
// two. Other programs' events may use the other keys with different types.
func isForeign(text []byte, l *line) bool {
	common := struct {
		Event     *string `json:"event"`
		Timestamp **int64 `json:"timestamp_ns"`
	}{&l.Event, &l.Timestamp}
	return json.Unmarshal(text, &common) == nil && eventName(l.Event) != "data" && eventName(l.Event) != "runtime_event"
}

// eventName normalizes an event's name, so that "Data" is not skipped as an unknown event.
func eventName(typed string) string { return strings.ToLower(strings.TrimSpace(typed)) }

func (r *transcriptReader) connect(text []byte) {
	keys := struct {
		Stream int    `json:"tcp_stream"`
		Peer   string `json:"peer"`
	}{Stream: len(r.log.streams)}
	_ = json.Unmarshal(text, &keys) // these keys are optional, and their types vary
	if r.current != nil {
		r.current.connection.close(false)
	}
	client, _ := netip.ParseAddrPort(keys.Peer)
	r.current, r.closed = r.log.open(maple.Info{Stream: keys.Stream, Client: client}), false
}
