package frame_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/maplewire/maplewire/maple"
)

func TestSplitHoweverTheBytesAreCut(t *testing.T) {
	for _, protocol := range []string{"classic300", "gms83", "gms28", "cms137", "kms95", "kms379", "kmst255", "jms131", "jms414", "vms20", "ims20"} {
		for _, size := range []int{1, 3, 7, 1460} {
			for _, isLive := range []bool{false, true} {
				c, r := newTalk(t, protocol, uint64(size), 10), newRig(t, isLive, maple.Info{})
				for _, s := range c.segments {
					for piece := range slices.Chunk(s.bytes, size) {
						r.feed(s.dir, piece)
					}
				}
				require.Equal(t, c.packets, r.frames(), "%s in pieces of %d", protocol, size)
				r.end()
				assert.Equal(t, protocol, r.Info.Protocol)
				assert.Equal(t, c.greeting, r.of(maple.KindGreeting)[0].Event)
				assert.Empty(t, r.findings())
				assert.Empty(t, r.of(maple.KindData))
				if isLive {
					assert.Equal(t, c.wire, r.written, "resealed")
				}
			}
		}
	}
}
