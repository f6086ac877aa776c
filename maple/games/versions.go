package games

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/maplewire/maplewire/maple"
	"github.com/maplewire/maplewire/maple/capture"
	"github.com/maplewire/maplewire/maple/cipher"
	"github.com/maplewire/maplewire/maple/packet"
	"github.com/maplewire/maplewire/maple/wire"
)

// Resolve returns c with the protocol that its sessions have. If Protocol names a fork, that is
// the protocol of its base, and the fork stays chosen. Give the result's Protocol to a driver,
// such as a proxy.
func (c Config) Resolve() Config {
	if fork := c.namedFork(); fork != nil {
		c.Protocol, c.fork = fork.Protocol(), fork
	}
	return c
}

func (c Config) namedFork() *packet.Version {
	if _, err := cipher.Lookup(c.Protocol); err == nil || c.Protocol == "" {
		return nil
	}
	return packet.LookupVersion(c.Protocol, c.addedOptions()...)
}

// packetOptions puts the chosen fork last, so that it serves its base's sessions.
func (c Config) packetOptions() []packet.Option {
	options := append(c.addedOptions(), c.PacketOptions...)
	if moved := c.movedVersion(); moved != nil {
		return append(options, packet.WithVersion(moved))
	}
	if fork := cmp.Or(c.namedFork(), c.fork); fork != nil {
		options = append(options, packet.WithVersion(fork))
	}
	return options
}

func (c Config) addedOptions() (options []packet.Option) {
	for _, v := range c.Versions {
		options = append(options, packet.WithVersion(v))
	}
	for _, file := range c.Layouts {
		options = append(options, packet.WithLayoutFile(file))
	}
	names, _ := c.mapleStoryNames()
	return append(options, names...)
}

// versionNames returns the names of MapleStory's built-in versions, and then of the added ones.
func (c Config) versionNames() (names []string) {
	add := func(name string) {
		name = strings.ToLower(name)
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	for _, v := range slices.Concat(packet.Versions(), c.Versions) {
		if v != nil { // Check reports it
			add(v.Name)
		}
	}
	for _, file := range c.Layouts {
		if declared := file.Version(); declared != nil {
			add(declared.Name)
		}
	}
	if moved := c.movedVersion(); moved != nil {
		add(moved.Name)
	}
	return names
}

// findMapleStory returns how the game is found in recordings. It looks ahead with decode, since
// a fork may have moved the packets that tell a login from a world.
func (c Config) findMapleStory(decode maple.Middleware, table func(string) *wire.Table) capture.Game {
	game, names := capture.MapleStory(c.Resolve().Protocol, c.Overrides...), c.versionNames()
	isProtocol := game.HasProtocol
	game.HasProtocol = func(name string) bool { return isProtocol(name) || slices.Contains(names, name) }
	tellsConnection := map[string]func() bool{}
	for _, name := range names {
		tellsConnection[name] = sync.OnceValue(func() bool {
			return slices.ContainsFunc(table(name).Layouts(), func(l *wire.Layout) bool { return l.Reveals })
		})
	}
	game.Probe = func(protocol string) maple.Middleware {
		if tells := tellsConnection[protocol]; tells != nil && tells() {
			return decode
		}
		return nil
	}
	return game
}
