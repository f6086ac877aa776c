package wz

import (
	"errors"
	"fmt"
	"time"
)

// A Bonus is what equipment or a buff adds to a character's stats, in points.
type Bonus struct {
	Strength, Dexterity, Intelligence, Luck int
	MaxHP, MaxMP                            int
	WeaponAttack, MagicAttack               int
	WeaponDefense, MagicDefense             int
	Accuracy, Avoidability                  int
	Speed, Jump                             int
}

// An Effect is what using an item, or a skill at one level, does. What the data leaves out is zero.
type Effect struct {
	// HP and MP are the points that an item restores. Each skill gives them a meaning of its own.
	HP, MP int
	// HPPercent and MPPercent are the percent of the maximum that it restores.
	HPPercent, MPPercent int
	// HPCost and MPCost are the points that a skill takes.
	HPCost, MPCost int
	// Buff lasts for Duration. In an attack skill, Buff.MagicAttack is the spell's power.
	// Its Dexterity, Intelligence, Luck, MaxHP and MaxMP are not read, and are zero.
	Buff     Bonus
	Duration time.Duration
	Cooldown time.Duration
	// X and Y have a meaning of their own in each skill, such as the percent of Hyper Body.
	X, Y int
}

// Skill looks up the effect of a skill at a level, from 1.
func (d *Dump) Skill(id uint32, level int) (Effect, bool) {
	if d == nil {
		return Effect{}, false
	}
	job := id / 10_000
	levels, _ := d.skills.get(d, d.archives[skillArchive].numbered(job), id, readSkills)
	effect, ok := levels[level]
	return effect, ok
}

// maxLevels is for all the skills of a file. Links could multiply them without it.
const maxLevels = 100_000

func readSkills(image *node) (map[uint32]map[int]Effect, error) {
	hasFormulas, total := false, 0
	skills, err := entriesOf(image.child("skill"), func(r *numbers, skill *node) map[int]Effect {
		table, levels := skill.child("level"), map[int]Effect{}
		if table == nil {
			hasFormulas = hasFormulas || skill.child("common") != nil
			return nil
		}
		total += len(table.children)
		if total > maxLevels {
			return nil
		}
		for level, n := range table.numbered() {
			levels[int(level)] = readEffect(r, n, time.Second)
		}
		return levels
	})
	switch {
	case total > maxLevels:
		return nil, fmt.Errorf("the file is over the limit of %d skill levels", maxLevels)
	case err == nil && hasFormulas:
		return skills, errors.New("skills that have formulas in place of levels are left out")
	default:
		return skills, err
	}
}

// readEffect takes the unit of "time", which differs between items and skills.
func readEffect(r *numbers, n *node, unit time.Duration) Effect {
	return Effect{
		HP: r.of(n, "hp"), MP: r.of(n, "mp"),
		HPPercent: r.of(n, "hpR"), MPPercent: r.of(n, "mpR"),
		HPCost: r.of(n, "hpCon"), MPCost: r.of(n, "mpCon"),
		Buff: Bonus{
			Strength:     r.of(n, "str"),
			WeaponAttack: r.of(n, "pad"), MagicAttack: r.of(n, "mad"),
			WeaponDefense: r.of(n, "pdd"), MagicDefense: r.of(n, "mdd"),
			Accuracy: r.of(n, "acc"), Avoidability: r.of(n, "eva"),
			Speed: r.of(n, "speed"), Jump: r.of(n, "jump"),
		},
		Duration: time.Duration(max(r.of(n, "time"), 0)) * unit,
		Cooldown: time.Duration(max(r.of(n, "cooltime"), 0)) * time.Second,
		X:        r.of(n, "x"), Y: r.of(n, "y"),
	}
}
