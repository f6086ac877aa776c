// Package frame cuts a MapleStory connection into its greeting and frames.
//
// [Split] is the first stage of a chain. It reads the [Greeting], which selects
// the session's cipher profile, and then hands on one whole frame at a time. In a
// recording it also finds its way back after lost bytes, and into a session whose
// greeting was not captured.
//
// For drivers, [FindGreeting] and [Detect] tell whether some bytes are a game
// session at all. To make traffic without a session, encode a Greeting and seal
// frames with [Greeting.Stream].
package frame
