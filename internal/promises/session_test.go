//nolint:thelper // the functions given to forEachDriver are tests, and failures must point into them
package promises_test

import (
	"bytes"
	"context"
	"errors"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/maplewire/maplewire/maple"
	"github.com/maplewire/maplewire/maple/capture"
	"github.com/maplewire/maplewire/maple/cipher"
	"github.com/maplewire/maplewire/maple/fold"
	"github.com/maplewire/maplewire/maple/frame"
	"github.com/maplewire/maplewire/maple/packet"
	"github.com/maplewire/maplewire/maple/redact"
)

func TestPromise01OneHandlerServesAllSessions(t *testing.T) {
	forEachDriver(t, func(t *testing.T, d driver) {
		r := conversation()
		var frames maple.Local[int]
		var totals, lastIndices []int
		play := d.start(t, maple.Chain(usualStages(), each(func(_ maple.Writer, m maple.Message) error {
			if m.Kind == maple.KindFrame {
				*frames.Get(m.Session)++
			}
			if m.Kind == maple.KindClose {
				totals, lastIndices = append(totals, *frames.Get(m.Session)), append(lastIndices, m.Index)
			}
			return nil
		})), r)
		require.NoError(t, play().err)
		require.NoError(t, play().err)
		assert.Equal(t, []int{r.Len(), r.Len()}, totals)
		assert.Equal(t, []int{r.Len() - 1, r.Len() - 1}, lastIndices)
	})
}

func TestPromise02ASessionIsSerial(t *testing.T) {
	forEachDriver(t, func(t *testing.T, d driver) {
		var inside, overlaps atomic.Int32
		alone := func(maple.Writer) error { //nolint:unparam // the signature of a timer
			if inside.Add(1) > 1 {
				overlaps.Add(1)
			}
			runtime.Gosched()
			inside.Add(-1)
			return nil
		}
		var intruders sync.WaitGroup
		d.run(t, conversation(), usualStages(), each(func(w maple.Writer, m maple.Message) error {
			m.Session.AfterFunc(0, alone)
			started := make(chan struct{})
			intruders.Go(func() {
				close(started)
				_ = m.Session.Do(alone) // it fails once the session has ended
			})
			<-started
			return alone(w)
		}))
		intruders.Wait()
		assert.Zero(t, overlaps.Load())
	})
}

func TestPromise03EveryHandlerSeesTheWholeConversation(t *testing.T) {
	forEachDriver(t, func(t *testing.T, d driver) {
		r, seen, mobs := conversation(), journal{}, 0
		countMobs := maple.On(func(_ maple.Writer, m maple.Message, _ *packet.MobEnter) error {
			mobs = len(fold.World(m.Session).Mobs)
			return nil
		})
		d.run(t, r, usualStages(), seen.keep(), countMobs)
		assert.Equal(t, 1, mobs, "the state is that after the packet")
		assert.Equal(t, maple.KindOpen, seen[0].Kind)
		assert.Equal(t, maple.KindGreeting, seen[1].Kind)
		assert.Equal(t, maple.KindClose, seen[len(seen)-1].Kind)
		want, latest := recorded(t, r).ofKind(maple.KindFrame), -1
		for _, m := range seen {
			if m.Kind == maple.KindFrame {
				latest++
				assert.Equal(t, want[latest].Bytes, m.Bytes)
			}
			assert.Equal(t, latest, m.Index, "%s follows its frame", m)
		}
		assert.Equal(t, r.Len()-1, latest)
		assert.NotEmpty(t, seen.ofKind(maple.KindEvent))
	})
}

func TestPromise03EveryStageSeesTheClosing(t *testing.T) {
	failOn := func(picks func(maple.Message) bool, fail func() error) maple.Middleware {
		return each(func(_ maple.Writer, m maple.Message) error {
			if picks(m) {
				return fail()
			}
			return nil
		})
	}
	closing := func(m maple.Message) bool { return m.Kind == maple.KindClose }
	closingEvent := func(m maple.Message) bool { return m.Name == "session_ended" }
	panics, fails := func() error { panic("a bug") }, func() error { return errors.New("a bug") }
	for name, trouble := range map[string]maple.Middleware{
		"panic on a closing event": failOn(closingEvent, panics),
		"error on a closing event": failOn(closingEvent, fails),
		"panic on the closing":     failOn(closing, panics),
		"error on the closing":     failOn(closing, fails),
		"panic in a tap":           maple.Tap(failOn(closing, panics).Then(nil)),
		"two panics":               maple.Chain(failOn(closing, panics), failOn(closing, panics)),
		"the closing is dropped":   maple.Chain(drop(closing), failOn(closing, fails)),
	} {
		t.Run(name, func(t *testing.T) {
			forEachDriver(t, func(t *testing.T, d driver) {
				var above, below, tapped journal
				tap := maple.Tap(tapped.keep().Then(nil))
				chain := maple.Chain(usualStages(), above.keep(), trouble, tap, below.keep())
				require.ErrorContains(t, d.start(t, chain, conversation())().err, "a bug")
				for _, j := range []journal{above, below, tapped} {
					assert.Len(t, j.ofKind(maple.KindClose), 1)
					assert.Equal(t, maple.KindClose, j[len(j)-1].Kind)
				}
			})
		})
	}
}

func TestPromise06OneClockASession(t *testing.T) {
	forEachDriver(t, func(t *testing.T, d driver) {
		// The recording's clock is set back by a minute.
		r := conversation().Wait(-time.Minute).Add(&packet.Chat{Text: "earlier"})
		var seen journal
		var late atomic.Bool
		before := time.Now()
		d.run(t, r, usualStages(), seen.keep(), each(func(_ maple.Writer, m maple.Message) error {
			assert.Equal(t, m.Time, m.Session.Now())
			wait := time.Hour
			if m.Kind == maple.KindClose {
				wait = 0
			}
			m.Session.AfterFunc(wait, func(maple.Writer) error {
				late.Store(true)
				return nil
			})
			return nil
		}))
		require.Len(t, seen.ofKind(maple.KindFrame), r.Len())
		assert.True(t, slices.IsSortedFunc(seen, func(a, b maple.Message) int { return a.Time.Compare(b.Time) }))
		if d.sockets {
			assert.WithinRange(t, seen[0].Time, before, time.Now())
		} else {
			assert.WithinDuration(t, r.Start, seen[0].Time, 0)
		}
		require.ErrorIs(t, seen[0].Session.Advance(r.Start.Add(2*time.Hour)), maple.ErrClosed)
		assert.False(t, late.Load(), "a timer ran after the closing")
	})
}

func TestPromise06TimersEndWithTheContext(t *testing.T) {
	r := conversation().Wait(1000 * time.Hour).Add(&packet.Chat{Text: "back again"})
	file := pcapng(t, r)
	fromCapture := func(options capture.Options) func(context.Context, maple.Handler) error {
		return func(ctx context.Context, h maple.Handler) error {
			_, err := options.Serve(ctx, bytes.NewReader(file), h)
			return err
		}
	}
	for name, serve := range map[string]func(context.Context, maple.Handler) error{
		"capture":                  fromCapture(capture.Options{}),
		"capture with workers":     fromCapture(capture.Options{Workers: 2}),
		"capture that reads ahead": fromCapture(capture.Options{ReadAhead: true}),
		"mapletest":                r.Serve,
	} {
		t.Run(name, func(t *testing.T) {
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			const lastTick = 10
			ticks := 0
			var tick func(maple.Writer) error
			tick = func(w maple.Writer) error { //nolint:unparam // the signature of a timer
				ticks++
				if ticks == lastTick {
					cancel()
				}
				w.Session().AfterFunc(time.Second, tick)
				return nil
			}
			var seen journal
			start := maple.On(func(w maple.Writer, _ maple.Message, _ *packet.ChatRelay) error { return tick(w) })
			require.ErrorIs(t, serve(ctx, maple.Chain(usualStages(), start, seen.keep()).Then(nil)), context.Canceled)
			assert.Equal(t, lastTick, ticks)
			assert.Len(t, seen.ofKind(maple.KindClose), 1)
		})
	}
}

func TestPromise07AMessageIsAValue(t *testing.T) {
	forEachDriver(t, func(t *testing.T, d driver) {
		r := conversation()
		for i := range 40 { // enough to go round any buffer that is reused
			r.Add(&packet.Chat{Text: strings.Repeat(string(rune('A'+i)), 500)})
		}
		var kept, edited journal
		shorten := maple.Edit(func(_ maple.Message, p *packet.Chat) error {
			p.Text = p.Text[:1]
			return nil
		})
		d.run(t, r, usualStages(), kept.keep(), shorten, edited.keep())
		for _, dir := range []maple.Direction{toServer, toClient} {
			assert.Equal(t, recorded(t, r).plaintexts(dir), kept.plaintexts(dir))
		}
		for _, m := range slices.Concat(kept.ofKind(maple.KindFrame), edited.ofKind(maple.KindFrame)) {
			b, err := packet.Table(packet.GMS83).Encode(m.Packet)
			require.NoError(t, err)
			assert.Equal(t, m.Bytes, b, "%s", m)
		}
	})
}

func TestPromise08AFailureEndsItsSessionAlone(t *testing.T) {
	forEachDriver(t, func(t *testing.T, d driver) {
		r, sessions := conversation(), 0
		var seen journal
		faulty := maple.On(func(maple.Writer, maple.Message, *packet.Chat) error {
			sessions++
			switch sessions {
			case 1:
				panic("a bug")
			case 2:
				return errors.New("a failure")
			default:
				return nil
			}
		})
		play := d.start(t, maple.Chain(usualStages(), faulty, seen.keep()), r)
		require.ErrorContains(t, play().err, "a bug")
		require.ErrorContains(t, play().err, "a failure")
		assert.Len(t, seen.ofKind(maple.KindClose), 2)
		seen = nil
		require.NoError(t, play().err)
		assert.Len(t, seen.ofKind(maple.KindFrame), r.Len())
	})
}

func TestPromise09WrongAssemblyFailsAtTheOpening(t *testing.T) {
	edit := maple.Edit(func(maple.Message, *packet.Chat) error { return nil })
	byValue := maple.On(func(maple.Writer, maple.Message, packet.Chat) error { return nil })
	for remedy, chain := range map[string]maple.Middleware{
		"put frame.Split above it":    maple.Chain(cipher.Decrypt(), packet.Decode()),
		"put packet.Decode above it":  maple.Chain(frame.Split(), cipher.Decrypt(), fold.Track()),
		"twice: remove one":           maple.Chain(usualStages(), fold.Track()),
		"move it into the main chain": maple.Chain(usualStages(), maple.Tap(edit.Then(nil))),
		"put redact.Packets in a Tap": maple.Chain(usualStages(), redact.Packets(), edit),
		"write *packet.Chat":          maple.Chain(usualStages(), byValue),
	} {
		t.Run(remedy, func(t *testing.T) {
			forEachDriver(t, func(t *testing.T, d driver) {
				var seen journal
				require.ErrorContains(t, d.start(t, maple.Chain(seen.keep(), chain), conversation())().err, remedy)
				assert.Empty(t, seen.ofKind(maple.KindData))
			})
		})
	}
}

func TestPromise12AStalledSessionStallsNoOther(t *testing.T) {
	forEachDriver(t, func(t *testing.T, d driver) {
		stalled, resume := make(chan struct{}), make(chan struct{})
		var chats atomic.Int32
		stallOnce := maple.On(func(maple.Writer, maple.Message, *packet.Chat) error {
			if chats.Add(1) == 1 {
				close(stalled)
				<-resume
			}
			return nil
		})
		play, first := d.start(t, maple.Chain(usualStages(), stallOnce), conversation()), make(chan outcome)
		go func() { first <- play() }()
		<-stalled
		second := play()
		close(resume)
		require.NoError(t, errors.Join(second.err, (<-first).err))
		assert.EqualValues(t, 2, chats.Load())
	})
}
