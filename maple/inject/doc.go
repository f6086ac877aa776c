// Package inject runs small experiments on a live MapleStory replay. Each plans packets
// from the session's state, sends them through the HTTP API, and verifies in the session's
// transcript that they had the effect which it predicted.
//
//	target := inject.Target{Transcript: path, API: client}
//	result, err := target.CurrentHP(ctx, 1)
//
// The transcript is read once, as it grows. Traffic that has nothing to do with an
// experiment does not disturb it, but a change of map or a new issue does.
package inject
