package socket

import (
	"bytes"
	"fmt"
	"net"
	"sync"

	"github.com/maplewire/maplewire/maple"
)

const (
	// highWater is the length of a queue at which reading from the other peer pauses.
	highWater = 256 << 10
	// MaxQueued is the length that ends the session.
	MaxQueued = 16 << 20
	// maxWrite keeps the progress of a slow peer visible to the idle timeout.
	maxWrite = 64 << 10
)

var batches = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// A queue holds the bytes on their way to one peer.
type queue struct {
	link *link
	dir  maple.Direction
	done chan struct{} // closed when all that will be written has been

	mu      sync.Mutex
	room    sync.Cond
	conn    net.Conn      // nil until attached
	pending *bytes.Buffer // nil if empty
	length  int           // pending or being written
	waiting []func(maple.Writer) error
	holds   int
	direct  func([]byte) int // from directWriter; it may be nil

	awaitsEcho bool // the handler has yet to see the latest bytes

	writing bool // the writer is running
	ended   bool // nothing more is taken
	stopped bool // nothing more is written
	spoke   bool // the peer has sent something since the latest write to it
	failed  bool // a write to the peer failed
	silent  bool // the peer has ended its own stream
}

func (q *queue) init(k *link, dir maple.Direction) {
	q.link, q.dir, q.done, q.room.L = k, dir, make(chan struct{}), &q.mu
}

func (q *queue) attach(conn net.Conn) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.conn, q.direct = conn, directWriter(conn)
	q.wake()
}

func (q *queue) push(data []byte, awaitsEcho bool) error {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.ended || len(data) == 0 {
		return nil
	}
	if q.length+len(data) > MaxQueued {
		return fmt.Errorf("more than %d MiB are queued for the %s, which is not reading them",
			MaxQueued>>20, q.dir.Reverse().Sender())
	}
	if q.pending == nil {
		q.pending, _ = batches.Get().(*bytes.Buffer)
	}
	q.pending.Write(data)
	q.length += len(data)
	q.awaitsEcho = q.awaitsEcho || awaitsEcho
	if q.holds == 0 || q.length >= highWater {
		q.wake()
	}
	return nil
}

// end half-closes the connection once the queue is written.
func (q *queue) end() {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.ended = true
	q.room.Broadcast()
	q.wake()
}

// finish calls end for a session that is over. The returned channel is closed when
// nothing is left to write.
func (q *queue) finish() <-chan struct{} {
	q.end()
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.conn == nil {
		q.stop()
	}
	return q.done
}

// hold delays writing while the session serves what a peer has sent in dir.
func (q *queue) hold(dir maple.Direction) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.holds++
	q.spoke = q.spoke || dir != q.dir
}

func (q *queue) release() {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.holds--
	q.writeDirectly()
	q.wake()
}

func (q *queue) awaitRoom() {
	q.mu.Lock()
	defer q.mu.Unlock()
	for q.length >= highWater && !q.ended {
		q.room.Wait()
	}
}

// peerEnded records that the peer sends no more, and reports whether writing to it has
// also failed.
func (q *queue) peerEnded() bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.silent = true
	return q.failed
}

func (q *queue) close() {
	q.mu.Lock()
	q.stop()
	conn := q.conn
	q.mu.Unlock()
	if conn != nil {
		_ = conn.Close()
	}
}

// stop and wake are called with the lock held.
func (q *queue) stop() {
	if !q.stopped {
		q.ended, q.stopped, q.pending, q.waiting = true, true, nil, nil
		q.room.Broadcast()
		close(q.done)
	}
}

func (q *queue) wake() {
	hasWork := q.mayWrite() || q.pending == nil && (q.waiting != nil || q.ended)
	if !q.writing && !q.stopped && q.conn != nil && hasWork {
		q.writing = true
		q.link.writers.Go(func() {
			for q.step() {
			}
		})
	}
}
