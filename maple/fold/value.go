package fold

import (
	"encoding/json"
	"fmt"
	"time"

	"github.com/maplewire/maplewire/internal/jsonenc"
	"github.com/maplewire/maplewire/maple/packet"
)

// Maybe is a value that the traffic may not have shown. The zero value is unknown.
type Maybe[T any] struct {
	Value T
	Known bool
}

func known[T any](v T) Maybe[T] { return Maybe[T]{Value: v, Known: true} }

// Get returns the value and whether it is known.
func (m Maybe[T]) Get() (T, bool) { return m.Value, m.Known }

// String returns the value as text, or "unknown".
func (m Maybe[T]) String() string {
	if !m.Known {
		return "unknown"
	}
	return fmt.Sprint(m.Value)
}

// MarshalJSON writes the value, or null.
func (m Maybe[T]) MarshalJSON() ([]byte, error) {
	if !m.Known {
		return []byte("null"), nil
	}
	// Most frames cause an event with one of these, and package json is several times slower.
	switch v := any(m.Value).(type) {
	case Interval:
		return v.MarshalJSON()
	case packet.Point:
		b := jsonenc.Int(append(make([]byte, 0, 32), `{"x":`...), v.X)
		return append(jsonenc.Int(append(b, `,"y":`...), v.Y), '}'), nil
	default:
		return json.Marshal(v)
	}
}

// differs reports whether m is known to be something other than v.
func differs[T comparable](m Maybe[T], v T) bool { return m.Known && m.Value != v }

// A Change is a value before and after a packet.
type Change[T any] struct {
	Previous Maybe[T] `json:"previous"`
	Current  T        `json:"current"`
}

// set makes a value known and returns the change.
func set[T any](m *Maybe[T], v T) Change[T] {
	change := Change[T]{Previous: *m, Current: v}
	*m = known(v)
	return change
}

// An Interval is a duration that reports show in milliseconds.
type Interval time.Duration

// String returns the same as [time.Duration.String].
func (i Interval) String() string { return time.Duration(i).String() }

// MarshalJSON writes a number of milliseconds.
func (i Interval) MarshalJSON() ([]byte, error) {
	return jsonenc.Float(nil, float64(i)/float64(time.Millisecond)), nil
}

// since returns the time from then to now, which is unknown if then is zero.
func since(then, now time.Time) Maybe[Interval] {
	if then.IsZero() {
		return Maybe[Interval]{}
	}
	return known(Interval(now.Sub(then)))
}

// A Range is the whole numbers from Min to Max.
type Range struct {
	Min int `json:"min"`
	Max int `json:"max"`
}

func (r Range) holds(n int) bool { return r.Min <= n && n <= r.Max }

// overlap returns the intersection of two ranges, which is unknown if it is empty.
func (r Range) overlap(other Range) Maybe[Range] {
	if both := (Range{max(r.Min, other.Min), min(r.Max, other.Max)}); both.Min <= both.Max {
		return known(both)
	}
	return Maybe[Range]{}
}
