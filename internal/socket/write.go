package socket

import (
	"bytes"
	"slices"

	"github.com/maplewire/maplewire/maple"
)

// step does the writer's next job, and reports whether there was one.
func (q *queue) step() bool {
	q.mu.Lock()
	batch, waiting := q.pending, q.waiting
	switch {
	case q.mayWrite():
		q.pending, q.spoke = nil, false
		q.mu.Unlock()
		q.write(batch)
	case batch == nil && waiting != nil:
		q.waiting = nil
		q.mu.Unlock()
		q.resume(waiting)
	case q.ended && !q.stopped:
		q.mu.Unlock()
		q.closeWrite()
	default:
		q.writing = false
		q.mu.Unlock()
		return false
	}
	return true
}

func (q *queue) write(batch *bytes.Buffer) {
	for chunk := range slices.Chunk(batch.Bytes(), maxWrite) {
		if _, err := q.conn.Write(chunk); err != nil {
			q.fail()
			return
		}
		q.link.activity.mark(&q.link.activity.written)
		q.mu.Lock()
		q.length -= len(chunk)
		q.room.Broadcast()
		q.mu.Unlock()
	}
	recycle(batch)
}

// writeDirectly gives a peer that may be waiting for an answer as much as its connection takes at once, which
// saves starting the writer. A one-way stream is left to the writer, which joins it into fewer writes.
// It is called with the lock held.
func (q *queue) writeDirectly() {
	if q.direct == nil || !q.mayWrite() || q.writing || !q.spoke {
		return
	}
	q.spoke = false
	written := q.direct(q.pending.Bytes())
	if written == 0 {
		return
	}
	q.link.activity.mark(&q.link.activity.written)
	q.length -= written
	q.room.Broadcast()
	q.pending.Next(written)
	if q.pending.Len() == 0 {
		recycle(q.pending)
		q.pending = nil
	}
}

func recycle(batch *bytes.Buffer) {
	if batch.Cap() <= 4*highWater {
		batch.Reset()
		batches.Put(batch)
	}
}

// fail leaves the session open until the peer's own last bytes have been read.
func (q *queue) fail() {
	q.mu.Lock()
	q.stop()
	q.failed = true
	gone := q.silent
	q.mu.Unlock()
	if gone {
		_ = q.link.session.Close(nil)
	}
}

func (q *queue) resume(waiting []func(maple.Writer) error) {
	for _, f := range waiting {
		var failure error
		_ = q.link.session.Do(func(w maple.Writer) error {
			failure = f(w)
			return nil
		})
		if failure != nil {
			_ = q.link.session.Close(failure)
		}
	}
}

func (q *queue) closeWrite() {
	if half, ok := q.conn.(interface{ CloseWrite() error }); ok {
		_ = half.CloseWrite()
	} else {
		_ = q.conn.Close()
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	q.stop()
}
