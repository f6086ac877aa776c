package maple

// A Local is the key to one value of type T in each session. It is how a handler,
// which serves all sessions, keeps state for one. The zero value is ready to use.
//
//	var potions maple.Local[int]
//	*potions.Get(m.Session)++
type Local[T any] struct {
	// New makes a session's value on first use. If nil, the value starts as zero.
	New func(*Session) *T
}

type local struct{ key, value any }

// Get returns the session's value, and makes it if there is none.
func (l *Local[T]) Get(s *Session) *T {
	if v, ok := l.Lookup(s); ok {
		return v
	}
	var v *T
	if l.New != nil {
		v = l.New(s)
	} else {
		v = new(T)
	}
	s.locals = append(s.locals, local{l, v})
	return v
}

// Lookup returns the session's value, if Get has made one.
func (l *Local[T]) Lookup(s *Session) (*T, bool) {
	// A session has a dozen locals at most, and a scan beats a map at that size.
	for i := range s.locals {
		if key, ok := s.locals[i].key.(*Local[T]); ok && key == l {
			v, ok := s.locals[i].value.(*T)
			return v, ok
		}
	}
	return nil, false
}
