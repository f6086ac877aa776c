package wowpacket

import (
	"strconv"
	"strings"
)

// The protocols, as [maple.Info] names them.
const (
	Vanilla = "wow112" // 1.12.1 to 1.12.3, builds 5875, 6005 and 6141
	TBC     = "wow243" // 2.4.3, build 8606
	Wrath   = "wow335" // 3.3.5a, build 12340
	// Retail is 11.2.0, builds 62213 to 63305. Its layouts are not checked on real bytes.
	Retail = "wow11.2"
	// Retail1125 is 11.2.5, builds 63506 to 64502. It has the packets of [Retail], some in another form.
	Retail1125 = "wow11.2.5"
	// Undecided is a connection whose client has not yet named its build. It has the
	// few packets that can come before that.
	Undecided = "wow"
)

// ProtocolOf returns the protocol of a client build. A build with no table gets a
// name of its own, such as "wow-15595", and its packets stay raw.
func ProtocolOf(build uint32) string {
	switch {
	case build == 5875, build == 6005, build == 6141:
		return Vanilla
	case build == 8606:
		return TBC
	case build == 12340:
		return Wrath
	case build >= 62213 && build <= 63305:
		return Retail
	case build >= 63506 && build <= 64502:
		return Retail1125
	default:
		return "wow-" + strconv.FormatUint(uint64(build), 10)
	}
}

// BuildOf returns a client build whose protocol is the given one, or 0 if there is none. It is the
// inverse of [ProtocolOf].
func BuildOf(protocol string) uint32 {
	builds := []uint32{5875, 8606, 12340, 63305, 64502}
	if build, err := strconv.ParseUint(strings.TrimPrefix(protocol, "wow-"), 10, 32); err == nil {
		builds = append(builds, uint32(build))
	}
	for _, build := range builds {
		if ProtocolOf(build) == protocol {
			return build
		}
	}
	return 0
}

// versions is a set of the versions before 11.2 that have layouts.
type versions uint8

const (
	vanilla versions = 1 << iota
	tbc
	wrath

	none versions = 0
	all           = vanilla | tbc | wrath
)

var versionOf = map[string]versions{Vanilla: vanilla, TBC: tbc, Wrath: wrath}
