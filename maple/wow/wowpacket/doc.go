// Package wowpacket holds the packets of World of Warcraft's world connection, and an
// opcode table for each version. It is in the extension and output tier.
//
// One type serves 1.12.1, 2.4.3 and 3.3.5a. A field that a version lacks is zero when
// decoded and is left out when encoded; its comment names the versions that have it.
// Servers differ in what they append, so bytes after a layout make a packet partial, not
// invalid.
//
// No real bytes confirm the layouts of 11.2, so only [AnswerReadyCheck] and [QuestUpdateComplete]
// serve it. Its other packets have no exported type: use the events of package wowfold, or read
// their fields with [wire.Fields].
//
// A packet's plaintext is its opcode and its body. The opcode is little-endian, in four
// bytes from the client and two from the server. In 11.2 it has four in both directions.
package wowpacket
