package capture

import (
	"io"
	"net/netip"
	"slices"

	"github.com/maplewire/maplewire/maple"
	"github.com/maplewire/maplewire/maple/capture/internal/mapleshark"
	"github.com/maplewire/maplewire/maple/cipher"
	"github.com/maplewire/maplewire/maple/frame"
	"github.com/maplewire/maplewire/maple/packet"
)

// This is the only file of the package that knows MapleStory, which is the default game.

const defaultGame = "maplestory"

// MapleStory returns the game that finds MapleStory's connections. The overrides are those of
// the handler's cipher. A protocol, if given, narrows the search in streams that start late.
//
// [Options.Serve] adds this game automatically, unless [Options.Games] has a game of the same name.
func MapleStory(protocol string, overrides ...cipher.Override) Game {
	var profiles []cipher.Profile
	if profile, err := cipher.Lookup(protocol); err == nil {
		for _, override := range overrides {
			override(&profile)
		}
		profiles = append(profiles, profile)
	}
	return Game{
		Name:         defaultGame,
		FindGreeting: findGreeting,
		HasProtocol: func(protocol string) bool {
			_, err := cipher.Lookup(protocol)
			return err == nil
		},
		FindFrames: func(run []byte) (string, maple.Direction, bool) {
			found, ok := frame.Detect(run, profiles...)
			return found.Profile.Name, found.Dir, ok
		},
		IsFrames: func(b []byte) bool {
			return isWholeFrames(cipher.ShortHeader, b) || isWholeFrames(cipher.ClearHeader, b)
		},
		Probe: func(protocol string) maple.Middleware {
			if packet.LookupVersion(protocol) == nil {
				return nil
			}
			return maple.Chain(frame.Split(), cipher.Decrypt(overrides...), packet.Decode())
		},
	}
}

func findGreeting(first []byte) (GreetingMatch, bool) {
	match, ok := frame.FindGreeting(first)
	if !ok {
		return GreetingMatch{}, false
	}
	g := match.Greeting
	return GreetingMatch{
		Protocol: g.Profile().Name, Offset: match.Offset, Length: g.Len(), Confirmed: match.Confirmed,
		IsAnswer: func(next []byte) bool { return g.Stream(maple.ClientToServer).Verify(next) == nil },
	}, true
}

// isWholeFrames checks only the lengths. Random bytes pass once in 2^16 times.
func isWholeFrames(form cipher.Header, b []byte) bool {
	for {
		header, payload := form.Measure(b)
		if payload == 0 || header+payload >= len(b) {
			return payload > 0 && header+payload == len(b)
		}
		b = b[header+payload:]
	}
}

// withDefaults returns the caller's games, followed by MapleStory and its logs.
func (o Options) withDefaults() []Game {
	games := slices.Clone(o.Games)
	if !slices.ContainsFunc(games, func(g Game) bool { return g.Name == defaultGame && g.FindGreeting != nil }) {
		games = append(games, MapleStory(o.Protocol, o.Overrides...))
	}
	readText := func(in io.Reader, log *Log) error { return mapleshark.ReadText(in, log) }
	readMSB := func(in io.Reader, log *Log) error { return mapleshark.ReadMSB(in, log) }
	return append(games,
		Game{Name: "mapleshark text", IsLog: mapleshark.IsText, ReadLog: readText},
		Game{Name: "msb", IsLog: mapleshark.IsMSB, ReadLog: readMSB})
}

// Options says how a recording is read. The zero value serves every MapleStory session.
type Options struct {
	// Select, if set, picks streams by their number and their two endpoints, which a log
	// may lack. The numbers are those of Wireshark's tcp.stream.
	Select func(stream int, a, b netip.AddrPort) bool
	// Protocol and Connection, if set, override what the traffic shows.
	Protocol, Connection string
	// Sender is "client" or "server". It says who sent the packets of pasted hex, on the
	// lines that have no label for it. Pasted hex needs Protocol too.
	Sender string
	// Overrides must be the same as those of the handler's MapleStory cipher. They are needed to recognize
	// a session.
	Overrides []cipher.Override
	// Games are tried in order, before MapleStory.
	Games []Game
	// Raw also serves the streams that are not game sessions, as plain bytes.
	Raw bool
	// Shadow receives what the handler sends, as in [maple.Config].
	Shadow func(maple.Message)
	// Workers, if above 1, is how many sessions may run at once. Otherwise the handler gets the messages of
	// all sessions in the recording's order, each as soon as it is read.
	Workers int
	// ReadAhead keeps that order, but runs the handler on a second goroutine while the file is being read.
	// Messages wait until a batch is full, so it does not suit input that is still arriving.
	// Several workers always read ahead.
	ReadAhead bool
}
