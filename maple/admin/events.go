package admin

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/maplewire/maplewire/maple"
	"github.com/maplewire/maplewire/maple/redact"
)

const (
	maxStreams = 64
	// streamBacklog is how many events wait for a reader before it loses the next.
	streamBacklog = 1024
	anySession    = -1
)

type sessionOpened struct{}

func (*sessionOpened) EventKind() string { return "session_opened" }

type sessionClosed struct {
	Error *string `json:"error"`
}

func (*sessionClosed) EventKind() string { return "session_closed" }

type eventRecord struct {
	Category maple.Category  `json:"category"`
	Details  json.RawMessage `json:"details"`
	Frame    int             `json:"frame_index"`
	Kind     string          `json:"kind"`
	Session  int             `json:"session"`
	Time     int64           `json:"timestamp_ns"`
}

// A stream is one reader of events.
type stream struct {
	session int
	backlog chan string
	dropped atomic.Int64
}

// streams is a list that sessions read without a lock.
type streams struct {
	mu   sync.Mutex
	open atomic.Pointer[[]*stream]
}

func (ss *streams) list() []*stream {
	if open := ss.open.Load(); open != nil {
		return *open
	}
	return nil
}

func (ss *streams) add(s *stream) bool {
	ss.mu.Lock()
	defer ss.mu.Unlock()
	if len(ss.list()) == maxStreams {
		return false
	}
	ss.open.Store(new(append(slices.Clone(ss.list()), s)))
	return true
}

func (ss *streams) remove(s *stream) {
	ss.mu.Lock()
	defer ss.mu.Unlock()
	ss.open.Store(new(slices.DeleteFunc(slices.Clone(ss.list()), func(other *stream) bool { return other == s })))
}

// publish runs in the session's turn, so it never waits for a reader.
func (ss *streams) publish(session int, m maple.Message) {
	text := ""
	for _, s := range ss.list() {
		if s.session != anySession && s.session != session {
			continue
		}
		if text == "" && len(s.backlog) < streamBacklog {
			text = formatEvent(session, m)
		}
		if !s.offer(text) {
			s.dropped.Add(1)
		}
	}
}

func (s *stream) offer(text string) bool {
	if text == "" {
		return false
	}
	select {
	case s.backlog <- text:
		return true
	default:
		return false
	}
}

var withoutLineEnds = strings.NewReplacer("\r", " ", "\n", " ")

func formatEvent(session int, m maple.Message) string {
	record := eventRecord{Category: m.Category, Frame: m.Index, Kind: m.Event.EventKind(), Session: session, Time: m.Time.UnixNano()}
	record.Details, _ = redact.JSON(redact.ViewOf(m), m.Event) // null, if it has no JSON form
	data, _ := json.Marshal(record)                            // it holds only what marshals
	return fmt.Sprintf("event: %s\ndata: %s\n\n", withoutLineEnds.Replace(record.Kind), data)
}

func (a *API) serveEvents(w http.ResponseWriter, r *http.Request) error {
	s := &stream{session: anySession, backlog: make(chan string, streamBacklog)}
	var ended <-chan struct{}
	if r.PathValue("id") != "" {
		mb, err := a.chosen(r)
		if err != nil {
			return err
		}
		s.session, ended = mb.describe().ID, mb.session.Context().Done()
	}
	if !a.streams.add(s) {
		return errTooManyStreams
	}
	defer a.streams.remove(s)

	w.Header().Set("Content-Type", "text/event-stream")
	for out := http.NewResponseController(w); out.Flush() == nil; {
		select {
		case text := <-s.backlog:
			s.write(w, text)
		case <-ended:
			s.write(w, "")
			return nil
		case <-r.Context().Done():
			return nil
		}
	}
	return nil
}

// write sends first and the backlog, and then tells of the events that found it full.
// An error shows when the response is flushed.
func (s *stream) write(w http.ResponseWriter, first string) {
	_, _ = fmt.Fprint(w, first)
	for range len(s.backlog) {
		_, _ = fmt.Fprint(w, <-s.backlog)
	}
	if n := s.dropped.Swap(0); n > 0 {
		_, _ = fmt.Fprintf(w, "event: events_dropped\ndata: {\"count\":%d}\n\n", n)
	}
}
