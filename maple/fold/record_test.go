package fold

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/maplewire/maplewire/maple/packet"
	"github.com/maplewire/maplewire/maple/wire"
)

func TestRecordEventsNameRealPackets(t *testing.T) {
	layouts := packet.Table(packet.Classic300).Layouts()
	for dir, events := range recordEvents {
		for name := range events {
			assert.True(t, slices.ContainsFunc(layouts, func(l *wire.Layout) bool {
				return int(l.Dir) == dir && l.Name == name && l.Connection != packet.Login
			}), name)
		}
	}
}
