// Package testgame is a small MapleStory server for the tests of the client and of rerun. It is made of the
// replay driver and the policies.
package testgame

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"net"
	"net/netip"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/maplewire/maplewire/internal/loopback"
	"github.com/maplewire/maplewire/maple"
	"github.com/maplewire/maplewire/maple/cipher"
	"github.com/maplewire/maplewire/maple/fold"
	"github.com/maplewire/maplewire/maple/frame"
	"github.com/maplewire/maplewire/maple/mapletest"
	"github.com/maplewire/maplewire/maple/packet"
	"github.com/maplewire/maplewire/maple/policy"
	"github.com/maplewire/maplewire/maple/replay"
	"github.com/maplewire/maplewire/maple/wire"
)

// A Game is a login server and a world server. Accounts register themselves. No two characters, mobs or
// drops have the same id, and the clock differs in each snapshot.
type Game struct {
	// Protocol is GMS v83 if it is empty.
	Protocol string
	Options  []packet.Option
	// Sockets makes it listen on loopback. Otherwise it is in memory, for the clock of synctest, and
	// [Game.Dial] reaches it.
	Sockets bool
	// Inquisitive gives it the manners of Cosmic: it asks for the terms, a gender, a PIN and a PIC.
	Inquisitive bool
	// First, if set, gets each world request before the other stages.
	First maple.Middleware
	// Stingy mobs drop no potion. An Empty world has no mobs.
	Stingy, Empty bool
	// LastID is the latest id that it gave out.
	LastID uint32

	// Start sets the rest. Handoffs lead to World.
	Login, World netip.AddrPort
	Accounts     map[string]*Account
	Characters   map[packet.CharacterID]*packet.CharacterData
	Dialled      []string

	mu       sync.Mutex
	pipes    map[string]*loopback.PipeListener // by port
	visitors maple.Local[visitor]
}

// Decoding returns the stages up to packet.Decode.
func Decoding(options ...packet.Option) maple.Middleware {
	return maple.Chain(frame.Split(), cipher.Decrypt(), packet.Decode(options...))
}

// Start serves until the test ends, and returns g.
func (g *Game) Start(tb testing.TB) *Game {
	tb.Helper()
	g.Protocol, g.pipes = cmp.Or(g.Protocol, packet.GMS83), map[string]*loopback.PipeListener{}
	g.Accounts, g.Characters = map[string]*Account{}, map[packet.CharacterID]*packet.CharacterData{}
	if g.First == nil {
		g.First = maple.Chain()
	}
	data := fold.DefaultGameData()
	data.PickupEffects = map[uint32]fold.PickupEffect{RedPotion: {Inventory: packet.InventoryUse, Quantity: 1}}
	decoding := Decoding(g.Options...)
	g.World = g.serve(tb, mapletest.NewRecording(g.Protocol, packet.World),
		maple.Chain(decoding, fold.Track(fold.WithGameData(data)), g.First, policy.All(), g.playing()))
	g.Login = g.serve(tb, g.loginOpening(), maple.Chain(decoding, g.authenticating(), g.choosing()))
	return g
}

// serve runs a replay server that plays the opening, and then leaves the talking to the chain.
func (g *Game) serve(tb testing.TB, opening *mapletest.Recording, chain maple.Middleware) netip.AddrPort {
	tb.Helper()
	var source *replay.Source
	collect := maple.Chain(Decoding(), fold.Track()).Then(replay.Collect(func(s *replay.Source) { source = s }))
	require.NoError(tb, opening.Serve(tb.Context(), collect))
	script, err := replay.NewScript(source, replay.Options{Loose: true, HoldOpen: replay.Forever})
	require.NoError(tb, err)
	server := &replay.Server{Handler: chain.Then(replay.Play(script)), Logger: slog.New(slog.DiscardHandler)}
	listener, address := g.listen(tb)
	go server.Serve(listener) //nolint:errcheck // it ends with ErrServerClosed
	tb.Cleanup(func() { _ = server.Close() })
	return netip.MustParseAddrPort(address)
}

func (g *Game) listen(tb testing.TB) (_ net.Listener, address string) {
	tb.Helper()
	if g.Sockets {
		listener := loopback.Listen(tb)
		return listener, listener.Addr().String()
	}
	port := fmt.Sprint(7000 + int(g.LastID) + len(g.pipes))
	g.pipes[port] = loopback.ListenPipe()
	return g.pipes[port], "127.0.0.1:" + port
}

// Dial connects to a game in memory by the port alone, and notes the address in Dialled.
func (g *Game) Dial(_ context.Context, _, address string) (net.Conn, error) {
	g.Dialled = append(g.Dialled, address)
	_, port, _ := net.SplitHostPort(address)
	if g.pipes[port] == nil {
		return nil, net.ErrClosed
	}
	return g.pipes[port].Dial(), nil
}

func (g *Game) newID() uint32 {
	g.LastID++
	return g.LastID
}

// answer is maple.Answer with the game locked. Of f's packets it sends those that the version has.
func answer[T maple.Packet](g *Game, f func(*maple.Session, *Account, T) []maple.Packet) maple.Middleware {
	return maple.Answer(func(w maple.Writer, m maple.Message, request T) error {
		g.mu.Lock()
		defer g.mu.Unlock()
		replies := f(m.Session, g.visitors.Get(m.Session).account, request)
		unknown := func(p maple.Packet) bool { return wire.TableOf(m.Session).LayoutOf(p) == nil }
		return w.Send(slices.DeleteFunc(replies, unknown)...)
	})
}

func reply(packets ...maple.Packet) []maple.Packet { return packets }
