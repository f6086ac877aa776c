// Package fold turns a MapleStory connection's packets into state, events and
// findings, for protocol 300 and GMS v83 alike.
//
//	stages := maple.Chain(frame.Split(), cipher.Decrypt(), packet.Decode(), fold.Track())
//
// Below [Track], a handler reads the state after each message with [World] or
// [Login], and gets the events that a packet caused right after that packet.
// Package summary gives the coverage, the findings and the verdict. Requests are
// matched with their responses by package correlate.
//
// There is one state, the fold's. A policy reads it and keeps no copy: what the
// policy sends is folded like any other packet, and a [Rejection] cancels the request.
//
// State holds private values as they are, under the tags of package redact, whose
// JSON function renders it for a report. docs/state.md lists the correlations, the
// events and the findings.
package fold
