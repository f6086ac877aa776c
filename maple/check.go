package maple

import "context"

// Check returns the error that h would give a live session at its opening, such as
// that of a wrongly assembled chain. Servers call it before they accept anyone.
// The handlers see a [Session.Trial] open and close, and nothing in between.
func Check(h Handler) error {
	discard := func(Message) error { return nil }
	_, err := open(context.Background(), h, Config{Info: Info{Stream: -1}, Output: discard}, true)
	return err
}

// Trial reports whether the session is that of [Check]. It stands for no
// connection, so a handler that records, counts or prints sessions passes it by.
func (s *Session) Trial() bool { return s.trial }
