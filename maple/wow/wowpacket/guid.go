package wowpacket

import "fmt"

// A GUID names an object. Zero means none. It is private, and reports show it by
// an alias of the kind "guid".
type GUID uint64

// MarshalText returns the GUID as "0x" and 16 hex digits, since JSON's numbers are
// too short for it.
func (g GUID) MarshalText() ([]byte, error) { return fmt.Appendf(nil, "0x%016X", uint64(g)), nil }

// The kinds of object, as a GUID's top 12 bits give them. Redaction keeps these
// bits, so a redacted packet takes the same branches.
const (
	playerKind   = 0x000
	creatureKind = 0xF13
	petKind      = 0xF14
	vehicleKind  = 0xF15
)

func (g GUID) kind() uint64 { return uint64(g) >> 52 }

// IsPlayer reports whether g names a player's character.
func (g GUID) IsPlayer() bool { return g != 0 && g.kind() == playerKind }

// IsUnit reports whether g names a player, creature, pet or vehicle.
func (g GUID) IsUnit() bool {
	kind := g.kind()
	return g.IsPlayer() || kind == creatureKind || kind == petKind || kind == vehicleKind
}
