package games

import (
	"fmt"
	"slices"
	"sync"

	"github.com/maplewire/maplewire/internal/lazyregexp"
	"github.com/maplewire/maplewire/maple"
	"github.com/maplewire/maplewire/maple/capture"
	"github.com/maplewire/maplewire/maple/discover"
	"github.com/maplewire/maplewire/maple/export"
	"github.com/maplewire/maplewire/maple/report"
	"github.com/maplewire/maplewire/maple/report/page"
	"github.com/maplewire/maplewire/maple/summary"
	"github.com/maplewire/maplewire/maple/wire"
)

// A Game says how to recognize, decode, fold, show and export one game. A game of your own
// needs Name, Capture, Split and Table. All else is optional.
type Game struct {
	// Name is in lower case, such as "wow".
	Name string
	// Protocols names the game's versions, in lower case. If it is empty, there is one, with
	// the game's name. A session is of the first until a stage or the user names another.
	Protocols []string

	// Capture finds the game in recordings. Its Name and Handler are filled in, and so is
	// HasProtocol if it is nil.
	Capture capture.Game

	// Split takes bytes to plaintext frames.
	Split maple.Middleware
	// Table returns the opcodes and layouts of one version. They also say which fields are
	// private.
	Table func(protocol string) *wire.Table
	// Decode takes bytes to decoded packets. If it is nil, it is made from Split and Table, and
	// the [Config]'s layout files and opcode names are added to the tables. Set it only to do
	// all of that yourself.
	Decode maple.Middleware
	// Fold goes below Decode, and keeps the state. A recorder goes between them.
	Fold maple.Middleware

	// Report is what reports show of the state, and Draw is what the HTML page plots.
	Report report.Game
	Draw   page.Game
	// Knowledge lets package discover recognize the values that the fold knows.
	Knowledge discover.Knowledge

	// Reframe lets sessions be sanitized and exported as captures and transcripts. If it is
	// nil and the game has a Split, it is [export.Inverse].
	Reframe export.Reframe
	// Formats are the game's own kinds of file, to which sessions can be sanitized and exported.
	Formats []export.Format
}

// Stages returns Decode and then Fold.
func (g Game) Stages() maple.Middleware { return maple.Chain(g.Decode, g.Fold) }

// Page returns what an HTML page shows of the game.
func (g Game) Page() page.Game {
	game := g.Draw
	if game.Describe == nil {
		game.Describe = g.Report.Describe
	}
	return game
}

var validName = lazyregexp.New(`^[a-z][a-z0-9_.-]*$`)

func (g Game) check() error {
	for _, name := range append([]string{g.Name}, g.Protocols...) {
		if !validName().MatchString(name) {
			return fmt.Errorf("game %q: the name %q must be one word in lower case", g.Name, name)
		}
	}
	if g.Table == nil || g.Split == nil && g.Decode == nil {
		return fmt.Errorf("game %q needs a Table, and either Split or Decode", g.Name)
	}
	return nil
}

// complete fills in what a game leaves out.
func (c Config) complete(g Game) Game {
	if len(g.Protocols) == 0 {
		g.Protocols = []string{g.Name}
	}
	g.Capture.Name = g.Name
	if g.Capture.HasProtocol == nil {
		g.Capture.HasProtocol = func(protocol string) bool { return slices.Contains(g.Protocols, protocol) }
	}
	if g.Decode == nil {
		g.Table = c.extendTables(g)
		pick := func(s *maple.Session) *wire.Table { return g.Table(s.Info.Protocol) }
		g.Decode = maple.Chain(defaultProtocol(g), g.Split, wire.Decoder(g.Name+".Decode", "the game's Split", pick))
	}
	if g.Fold == nil {
		g.Fold = countFrames
	}
	if g.Reframe == nil && g.Split != nil {
		g.Reframe = export.Inverse
	}
	return g
}

// extendTables returns the game's tables with what the user adds. Each is built on first use.
func (c Config) extendTables(g Game) func(string) *wire.Table {
	build := func(protocol string) *wire.Table {
		table := g.Table(protocol)
		if table == nil {
			return nil
		}
		return withNames(table.With(c.layouts(protocol)...), c.Names)
	}
	known := map[string]func() *wire.Table{}
	for _, protocol := range g.Protocols {
		known[protocol] = sync.OnceValue(func() *wire.Table { return build(protocol) })
	}
	return func(protocol string) *wire.Table {
		if table := known[protocol]; table != nil {
			return table()
		}
		return build(protocol)
	}
}

// defaultProtocol gives the game's first protocol to a session that opens with none of its own.
func defaultProtocol(g Game) maple.Middleware {
	return func(next maple.Handler) maple.Handler {
		return maple.HandlerFunc(func(w maple.Writer, m maple.Message) error {
			if m.Kind == maple.KindOpen && !g.Capture.HasProtocol(m.Session.Info.Protocol) {
				m.Session.Info.Protocol = g.Protocols[0]
			}
			return next.ServeMessage(w, m)
		})
	}
}

// countFrames is the fold of a game that keeps no state. Reports need its coverage and findings.
func countFrames(next maple.Handler) maple.Handler {
	return maple.HandlerFunc(func(w maple.Writer, m maple.Message) error {
		summary.Note(&m)
		return next.ServeMessage(w, m)
	})
}
