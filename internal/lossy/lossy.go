// Package lossy keeps a reader that stalls, such as a pager, from stalling live sessions.
package lossy

import (
	"bytes"
	"io"
	"sync/atomic"
)

// queued is how many writes may wait.
const queued = 16384

// A Writer never blocks: what finds its queue full is dropped whole, and counted.
type Writer struct {
	queue   chan []byte
	dropped atomic.Int64
	done    chan struct{}
}

// NewWriter starts writing to out. Once that has caught up after a loss, warn gets the
// number of writes that were dropped.
func NewWriter(out io.Writer, warn func(dropped int64)) *Writer {
	w := &Writer{queue: make(chan []byte, queued), done: make(chan struct{})}
	go func() {
		defer close(w.done)
		for b := range w.queue {
			if _, err := out.Write(b); err != nil {
				w.dropped.Add(1)
			} else if len(w.queue) == 0 && w.dropped.Load() > 0 {
				warn(w.dropped.Swap(0))
			}
		}
	}()
	return w
}

// Write queues a copy of b.
func (w *Writer) Write(b []byte) (int, error) {
	select {
	case w.queue <- bytes.Clone(b):
	default:
		w.dropped.Add(1)
	}
	return len(b), nil
}

// Close waits for what is queued. No Write may follow it.
func (w *Writer) Close() error {
	close(w.queue)
	<-w.done
	return nil
}
