// Package parity runs MapleStory policies in the shadow of a recording, and compares what
// they would have sent with what the real server sent.
//
// Each request that a policy takes up becomes an [Exchange]. The policy's reply and the
// server's answer are each folded onto the state at the time of the request, so the
// verdict is about where they lead, and not about how they spell it. The fields in which
// the packets differ are listed beside it.
//
// The recording's own state follows the real server alone, so one difference causes no more.
package parity
