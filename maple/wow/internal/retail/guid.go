package retail

import "github.com/maplewire/maplewire/maple/wire"

// A GUID names an object. The zero value means none. It is private, and reports show it by
// the alias of its [GUID.Short] form.
type GUID struct{ High, Low uint64 }

const (
	kindShift   = 58 // the top 6 bits of High give the kind of object
	prefixShift = 48 // the top 16 bits of a short GUID give the kind, and redaction keeps them
	digestMask  = 1<<prefixShift - 1
	otherPrefix = 0xE000 // with the kind added, for kinds that the older versions lack
)

// prefixOfKind has the top 16 bits that the older versions give to each kind of 11.2.
var prefixOfKind = func() (prefixes [64]uint16) {
	for kind := range prefixes {
		prefixes[kind] = otherPrefix | uint16(kind)
	}
	prefixes[2] = 0x0000  // player
	prefixes[3] = 0x4000  // item
	prefixes[8] = 0xF130  // creature
	prefixes[9] = 0xF150  // vehicle
	prefixes[10] = 0xF140 // pet
	prefixes[11] = 0xF110 // game object
	return prefixes
}()

// Short returns the 64-bit GUID that stands for g in events and state. It depends on g alone. It has
// the kind, as the older versions write it, and a 48-bit digest of the other bits. GUIDs that differ
// only in their counter never share it, and two others of one kind share it by a chance of one in 2^48.
func (g GUID) Short() uint64 {
	if g == (GUID{}) {
		return 0
	}
	digest := g.Low ^ scramble(scramble(g.High&(1<<kindShift-1))^g.Low>>prefixShift)
	return uint64(prefixOfKind[g.High>>kindShift])<<prefixShift | digest&digestMask
}

// scramble is the last step of SplitMix64. It keeps zero, which widen relies on.
func scramble(x uint64) uint64 {
	x = (x ^ x>>30) * 0xBF58476D1CE4E5B9
	x = (x ^ x>>27) * 0x94D049BB133111EB
	return x ^ x>>31
}

// widen returns the GUID that has only a kind and a counter, and whose short form is given.
func widen(short uint64) (high, low uint64) {
	for kind, prefix := range prefixOfKind {
		if short != 0 && uint64(prefix) == short>>prefixShift {
			return uint64(kind) << kindShift, short & digestMask
		}
	}
	return 0, short & digestMask
}

var shortening = wire.Shortening{
	Shorten: func(high, low uint64) uint64 { return GUID{high, low}.Short() },
	Widen:   widen,
}

func (c codec) guid(name string, g *GUID) {
	c.ID("guid").Packed128(name, &g.High, &g.Low, shortening)
}

func guidElement(g *GUID, c codec) { c.guid("", g) }
