package socket

import (
	"context"
	"fmt"
	"net"
	"sync"
	"sync/atomic"
	"time"

	"github.com/maplewire/maplewire/maple"
)

const (
	// flushTimeout is how long an ended session waits for a peer that is not reading.
	flushTimeout = 10 * time.Second
	// linger is how long it then waits for the peers to hang up. Closing a socket
	// that still receives resets it, which can destroy the last bytes written.
	linger = 2 * time.Second
)

// A link is one session with its connections. The handler plays the peer that has none.
type link struct {
	cfg     *Config
	info    maple.Info
	client  net.Conn // nil if the handler is the client
	session *maple.Session

	ctx   context.Context //nolint:containedctx // it is the link's lifetime
	abort context.CancelCauseFunc

	queues  [2]queue // by the direction of their bytes
	talking atomic.Int32
	readers sync.WaitGroup
	writers sync.WaitGroup

	activity activity
}

type linkKey struct{}

func newLink(ctx context.Context, cfg *Config) *link {
	k := &link{cfg: cfg, info: cfg.Info, activity: activity{started: time.Now()}}
	k.ctx, k.abort = context.WithCancelCause(context.WithValue(context.WithoutCancel(ctx), linkKey{}, k))
	for dir := range k.queues {
		k.queues[dir].init(k, maple.Direction(dir))
	}
	return k
}

// acceptedLink returns the link of a client that has connected to a listener.
func acceptedLink(ctx context.Context, client net.Conn, cfg *Config, stream int) *link {
	k := newLink(ctx, cfg)
	k.client = client
	k.info.Stream, k.info.Client = stream, AddrPort(client.RemoteAddr())
	if cfg.Dial == nil {
		k.info.Server = AddrPort(client.LocalAddr())
	}
	return k
}

// plays reports whether the handler is itself the peer that receives dir.
func (k *link) plays(dir maple.Direction) bool {
	if dir == maple.ServerToClient {
		return k.client == nil
	}
	return k.cfg.Dial == nil
}

func (k *link) run() {
	defer k.hangUp()
	log := k.cfg.Logger
	log.Debug("connection opened", "stream", k.info.Stream)
	if err := k.serve(); err != nil {
		log.Warn("connection failed", "stream", k.info.Stream, "error", err)
	} else {
		log.Debug("connection closed", "stream", k.info.Stream)
	}
	if k.session != nil {
		k.flush()
	}
}

// serve returns when the session has ended, with the reason.
func (k *link) serve() error {
	if err := k.open(); err != nil {
		return err
	}
	k.attach(k.client, maple.ClientToServer)
	if k.cfg.Dial != nil {
		upstream, err := k.dial()
		if err != nil && k.ctx.Err() != nil {
			return k.session.Close(nil)
		}
		if err != nil {
			return k.session.Close(err)
		}
		k.attach(upstream, maple.ServerToClient)
		k.readers.Go(func() { k.read(upstream, maple.ServerToClient) })
	}
	k.readers.Go(func() { k.read(k.client, maple.ClientToServer) })
	return k.closeAtEnd()
}

func (k *link) open() (err error) {
	// An abort is not a session failure, so the link closes the session and does not
	// cancel its context.
	ctx := context.WithoutCancel(k.ctx)
	k.session, err = maple.NewSession(ctx, k.handler(), maple.Config{Info: k.info, Output: k.output})
	return err
}

// attach adds the connection of the peer that sends in dir.
func (k *link) attach(conn net.Conn, dir maple.Direction) {
	k.talking.Add(1)
	k.queues[dir.Reverse()].attach(conn)
}

// closeAtEnd closes the session when it ends, is aborted or is idle, and returns the reason.
func (k *link) closeAtEnd() error {
	if idle := k.awaitEnd(); idle != nil {
		defer k.abort(nil)
		return k.session.Close(idle)
	}
	return k.session.Close(nil)
}

func (k *link) dial() (net.Conn, error) {
	ctx, cancel := context.WithCancel(k.ctx)
	defer cancel()
	defer context.AfterFunc(k.session.Context(), cancel)()
	upstream, err := k.cfg.Dial(ctx)
	if err != nil {
		return nil, fmt.Errorf("connecting to the upstream: %w", Anonymous(err))
	}
	return upstream, nil
}

func (k *link) output(m maple.Message) error {
	if k.plays(m.Dir) {
		return nil // the handler gets the echo
	}
	if m.Kind == maple.KindEnd {
		k.queues[m.Dir].end()
		return nil
	}
	err := k.queues[m.Dir].push(m.Bytes, m.Sent && k.plays(maple.ClientToServer))
	if err != nil {
		k.abort(err)
	}
	return err
}

// flush gives the peers what the ended session left in their queues.
func (k *link) flush() {
	for _, done := range []<-chan struct{}{k.queues[0].finish(), k.queues[1].finish()} {
		if !k.await(done, flushTimeout, &k.activity.written) {
			return
		}
	}
	timer := time.AfterFunc(linger, func() { k.abort(nil) })
	defer timer.Stop()
	defer context.AfterFunc(k.ctx, k.closeConnections)()
	k.readers.Wait()
}

func (k *link) closeConnections() {
	if k.client != nil {
		_ = k.client.Close()
	}
	for dir := range k.queues {
		k.queues[dir].close()
	}
}

func (k *link) hangUp() {
	k.abort(nil)
	k.closeConnections()
	k.readers.Wait()
	k.writers.Wait()
}
