package packet

import (
	"fmt"
	"iter"
	"math/bits"
	"strings"
)

// A Stat is one of a character's numbers. Its value is its bit in the packets' masks.
type Stat uint32

// The stats. A [StatUpdate] of protocol 300 cannot carry skin, face, hair, fame or
// gacha experience.
const (
	StatSkin Stat = 1 << iota
	StatFace
	StatHair
	statPet1
	StatLevel
	StatJob
	StatStrength
	StatDexterity
	StatIntelligence
	StatLuck
	StatHP
	StatMaxHP
	StatMP
	StatMaxMP
	StatAbilityPoints
	StatSkillPoints
	StatExperience
	StatFame
	StatMesos
	statPet2
	statPet3
	StatGachaExperience

	statCount = iota
)

// The pets' serials are private, so they stay out of [Stats].
const (
	petStats    = statPet1 | statPet2 | statPet3
	publicStats = (1<<statCount - 1) &^ petStats
)

// statNames is by bit.
var statNames = [statCount]string{
	"skin", "face_id", "hair_id", "", "level", "job_id", "strength", "dexterity", "intelligence", "luck",
	"current_hp", "max_hp", "current_mp", "max_mp", "ability_points", "skill_points", "experience", "fame",
	"mesos", "", "", "gacha_experience",
}

// ParseStat returns the stat that reports call name, in any letter case.
func ParseStat(name string) (Stat, error) {
	var known []string
	for stat := range (Stats{mask: publicStats}).All() {
		if strings.EqualFold(stat.String(), strings.TrimSpace(name)) {
			return stat, nil
		}
		known = append(known, stat.String())
	}
	return 0, fmt.Errorf("no stat is called %q: use one of %s", name, strings.Join(known, ", "))
}

// String returns the name that reports use, such as "current_hp", or the number of a
// value that is no stat.
func (s Stat) String() string {
	if !s.known() {
		return fmt.Sprintf("stat_%#x", uint32(s))
	}
	return statNames[s.index()]
}

// MarshalText returns [Stat.String].
func (s Stat) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText is [ParseStat].
func (s *Stat) UnmarshalText(text []byte) (err error) {
	*s, err = ParseStat(string(text))
	return err
}

func (s Stat) known() bool { return s&publicStats != 0 && s&(s-1) == 0 }

func (s Stat) index() int { return bits.TrailingZeros32(uint32(s)) }

// Stats holds the values of some stats. It is comparable, and its zero value is empty:
//
//	packet.Stats{}.With(packet.StatHP, 120).With(packet.StatMP, 30)
type Stats struct {
	mask   Stat
	values [statCount]int64
}

// With returns a copy in which stat has the value. It ignores a stat that is none of
// the constants.
func (s Stats) With(stat Stat, value int64) Stats {
	if stat.known() {
		s.mask |= stat
		s.values[stat.index()] = value
	}
	return s
}

// Get returns the value of stat, and whether it has one.
func (s Stats) Get(stat Stat) (int64, bool) {
	if !stat.known() || s.mask&stat == 0 {
		return 0, false
	}
	return s.values[stat.index()], true
}

// Len returns the number of stats that have a value.
func (s Stats) Len() int { return bits.OnesCount32(uint32(s.mask)) }

// All yields the stats that have a value, in the order of their constants.
func (s Stats) All() iter.Seq2[Stat, int64] {
	return func(yield func(Stat, int64) bool) {
		for rest := s.mask; rest != 0; rest &= rest - 1 {
			if i := rest.index(); !yield(1<<i, s.values[i]) {
				return
			}
		}
	}
}

// String lists the values, as in "current_hp=120 current_mp=30".
func (s Stats) String() string {
	var parts []string
	for stat, value := range s.All() {
		parts = append(parts, fmt.Sprintf("%s=%d", stat, value))
	}
	return strings.Join(parts, " ")
}
