// Package gw2 reads what a Guild Wars 2 client sends to its game server. The input is the
// text log of kx-packet-inspector, or a stream and a snapshot of its cipher. The package
// is in the extension and output tier.
//
// Messages have no length on the wire, so only an opcode's schema says where one ends.
// Seventeen messages are built in, for the client of August 2025.
// [ParseSchemas] loads a whole table. Every message decodes to a layout.Record, because
// the meanings of its fields are guesses.
//
// Server messages are not decoded: their table is not public, and the log shows their
// form in memory, not on the wire.
package gw2
