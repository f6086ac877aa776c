package rerun

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/maplewire/maplewire/internal/escape"
	"github.com/maplewire/maplewire/maple/alias"
	"github.com/maplewire/maplewire/maple/packet"
	"github.com/maplewire/maplewire/maple/proxy"
	"github.com/maplewire/maplewire/maple/redact"
)

const (
	// maxSilences is how many waits in a row may run out before the run stops.
	maxSilences = 3
	// settleTime is how long late answers are waited for when it is not known how many are due.
	settleTime = 500 * time.Millisecond
)

// A player is one run.
type player struct {
	Config
	ignore, compare patterns
	acts            []*act
	recorded, live  *side
	cast            *cast
	report          *Report
	view            redact.View

	*line    // the open connection
	silences int
	// character is the one that is being played. Each has its own luck, and a pickup that was skipped
	// adds to missedItems.
	character   *thing
	luck        map[*thing]*luck
	missedItems map[uint64]bool
}

// A halt ends a run with a difference, since the server did not let it go on.
type halt string

func (h halt) Error() string { return string(h) }

func newPlayer(config Config, connections []*connection) (*player, error) {
	p := &player{
		Config: config, recorded: newSide(), live: newSide(),
		view: redact.View{Aliases: new(alias.Table), Reveal: config.Reveal},
		luck: map[*thing]*luck{}, missedItems: map[uint64]bool{},
		report: &Report{
			Differences: []Difference{}, Skipped: []Difference{}, Notes: []string{},
			PacketsLeftOut: map[string]int{}, FieldsLeftOut: map[string]int{},
		},
	}
	var err error
	p.ignore, err = parsePatterns(config.Ignore)
	if err != nil {
		return nil, err
	}
	p.compare, err = parsePatterns(config.Compare)
	if err != nil {
		return nil, err
	}
	for i, c := range connections {
		p.acts = append(p.acts, p.prepare(c, i+1))
	}
	p.cast, err = newCast(config, p.acts)
	return p, err
}

func (p *player) playAll(ctx context.Context) error {
	var previous *act
	var stopped bool
	for _, a := range p.acts {
		switch {
		case stopped:
			p.leaveOut(notReached, len(a.recorded.all))
			continue
		case p.SkipLogin && a.info.Connection == packet.Login:
			p.leaveOut(login, len(a.recorded.all))
			previous = nil
			continue
		}
		err := p.open(ctx, a, previous)
		if err == nil {
			err = p.play(ctx, a)
		}
		reason, halted := errors.AsType[halt](err)
		if err != nil && !halted {
			return err
		}
		p.compareAct(a, halted)
		if halted {
			d := a.at(a.sent, Stopped)
			d.Reason = escape.Line(string(reason))
			p.report.Differences = append(p.report.Differences, d)
		}
		previous, stopped = a, halted
	}
	return nil
}

func (p *player) leaveOut(reason string, packets int) {
	if packets > 0 {
		p.report.PacketsLeftOut[reason] += packets
	}
}

func (p *player) currentLuck() *luck {
	if p.luck[p.character] == nil {
		p.luck[p.character] = new(luck)
	}
	return p.luck[p.character]
}

// play sends each request once the server has sent all that the recording has before it. So a fast or
// slow server makes no difference, and time matters only when an answer does not come.
func (p *player) play(ctx context.Context, a *act) error {
	for position := a.sent + 1; position < len(a.requests); position++ {
		if err := p.awaitAnswers(ctx, a, position); err != nil {
			return err
		}
		p.pause(ctx, a.requests[position].pause)
		if err := p.send(ctx, a, position); err != nil {
			return err
		}
	}
	if err := p.awaitAnswers(ctx, a, len(a.requests)); err != nil {
		return err
	}
	if a.handedOff {
		p.await(ctx, a, p.Wait, func() bool { return p.handoff != nil })
		return ctx.Err()
	}
	stay := min(a.linger, p.MaxPause)
	if a.unsure || p.lastAnswerDiffers(a) {
		stay = max(stay, settleTime)
	}
	p.await(ctx, a, stay, func() bool { return false })
	return ctx.Err()
}

func (p *player) awaitAnswers(ctx context.Context, a *act, position int) error {
	a.expect(position)
	for i := a.due - 1; i >= 0 && a.recorded.all[i].after == position-1; i-- {
		p.currentLuck().answer(a.recorded.all[i])
	}
	if position > 0 {
		a.requests[position-1].luck = *p.currentLuck()
	}
	switch waited := !a.isPaid(); {
	case !p.await(ctx, a, p.Wait, func() bool { return a.isPaid() || refusal(a) != "" }):
		a.forgive()
		p.silences++
	case waited:
		p.silences = 0
	}
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case refusal(a) != "":
		return refusal(a)
	case position == len(a.requests):
		return nil
	case p.closed:
		return halt("the server closed the connection")
	case p.silences >= maxSilences:
		return halt(fmt.Sprintf("answers were missing for %d requests in a row", maxSilences))
	default:
		return nil
	}
}

// refusal says why a login cannot go on as recorded, or is empty.
func refusal(a *act) halt {
	if a.info.Connection != packet.Login || !a.isPaid() {
		return ""
	}
	recorded, live := a.recorded.all[:a.due], a.live.all
	was, is := latest[*packet.AccountResult](recorded), latest[*packet.AccountResult](live)
	if was != nil && is != nil && was.Result != is.Result && len(live) == len(recorded) {
		return "the login went another way: check the password, then restore the database, " +
			"use a new account or skip the login"
	}
	wasName, isName := latest[*packet.NameResult](recorded), latest[*packet.NameResult](live)
	if wasName != nil && isName != nil && isName.Taken && !wasName.Taken && len(live) == len(recorded) {
		return "the character's name is taken: restore the database, or use a new account or another name"
	}
	return ""
}

// await takes in the server's frames until done holds. It reports false if the time or the connection ends first.
func (p *player) await(ctx context.Context, a *act, limit time.Duration, done func() bool) bool {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	for {
		expired := ctx.Err() != nil
		p.takeIn(a)
		if done() {
			return true
		}
		if expired || p.closed {
			return false
		}
		select {
		case <-p.arrived:
		case <-ctx.Done():
		}
	}
}

func (p *player) takeIn(a *act) {
	for _, m := range p.drain() {
		frame := p.live.read(m, a.table, a.info.Connection)
		frame.after = a.sent
		p.live.follow(frame)
		if leadsOn(m.Packet) {
			p.handoff, _ = m.Packet.(proxy.Handoff)
		}
		if p.reasonToLeaveOut(frame, a) == "" {
			a.live.add(frame)
			a.owed[frame.key]--
			a.unsure = a.unsure || len(a.live.byKey[frame.key]) > len(a.recorded.byKey[frame.key])
		}
	}
}

// pause keeps a recorded pause, since a server may refuse what comes too soon.
func (p *player) pause(ctx context.Context, recorded time.Duration) {
	timer := time.NewTimer(min(recorded, p.MaxPause))
	defer timer.Stop()
	select {
	case <-timer.C:
	case <-ctx.Done():
	}
}

func (p *player) send(ctx context.Context, a *act, position int) error {
	r := a.requests[position]
	p.takeIn(a)
	if isTooEarly(r) {
		a.sent = position
		a.skip(position)
		p.leaveOut(earlyPickups, 1)
		return nil
	}
	plaintext, obstacle := p.translate(ctx, a, r)
	a.sent, r.luck = position, *p.currentLuck()
	if obstacle != nil {
		a.skip(position)
		d := a.at(position, NotSent)
		d.Reason = obstacle.reason
		if obstacle.byChance && !p.Strict {
			p.report.Skipped = append(p.report.Skipped, d)
		} else {
			p.report.Differences = append(p.report.Differences, d)
		}
		if obstacle.final {
			return halt("the rest of the recording depends on this request")
		}
		return ctx.Err()
	}
	if err := p.deliver(ctx, r, plaintext); err != nil {
		p.takeIn(a)
		return cmp.Or[error](ctx.Err(), halt("the server closed the connection"))
	}
	p.report.Requests++
	return nil
}

func (p *player) finishReport() *Report {
	for _, pattern := range slices.Concat(p.ignore, p.compare) {
		if !pattern.used {
			p.report.note(fmt.Sprintf("the pattern %q matched nothing", pattern.text))
		}
	}
	last := func(d Difference) int {
		if d.Kind == Stopped {
			return 1
		}
		return 0
	}
	slices.SortStableFunc(p.report.Differences, func(a, b Difference) int {
		return cmp.Or(cmp.Compare(a.Connection, b.Connection), last(a)-last(b), cmp.Compare(a.Frame, b.Frame))
	})
	p.report.Same = len(p.report.Differences) == 0
	return p.report
}
