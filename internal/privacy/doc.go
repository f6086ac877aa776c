// Package privacy has only a test: that no default output shows a private field of any
// layout. It goes by the opcode tables, so a new layout needs no case of its own.
package privacy
