package main

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/maplewire/maplewire/maple/fold"
	"github.com/maplewire/maplewire/maple/mapletest"
	"github.com/maplewire/maplewire/maple/packet"
)

func TestHitsCostHPUntilDeath(t *testing.T) {
	s := mapletest.Start(t, packet.GMS83, takeDamage) // the character has 70 HP
	hit := &packet.TakeDamage{Damage: 40}

	assert.Len(t, s.Feed(hit), 1)
	assert.EqualValues(t, 30, fold.World(s.Session()).Player.HP.Value)
	assert.Len(t, s.Feed(hit), 1)
	assert.Empty(t, s.Feed(hit))
	assert.Equal(t, alreadyDead, mapletest.Seen[*fold.Rejection](s)[0].Reason)
}
