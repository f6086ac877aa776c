package view

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"strconv"
	"sync"
	"sync/atomic"

	"github.com/maplewire/maplewire/maple"
	"github.com/maplewire/maplewire/maple/capture"
	"github.com/maplewire/maplewire/maple/games"
	"github.com/maplewire/maplewire/maple/report/page"
)

// DefaultKeep is how many frames a view keeps unless [Config.Keep] says otherwise.
const DefaultKeep = 100_000

// Config describes a view. The zero value shows the built-in games on a free port, with private
// values hidden.
type Config struct {
	// Port is the port on 127.0.0.1. Zero picks a free one.
	Port uint16
	// Title is shown at the top of the page.
	Title string
	// Reveal shows private values and bytes.
	Reveal bool
	// Keep is how many of the latest frames are kept, at most [page.MaxFrames].
	Keep int

	// Games has the stages that decode and fold the frames for the page.
	Games games.Config
	// Reload, if set, builds Games again from its files. It is called when one of its layout files,
	// a file that they include, or anything in Watch is saved. An error is shown on the page, and
	// the last good result stays in use.
	Reload func() (games.Config, error)
	// Watch names further files, and folders with all that is below them.
	Watch []string

	// Options are for the recordings that the view reads itself. Workers and ReadAhead are ignored.
	Options capture.Options
	// Logger is told what the page says about recordings and reloading. If nil, [slog.Default] is.
	Logger *slog.Logger
}

// A View is a running server with the frames that it has kept. Its methods are safe for concurrent use.
type View struct {
	config  Config
	token   string
	address net.Addr
	history *history
	stages  atomic.Pointer[stages]
	mistake atomic.Pointer[mistake] // of the latest reload

	stop    context.CancelFunc
	running sync.WaitGroup

	mu      sync.Mutex
	closed  bool
	readers map[string]*reader
	sources []*source
}

// stages is one good result of loading. It never changes.
type stages struct {
	config games.Config
	games  gameList
}

func newStages(config games.Config) (*stages, error) {
	if err := config.Check(); err != nil {
		return nil, err
	}
	s := &stages{config: config}
	s.games = s.newGames()
	return s, nil
}

// newGames makes stages that have seen no session. A fold may remember one for the next.
func (s *stages) newGames() gameList { return s.config.Resolve().List() }

type gameList []games.Game

func (l gameList) find(name string) (games.Game, error) {
	for _, g := range l {
		if g.Name == name {
			return g, nil
		}
	}
	return games.Game{}, fmt.Errorf("the view has no game named %q: add it to view.Config.Games", name)
}

// Start listens on loopback and serves the page until [View.Close].
func Start(config Config) (*View, error) {
	if config.Keep < 0 || config.Keep > page.MaxFrames {
		return nil, fmt.Errorf("a view can keep from 1 to %d frames, not %d", page.MaxFrames, config.Keep)
	}
	config.Keep, config.Logger = cmp.Or(config.Keep, DefaultKeep), cmp.Or(config.Logger, slog.Default())
	first, err := newStages(config.Games)
	if err != nil {
		return nil, err
	}
	listener, err := net.Listen("tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(int(config.Port))))
	if err != nil {
		return nil, err
	}
	v := &View{
		config: config, token: rand.Text(), address: listener.Addr(),
		history: newHistory(config.Keep), readers: map[string]*reader{},
	}
	v.stages.Store(first)
	ctx, stop := context.WithCancel(context.Background())
	v.stop = stop
	if err := v.startReloading(ctx); err != nil {
		stop()
		return nil, errors.Join(fmt.Errorf("cannot watch files for changes: %w", err), listener.Close())
	}
	server := v.newServer()
	context.AfterFunc(ctx, func() { _ = server.Close() })
	v.running.Go(func() {
		if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			config.Logger.Error("the view has stopped: " + err.Error())
		}
	})
	return v, nil
}

// URL returns the address to open in a browser. It holds the token, so keep it private.
func (v *View) URL() string { return fmt.Sprintf("http://%s/?token=%s", v.address, v.token) }

// SessionCount returns how many sessions are kept.
func (v *View) SessionCount() int { return len(v.history.snapshot().kept) }

// Close stops the server and the watching of files. A page that is open keeps what it has.
func (v *View) Close() {
	v.mu.Lock()
	v.closed = true
	v.mu.Unlock()
	v.stop()
	v.running.Wait()
}

// Gather returns the handler that shows a chain's sessions. game is the name of one of
// [Config.Games], such as [games.MapleStory]. The handler goes last in the chain or in a
// [maple.Tap], anywhere below decryption. It never waits for a browser.
func (v *View) Gather(game string) maple.Handler { return v.gather(game, nil) }

var gatherStage = maple.Stage{
	Name: "view.Gather", Needs: maple.Decrypted, Before: []string{"redact.Packets"}, Repeats: true,
}

func (v *View) gather(game string, from *source) maple.Handler {
	streams := maple.Local[stream]{New: func(s *maple.Session) *stream {
		return &stream{game: game, source: from, start: s.Now()}
	}}
	return maple.HandlerFunc(func(w maple.Writer, m maple.Message) error {
		s := streams.Get(m.Session)
		if m.Kind == maple.KindOpen {
			_, err := v.stages.Load().games.find(game)
			return errors.Join(err, gatherStage.Open(nil, w, m))
		}
		if isInput(&m) && !m.Session.Trial() {
			v.history.add(s, &m)
		}
		return nil
	})
}

// isInput reports whether decoding needs a message. It makes the fold's events again by itself.
func isInput(m *maple.Message) bool {
	switch m.Event.(type) {
	case *maple.Finding, *maple.RecordedEvent:
		return true
	}
	return m.Kind != maple.KindData && (m.Kind != maple.KindEvent || m.Sent)
}
