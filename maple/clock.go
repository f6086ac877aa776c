package maple

import (
	"context"
	"math"
	"slices"
	"sort"
	"time"
)

// clock is a session's only source of time.
type clock struct {
	now    time.Time
	epoch  time.Time // the wall clock's first reading; zero on a manual clock
	timers []*timer  // by due time, then by age
	alarm  *time.Timer
}

type timer struct {
	due time.Time
	run func(Writer) error
}

func (c *clock) start(at time.Time) {
	if at.IsZero() {
		at = time.Now()
		c.epoch = at
	}
	c.now = at
}

func (c *clock) manual() bool { return c.epoch.IsZero() }

// tick counts from the epoch, so that setting the system's time changes nothing.
func (c *clock) tick() {
	if !c.manual() {
		c.now = c.epoch.Add(time.Since(c.epoch))
	}
}

func (c *clock) stop() {
	c.tick()
	c.timers = nil
	if c.alarm != nil {
		c.alarm.Stop()
	}
}

// Now returns the session's time: that of the recording offline, and the wall
// clock's live. It stands still while a message is served, and never runs
// backwards.
func (s *Session) Now() time.Time { return s.clock.now }

// AfterFunc runs f in the session's turn once its clock has moved on by d, unless
// stop is called or the session ends first. An error from f ends the session.
func (s *Session) AfterFunc(d time.Duration, f func(Writer) error) (stop func()) {
	c := &s.clock
	t := &timer{due: c.now.Add(max(d, 0)), run: f}
	if !s.closed {
		at := sort.Search(len(c.timers), func(i int) bool { return c.timers[i].due.After(t.due) })
		c.timers = slices.Insert(c.timers, at, t)
		if at == 0 {
			s.setAlarm()
		}
	}
	return func() {
		if i := slices.Index(c.timers, t); i >= 0 {
			c.timers = slices.Delete(c.timers, i, i+1)
		}
	}
}

// Advance moves a clock that was given a [Config.Start] to t, and runs each timer
// that falls due on the way at its own time. A t in the past leaves the clock
// where it is. On the wall clock Advance does nothing.
func (s *Session) Advance(t time.Time) error {
	return s.turn(func() error {
		c := &s.clock
		if !c.manual() {
			return nil
		}
		if t.Before(c.now) {
			t = c.now
		}
		if err := s.runTimers(t, math.MaxInt); err != nil || s.outbox.closing {
			return err
		}
		c.now = t
		return nil
	})
}

func (s *Session) runTimers(until time.Time, most int) error {
	c := &s.clock
	for ; most > 0 && len(c.timers) > 0 && !c.timers[0].due.After(until) && !s.outbox.closing; most-- {
		// A recording's clock can leap by years, and a short timer then runs all but for good.
		if err := context.Cause(s.ctx); err != nil {
			return err
		}
		t := c.timers[0]
		c.timers = slices.Delete(c.timers, 0, 1)
		if t.due.After(c.now) {
			c.now = t.due
		}
		if err := t.run(Writer{session: s}); err != nil {
			return err
		}
		if err := s.flush(); err != nil {
			return err
		}
	}
	return nil
}

func (s *Session) setAlarm() {
	c := &s.clock
	if c.manual() || len(c.timers) == 0 {
		return
	}
	wait := time.Until(c.timers[0].due)
	if c.alarm != nil {
		c.alarm.Reset(wait)
		return
	}
	c.alarm = time.AfterFunc(wait, func() {
		// A failure ends the session, which is how the driver learns of it.
		_ = s.turn(func() error {
			defer s.setAlarm()
			// The count keeps a timer that sets itself again from holding the turn for good.
			return s.runTimers(c.now, len(c.timers))
		})
	})
}
