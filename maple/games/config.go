package games

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/maplewire/maplewire/maple"
	"github.com/maplewire/maplewire/maple/capture"
	"github.com/maplewire/maplewire/maple/cipher"
	"github.com/maplewire/maplewire/maple/fold"
	"github.com/maplewire/maplewire/maple/gw2"
	"github.com/maplewire/maplewire/maple/layout"
	"github.com/maplewire/maplewire/maple/packet"
	"github.com/maplewire/maplewire/maple/wire"
	"github.com/maplewire/maplewire/maple/wow"
)

// The names of the built-in games.
const (
	MapleStory = "maplestory"
	WoW        = "wow"
	GW2        = gw2.Protocol
)

// Config is what users add to the games. The zero value is the games as they are built in.
type Config struct {
	// Protocol, if set, names the version, and so the game.
	Protocol string
	// Layouts are added to the tables of every game.
	Layouts []*layout.File

	// Names are opcode names, for the built-in games and for each game that leaves its Decode nil.
	Names []packet.Names
	// Games come before the built-in games, and replace any of the same name.
	Games []Game

	// Overrides and GameData are MapleStory's. GameData adds to the defaults.
	Overrides []cipher.Override
	GameData  fold.GameData
	// Versions are more MapleStory versions, and forks. A fork serves the sessions of its base.
	// Of several forks of one base, the last does, unless Protocol names another.
	Versions []*packet.Version
	// Base, if set, names a MapleStory version whose layouts move to the numbers in Names. The result
	// is a fork of it, or the version that Protocol names if that is another protocol.
	Base string
	// PacketOptions apply to MapleStory's tables after Layouts and Names. MapleShark's scripts go here.
	PacketOptions []packet.Option
	// WoW has the session keys.
	WoW []wow.Option
	// Schemas are Guild Wars 2's, from [gw2.ParseSchemas].
	Schemas []*wire.Layout

	fork *packet.Version // the one that Protocol named before Resolve
}

// List returns all games, ready to use: those of [Config.Games], and then the built-in ones.
func (c Config) List() (list []Game) {
	for _, g := range slices.Concat(c.Games, []Game{c.wow(), c.gw2(), c.mapleStory()}) {
		if !slices.ContainsFunc(list, func(earlier Game) bool { return earlier.Name == g.Name }) {
			list = append(list, c.complete(g))
		}
	}
	return list
}

// Protocols returns the names that the games list. MapleStory takes any other region and version too.
func (c Config) Protocols() (names []string) {
	for _, g := range slices.Backward(c.List()) {
		names = append(names, g.Protocols...)
	}
	return names
}

// Check returns an error if a game, version or layout file has a mistake, or if the protocol
// is of no known game. Call it before the other methods, which may panic on such a mistake.
func (c Config) Check() error {
	for i, g := range c.Games {
		if err := g.check(); err != nil {
			return err
		}
		if slices.ContainsFunc(c.Games[:i], func(earlier Game) bool { return earlier.Name == g.Name }) {
			return fmt.Errorf("two games are named %q", g.Name)
		}
	}
	if err := c.checkBase(); err != nil {
		return err
	}
	if err := packet.Check(c.packetOptions()...); err != nil {
		return err
	}
	if c.Protocol != "" && !c.Game().Capture.HasProtocol(c.Protocol) {
		return fmt.Errorf("unknown protocol %.40q: expected %s, or another region and version such as jms185",
			c.Protocol, strings.Join(c.Protocols(), ", "))
	}
	return nil
}

// Game returns the game that the protocol names, which is MapleStory if it names none.
func (c Config) Game() Game {
	list := c.List()
	i := slices.IndexFunc(list, func(g Game) bool { return c.Protocol != "" && g.Capture.HasProtocol(c.Protocol) })
	if i < 0 {
		i = slices.IndexFunc(list, func(g Game) bool { return g.Name == MapleStory })
	}
	return list[i]
}

// Table returns the opcodes of the protocol, with all that c adds.
func (c Config) Table() *wire.Table { return c.Game().Table(c.Protocol) }

// Serve is [capture.Options.Serve] for every game. handler is called once for each game,
// and returns its whole chain.
func (c Config) Serve(
	ctx context.Context, options capture.Options, r io.Reader, handler func(Game) maple.Handler,
) (*capture.Summary, error) {
	c = c.Resolve()
	options.Overrides, options.Games = c.Overrides, nil
	if c.Protocol != WoW { // which leaves the version to the traffic
		options.Protocol = c.Protocol
	}
	var usual maple.Handler // for MapleShark's logs and raw streams
	for _, g := range c.List() {
		g.Capture.Handler = handler(g)
		options.Games = append(options.Games, g.Capture)
		if g.Name == MapleStory {
			usual = g.Capture.Handler
		}
	}
	return options.Serve(ctx, r, usual)
}
