package rerun

import (
	"slices"

	"github.com/maplewire/maplewire/maple/packet"
)

const absent = "absent"

// An outcome is the comparison of two packets.
type outcome struct {
	changed  [][2]*leaf // the recorded field and the server's; one may be nil
	reshaped bool
	compared int
	leftOut  map[string]int
}

// compareAct adds the differences of one connection to the report.
func (p *player) compareAct(a *act, halted bool) {
	var pairs []pair
	done := map[string]bool{}
	for _, frame := range slices.Concat(a.recorded.all, a.live.all) {
		if done[frame.key] {
			continue
		}
		done[frame.key] = true
		recorded := slices.DeleteFunc(slices.Clone(a.recorded.byKey[frame.key]), func(s *seen) bool {
			return halted && s.after > a.sent
		})
		p.leaveOut(notReached, len(a.recorded.byKey[frame.key])-len(recorded))
		pairs = append(pairs, align(recorded, a.live.byKey[frame.key], func(c pair) int { return p.cost(a, c) })...)
	}

	// A client that left at once has not seen what came after the last recorded packet.
	lastPaired := -1
	for _, c := range pairs {
		if c.recorded != nil && c.live != nil {
			lastPaired = max(lastPaired, c.live.Index)
		}
	}
	cutShort := a.linger < settleTime && !halted
	for _, c := range pairs {
		switch {
		case c.recorded != nil && c.live != nil:
			p.reportFields(a, c)
		case c.live == nil && c.recorded.optional:
			p.leaveOut(chance, 1)
		case c.live == nil:
			p.reportPacket(a, Missing, c.recorded)
		case cutShort && c.live.Index > lastPaired:
			p.report.note("a recorded client left at once, so packets after its last one are not counted as extra")
		default:
			p.reportPacket(a, Extra, c.live)
		}
	}
}

// lastAnswerDiffers reports whether an answer to the last request is not as recorded. It may then be another
// packet of the same name, and the real answer may still come.
func (p *player) lastAnswerDiffers(a *act) bool {
	return slices.ContainsFunc(a.recorded.all, func(recorded *seen) bool {
		live := a.live.byKey[recorded.key]
		return recorded.after == len(a.requests)-1 && recorded.ordinal < len(live) &&
			len(p.compareFields(a, pair{recorded: recorded, live: live[recorded.ordinal]}).changed) > 0
	})
}

func (p *player) cost(a *act, c pair) int {
	switch {
	case c.live == nil && c.recorded.optional:
		return 0
	case c.recorded == nil || c.live == nil:
		return unpairedCost
	}
	cost := min(max(c.recorded.after-c.live.after, c.live.after-c.recorded.after), maxApartCost)
	o := p.compareFields(a, c)
	switch {
	case c.recorded.optional && len(o.changed) > 0:
		return neverCost
	case c.recorded.optional:
		return min(cost+1, unpairedCost-1) // a packet that is certain has the first claim
	case o.reshaped:
		return cost + changedCost + reshapedCost
	case len(o.changed) > 0:
		return cost + changedCost
	default:
		return cost
	}
}

func (p *player) reportPacket(a *act, kind Kind, frame *seen) {
	d := a.answering(frame.after, kind)
	d.Packet = frame.Name
	p.report.Differences = append(p.report.Differences, d)
}

func (p *player) reportFields(a *act, c pair) {
	o := p.compareFields(a, c)
	p.report.Packets++
	p.report.Fields += o.compared
	for reason, n := range o.leftOut {
		p.report.FieldsLeftOut[reason] += n
	}
	for _, fields := range o.changed {
		// The cause came before the packet on both sides.
		d := a.answering(min(c.recorded.after, c.live.after), Changed)
		d.Packet, d.Recorded, d.Got = c.recorded.Name, absent, absent
		if recorded := fields[0]; recorded != nil {
			d.Field, d.Recorded = recorded.path, p.view.Text(recorded.Field)
		}
		if live := fields[1]; live != nil {
			d.Field, d.Got = live.path, p.liveText(*live)
		}
		p.report.Differences = append(p.report.Differences, d)
	}
	if snapshot, ok := c.recorded.Packet.(*packet.FieldSnapshot); ok && snapshot.Character != nil && o.changed != nil {
		p.report.note("a character entered the world in another state than recorded: " +
			"playing changes it, so restore the database before each run")
	}
}

// liveText shows an id under the alias of its recorded twin, so that equal aliases mean the same thing.
func (p *player) liveText(l leaf) string {
	switch {
	case l.thing == nil || p.Reveal:
	case l.thing.twin == nil:
		return "another " + l.thing.kind
	default:
		l.Number = l.thing.twin.id
	}
	return p.view.Text(l.Field)
}

func (p *player) compareFields(a *act, c pair) outcome {
	o := outcome{leftOut: map[string]int{}}
	fortune := p.luckAt(a, c.recorded)
	live := make(map[string]*leaf, len(c.live.leaves))
	for i := range c.live.leaves {
		live[c.live.leaves[i].path] = &c.live.leaves[i]
	}
	// One field stands for each run of fields that only one side has, such as an element of a list.
	var inRun bool
	judge := func(recorded, live *leaf) {
		oneSided := recorded == nil || live == nil
		if reason := p.reasonToPass(c.recorded, &fortune, recorded, live); reason != "" {
			o.leftOut[reason]++
			return
		}
		o.compared++
		if oneSided && !inRun || !oneSided && !equal(recorded, live) {
			o.changed = append(o.changed, [2]*leaf{recorded, live})
		}
		o.reshaped, inRun = o.reshaped || oneSided, oneSided
	}
	for i := range c.recorded.leaves {
		recorded := &c.recorded.leaves[i]
		judge(recorded, live[recorded.path])
		delete(live, recorded.path)
	}
	inRun = false
	for i := range c.live.leaves {
		if l := &c.live.leaves[i]; live[l.path] != nil {
			judge(nil, l)
		} else {
			inRun = false
		}
	}
	return o
}

// luckAt returns the luck that holds for a recorded answer.
func (p *player) luckAt(a *act, answer *seen) luck {
	if answer.after < 0 {
		return luck{}
	}
	fortune := a.requests[answer.after].luck
	if a.info.Connection == packet.Login { // it lists every character
		for _, l := range p.luck {
			fortune.vitals = fortune.vitals || l.vitals
		}
	}
	return fortune
}

// reasonToPass returns why a field is not compared, or "". One of the two leaves may be nil.
func (p *player) reasonToPass(frame *seen, fortune *luck, recorded, live *leaf) string {
	either := recorded
	if either == nil {
		either = live
	}
	path := withoutIndexes(either.path)
	switch name := frame.Name + "." + path; {
	case p.ignore.match(name):
		return byUser
	case p.compare.match(name) && either.thing == nil:
		return ""
	case fortune.affects(frame, path):
		return chance
	case recorded == nil || live == nil:
		return ""
	case p.cast.sanitized && isBlanked(recorded.Field):
		return sanitized
	case recorded.Text != live.Text && p.cast.explains(recorded.Text, live.Text):
		return renamed
	default:
		return varyingField(frame.Packet, path, *recorded, *live)
	}
}

func equal(recorded, live *leaf) bool {
	if recorded.thing != nil && live.thing != nil {
		return recorded.thing.twin == live.thing
	}
	return recorded.Value() == live.Value()
}
