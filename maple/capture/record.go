package capture

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"strings"

	"github.com/maplewire/maplewire/internal/lazyregexp"
	"github.com/maplewire/maplewire/internal/osfile"
	"github.com/maplewire/maplewire/maple"
	"github.com/maplewire/maplewire/maple/redact"
)

const (
	defaultMaxBytes  = 16 << 20
	maxRuntimeEvents = 16384
)

// A Recorder says where and how [Record] writes transcripts.
type Recorder struct {
	// Dir gets a file for each connection, "<unix nanoseconds>_<label>.jsonl", which only
	// its owner may read: a transcript holds every secret of the session.
	Dir   string
	Label string
	// Create, if set, opens a session's transcript in place of a file in Dir.
	Create func(*maple.Session) (io.WriteCloser, error)
	// Mode is written to the connect record. So are the members of Connect, which must be a JSON object.
	Mode    string
	Connect json.RawMessage
	// Describe, if set, gives each session its own Label and Connect.
	Describe func(*maple.Session) (label string, connect json.RawMessage)
	// MaxBytes limits each direction. Zero means 16 MiB, and a negative value no limit.
	MaxBytes int64
	// Logger gets a warning when a transcript stops early. If nil, [slog.Default] is used.
	Logger *slog.Logger
}

// Record returns the stage that writes each session's transcript. It writes a line at a time, so the file
// can be read while it grows. Put it directly above the fold. It encrypts the messages that it sees again,
// so folding the transcript gives the same state that the session had.
//
// A size limit or a full disk stops only the transcript. The session continues, and gets a warning.
func Record(r Recorder) maple.Middleware {
	var transcripts maple.Local[transcript]
	stage := maple.Stage{Name: "capture.Record", BeforeFolds: true}
	r.MaxBytes = cmp.Or(r.MaxBytes, defaultMaxBytes)
	return func(next maple.Handler) maple.Handler {
		return maple.HandlerFunc(func(w maple.Writer, m maple.Message) error {
			t := transcripts.Get(m.Session)
			if m.Kind == maple.KindOpen {
				if err := stage.Open(next, w, m); err != nil || m.Session.Trial() {
					return err
				}
				return t.warn(next, w, &m, t.open(&r, &m))
			}
			trouble := t.record(&m)
			if m.Kind == maple.KindClose { // the close must be the last message, so the warning goes first
				return errors.Join(t.warn(next, w, &m, trouble), next.ServeMessage(w, m))
			}
			if err := next.ServeMessage(w, m); err != nil {
				return err
			}
			return t.warn(next, w, &m, trouble)
		})
	}
}

// transcript holds the state for recording one session.
type transcript struct {
	*Recorder
	out    io.WriteCloser // nil if there is no more to write
	sealer *maple.Sealer

	captured        [2]int64
	full            [2]bool
	events, dropped int
	// rejectable says that no rejection has been written since the client's last frame.
	rejectable bool
}

var unsafeInLabel = lazyregexp.New(`[^A-Za-z0-9._-]`)

func (t *transcript) open(r *Recorder, m *maple.Message) (err error) {
	if r.Describe != nil {
		r = new(*r) // the session's own copy
		r.Label, r.Connect = r.Describe(m.Session)
	}
	t.Recorder, t.sealer = r, maple.NewSealer(*m)
	keys := map[string]any{}
	if len(r.Connect) > 0 {
		var given map[string]json.RawMessage
		if err := json.Unmarshal(r.Connect, &given); err != nil {
			return fmt.Errorf("the recorder's Connect is not a JSON object: %w", err)
		}
		for key, value := range given {
			keys[key] = value
		}
	}
	if r.Create != nil {
		t.out, err = r.Create(m.Session)
	} else {
		t.out, err = r.createFile(m.Time.UnixNano())
	}
	if err != nil {
		t.out = nil
		return err
	}
	keys["event"], keys["timestamp_ns"], keys["mode"] = "connect", m.Time.UnixNano(), cmp.Or(r.Mode, "record")
	if peer := m.Session.Info.Client; peer.IsValid() {
		keys["peer"] = peer
	}
	return writeLine(t, keys)
}

func (r *Recorder) createFile(stamp int64) (*os.File, error) {
	dir := cmp.Or(r.Dir, ".")
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	for label := unsafeInLabel().ReplaceAllString(cmp.Or(r.Label, "session"), "_"); ; stamp++ {
		path := filepath.Join(dir, fmt.Sprintf("%d_%s.jsonl", stamp, label))
		f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
		if !errors.Is(err, fs.ErrExist) {
			return f, err
		}
	}
}

func (t *transcript) record(m *maple.Message) error {
	_, recorded := m.Event.(*maple.RecordedEvent)
	switch {
	case t.out == nil:
		return nil
	case m.Kind == maple.KindData || m.Kind == maple.KindGreeting || m.Kind == maple.KindFrame:
		return t.data(m)
	case m.Kind == maple.KindEvent && (m.Sent || recorded):
		return t.event(m)
	case m.Kind == maple.KindClose:
		return t.close(m)
	default:
		return nil
	}
}

func (t *transcript) data(m *maple.Message) error {
	if t.full[m.Dir] || m.Kind == maple.KindData && len(m.Bytes) == 0 {
		return nil
	}
	wire, err := t.sealer.Seal(*m)
	if err != nil {
		t.full[m.Dir] = true
		return err
	}
	stamp := m.Time.UnixNano()
	if t.full[m.Dir] = t.MaxBytes > 0 && t.captured[m.Dir]+int64(len(wire)) > t.MaxBytes; t.full[m.Dir] {
		details := fmt.Appendf(nil, `{"direction":"%s","limit_bytes":%d}`, m.Dir, t.MaxBytes)
		return errors.Join(
			fmt.Errorf("the %s has reached the limit of %d bytes", m.Dir.Sender(), t.MaxBytes),
			writeLine(t, line{Event: "runtime_event", Timestamp: &stamp, Kind: limitReached, Details: details}))
	}
	t.captured[m.Dir] += int64(len(wire))
	t.rejectable = t.rejectable || m.Dir == maple.ClientToServer
	return writeLine(t, line{Event: "data", Timestamp: &stamp, Direction: new(m.Dir), Data: wire})
}

func (t *transcript) event(m *maple.Message) error {
	// Rejections are written even past the limit. Without one, its request would stay pending in the fold.
	if t.rejectable && strings.HasSuffix(m.Event.EventKind(), "_rejected") {
		t.rejectable = false
	} else if t.events >= maxRuntimeEvents {
		if t.dropped++; t.dropped > 1 {
			return nil
		}
		return fmt.Errorf("the limit of %d runtime events is reached", maxRuntimeEvents)
	}
	details, err := redact.JSON(redact.ViewOf(*m), m.Event)
	if err != nil {
		return err
	}
	t.events++
	kind := notInKind().ReplaceAllString(cmp.Or(m.Event.EventKind(), "event"), "_")
	return writeLine(t, line{Event: "runtime_event", Timestamp: new(m.Time.UnixNano()), Kind: kind, Details: details})
}

var notInKind = lazyregexp.New(`\W`)

func (t *transcript) close(m *maple.Message) error {
	keys := map[string]any{
		"event": "close", "timestamp_ns": m.Time.UnixNano(),
		"captured_bytes": map[maple.Direction]int64{
			maple.ClientToServer: t.captured[0], maple.ServerToClient: t.captured[1],
		},
		"runtime_events_written": t.events, "runtime_events_dropped": t.dropped,
	}
	if m.Err != nil {
		keys["error"] = m.Err.Error()
	}
	if err := writeLine(t, keys); err != nil {
		return err
	}
	return t.out.Close()
}

// writeLine closes the transcript after a failed write, because later lines would follow a partial one.
func writeLine[T any](t *transcript, record T) error {
	err := json.NewEncoder(t.out).Encode(record)
	if err != nil {
		_ = t.out.Close()
		t.out = nil
	}
	return err
}

func (t *transcript) warn(next maple.Handler, w maple.Writer, m *maple.Message, trouble error) error {
	if trouble == nil {
		return nil
	}
	text := "the transcript is incomplete: " + osfile.WithoutPath(trouble).Error() // a name may hold an address
	cmp.Or(t.Logger, slog.Default()).Warn(text, "stream", m.Session.Info.Stream)
	return next.ServeMessage(w, m.WithEvent(&maple.Finding{
		Severity: maple.Warning, Code: "transcript_incomplete", Frame: m.Index, Text: text,
	}))
}
