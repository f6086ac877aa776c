package cipher

import (
	"encoding/binary"
	"slices"
	"sync"

	"github.com/maplewire/maplewire/maple"
)

// RecoverIV returns the IV of the first of some consecutive frames, of which it
// needs only the headers. A header gives away half of its IV, and those after it
// pick out the other half.
//
// It reports false if no IV fits, or if there are fewer than three headers.
// Bytes that are no frames of p pass for three headers once in 2^16 times, and
// for four once in 2^32. It takes the mask from p and never measures it.
func RecoverIV(p Profile, dir maple.Direction, headers ...[]byte) (IV, bool) {
	if len(headers) < 3 || slices.ContainsFunc(headers, func(h []byte) bool { return len(h) < 2 }) {
		return IV{}, false
	}
	p.MeasureMasks = false
	s := p.Stream(dir, IV{})
	first := binary.LittleEndian.Uint16(headers[0]) ^ s.Mask
	second := binary.LittleEndian.Uint16(headers[1]) ^ s.Mask
	mixes := s.layers&(EarlyKMS|EarlyKMSTwice) == 0
	for low, state := range halfMixed() {
		if mixes && uint16(mix(mix(state, byte(first)), byte(first>>8))>>16) != second {
			continue
		}
		iv := ivOf(uint32(first)<<16 | uint32(low))
		if s.IV = iv; s.leadsThrough(headers) {
			return iv, true
		}
	}
	return IV{}, false
}

func (s *Stream) leadsThrough(headers [][]byte) bool {
	for _, header := range headers {
		if s.Verify(header) != nil {
			return false
		}
		s.Skip()
	}
	return true
}

// halfMixed holds the IV step as far as each hidden half takes it, which is the
// same in every search.
var halfMixed = sync.OnceValue(func() []uint32 {
	states := make([]uint32, 1<<16)
	for low := range states {
		states[low] = mix(mix(mixSeed, byte(low)), byte(low>>8))
	}
	return states
})
