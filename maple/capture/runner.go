package capture

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/maplewire/maplewire/maple"
)

const (
	batchSteps  = 512
	batchBytes  = 64 << 10
	maxFailures = 8 // the most session errors that are reported
)

// served is a session as its worker sees it.
type served struct {
	worker  int
	handler maple.Handler
	config  maple.Config
	session *maple.Session
	over    bool
}

// A step feeds or closes a session. The first step also opens it.
type step struct {
	to     *served
	number int // in the order of the recording
	input  input
	close  bool
	cause  error // why the session closes
}

type batch struct {
	steps []step
	bytes []byte
	end   int // the number of the next round's first step
}

// runner runs sessions, either in the reader's goroutine or on its workers. A session stays on one worker.
type runner struct {
	ctx       context.Context //nolint:containedctx // it lives for one call
	filling   []*batch
	queues    []chan *batch
	spare     sync.Pool
	workers   sync.WaitGroup
	submitted int

	mu       sync.Mutex
	failures []failure
	// interruption is the cause of ctx, if that has cut a session short.
	interruption error
}

type failure struct {
	stream int
	err    error
}

func newRunner(ctx context.Context, options *Options) *runner {
	r := &runner{ctx: ctx, spare: sync.Pool{New: func() any { return new(batch) }}}
	if options.Workers <= 1 && !options.ReadAhead {
		return r
	}
	workers := max(options.Workers, 1)
	progress := newProgress(workers)
	for worker := range workers {
		queue := make(chan *batch, 8)
		r.queues = append(r.queues, queue)
		r.filling = append(r.filling, new(batch))
		r.workers.Go(func() { r.work(worker, queue, progress) })
	}
	return r
}

func (r *runner) work(worker int, queue <-chan *batch, progress *progress) {
	var current int
	waitForEarlier := func() { progress.await(worker, current) }
	for b := range queue {
		for i := range b.steps {
			s := &b.steps[i]
			current = s.number
			s.to.config.WaitForEarlier = waitForEarlier
			r.run(s)
		}
		progress.reach(worker, b.end)
		clear(b.steps)
		b.steps, b.bytes = b.steps[:0], b.bytes[:0]
		r.spare.Put(b)
	}
}

func (r *runner) submit(s step) {
	if r.queues == nil {
		r.run(&s)
		return
	}
	s.number = r.submitted
	r.submitted++
	b := r.filling[s.to.worker%len(r.queues)]
	start := len(b.bytes)
	b.bytes = append(b.bytes, s.input.data...)
	s.input.data = b.bytes[start:]
	b.steps = append(b.steps, s)
	if len(b.steps) == batchSteps || len(b.bytes) >= batchBytes {
		r.sendRound()
	}
}

// sendRound gives every worker its batch, even an empty one, because a worker may be waiting for the others.
func (r *runner) sendRound() {
	for i, queue := range r.queues {
		r.filling[i].end = r.submitted
		queue <- r.filling[i]
		r.filling[i], _ = r.spare.Get().(*batch)
	}
}

func (r *runner) run(s *step) {
	to := s.to
	if to.over {
		return
	}
	var err error
	if to.session == nil {
		to.session, err = maple.NewSession(context.WithoutCancel(r.ctx), to.handler, to.config)
	}
	switch {
	case err != nil:
	case s.close:
		err = to.session.Close(s.cause)
	default:
		err = r.feed(to.session, &s.input)
	}
	if to.over = err != nil || s.close; to.over {
		to.session = nil
	}
	if err != nil && !errors.Is(err, maple.ErrClosed) && !errors.Is(err, maple.ErrAbandoned) {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.failures = append(r.failures, failure{to.config.Info.Stream, err})
	}
}

// feed passes an input to the session. If ctx ends while the session's timers run, it closes the session cleanly.
func (r *runner) feed(s *maple.Session, in *input) error {
	err := s.AdvanceContext(r.ctx, in.time)
	if err == nil {
		return s.FeedMessage(in.message())
	}
	if !errors.Is(err, context.Cause(r.ctx)) {
		return err
	}
	r.mu.Lock()
	r.interruption = err
	r.mu.Unlock()
	return cmp.Or(s.Close(nil), maple.ErrClosed)
}

func (r *runner) wait() error {
	r.sendRound()
	for _, queue := range r.queues {
		close(queue)
	}
	r.workers.Wait()
	slices.SortStableFunc(r.failures, func(a, b failure) int { return cmp.Compare(a.stream, b.stream) })
	// A wrongly assembled chain gives the same error for every session, so report it once.
	distinct := slices.CompactFunc(r.failures, func(a, b failure) bool { return a.err.Error() == b.err.Error() })
	var errs []error
	for _, f := range distinct[:min(len(distinct), maxFailures)] {
		errs = append(errs, fmt.Errorf("stream %d: %w", f.stream, f.err))
	}
	return errors.Join(errs...)
}

// input is one message for a session. It is smaller than a [maple.Message], because many are buffered.
type input struct {
	time       time.Time
	kind       maple.Kind
	dir        maple.Direction
	layer      maple.Layer
	wireLength int
	data       []byte
	event      maple.Event
}

func (in *input) feed(s *maple.Session) error {
	if err := s.Advance(in.time); err != nil {
		return err
	}
	return s.FeedMessage(in.message())
}

func (in *input) message() maple.Message {
	return maple.Message{
		Kind: in.kind, Dir: in.dir, Layer: in.layer, WireLength: in.wireLength, Bytes: in.data, Event: in.event,
	}
}
