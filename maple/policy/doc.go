// Package policy answers a live MapleStory client's requests as a server would.
//
// A policy is middleware that goes below fold.Track, in a replay server or a proxy:
//
//	server := maple.Chain(stages, policy.UseItem(), policy.Recovery()).Then(replay.Play(script))
//
// It reads the fold and keeps no state. Its replies come back down the chain and are
// folded like any other traffic, so policies agree with each other and with whatever
// is injected. A request that it will not serve is rejected with a typed reason:
// nothing is sent, and the connection stays open.
//
// By default a policy serves only what recorded traffic of the session's version
// supports. An [Option], or game data given to fold.Track, widens that.
//
// [New] makes a policy of a function, with the same events and counting as those
// here, each of which is one short file to copy. A [Meter] keeps the counts.
package policy
