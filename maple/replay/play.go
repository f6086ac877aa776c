package replay

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/maplewire/maplewire/internal/socket"
	"github.com/maplewire/maplewire/maple"
)

// maxBurst is how many frames a script sends before it lets the queue drain.
const maxBurst = 1024

// player is one connection's position in a script.
type player struct {
	script  *Script
	session *maple.Session

	steps   []step // the script's, until queued replies join its ending
	next    int    // the index of the next step
	paused  bool   // the next step's delay has already been applied
	spliced bool   // the queued replies have been merged into steps
	waiting bool   // for the client to send
	// stopTimeout ends the limit on the current wait for the client.
	stopTimeout func()

	arrived int // frames, or runs of raw bytes, from the client
	matched int // bytes of the raw run that is arriving
	hungUp  bool

	used     map[maple.Opcode]bool
	queued   []step // replies that wait for the end of the source
	replying int    // sequences under way
	expired  bool
}

// Play returns the last handler of a replay server's chain. Each connection plays the
// script independently. Waiting never blocks the session: the client's frames, timers and
// injections are served meanwhile. Policies above it do not answer until the script's
// last frame is sent.
func Play(script *Script) maple.Handler {
	players := &maple.Local[player]{New: func(s *maple.Session) *player {
		return &player{script: script, session: s, steps: script.steps}
	}}
	stage := maple.Stage{Name: "replay.Play", Sends: true}
	if !script.source.raw() {
		stage.Needs, stage.Source = maple.Decoded, "packet.Decode"
	}
	return maple.HandlerFunc(func(w maple.Writer, m maple.Message) error {
		p := players.Get(m.Session)
		switch {
		case m.Kind == maple.KindOpen:
			if err := stage.Open(nil, w, m); err != nil || m.Session.Trial() {
				return err
			}
			return p.start(w)
		case m.Sent || m.Dir != maple.ClientToServer:
			return nil
		default:
			return p.hear(w, &m)
		}
	})
}

func (p *player) start(w maple.Writer) error {
	info, recorded := &p.session.Info, p.script.source.info
	info.Protocol = cmp.Or(info.Protocol, recorded.Protocol)
	info.Connection = cmp.Or(info.Connection, recorded.Connection)
	p.session.SetScripted(true)
	return p.run(w)
}

// run takes steps until one has to wait.
func (p *player) run(w maple.Writer) error {
	p.waiting = false
	if p.stopTimeout != nil {
		p.stopTimeout()
	}
	room := socket.Room(p.session, maple.ServerToClient)
	for burst := 0; p.next < len(p.steps); p.advance() {
		switch st := &p.steps[p.next]; {
		case st.delay > 0 && !p.paused:
			p.paused = true
			p.wait(st.delay, p.run)
			return nil
		case p.arrived < st.await:
			p.waiting = true
			p.limitWait("sent nothing that the script waits for")
			return nil
		case st.send == nil:
		case room <= 0 || burst == maxBurst:
			socket.AfterDrain(p.session, maple.ServerToClient, p.run)
			p.limitWait("has not read what was sent")
			return nil
		default:
			room, burst = room-len(st.send), burst+1
			if err := p.send(w, st, nil); err != nil {
				return err
			}
		}
	}
	p.holdOpen(w)
	return nil
}

// advance goes to the next step. When the source ends, queued replies come first.
func (p *player) advance() {
	p.next++
	p.paused = false
	if e := &p.script.ending; p.next == e.first && p.queued != nil {
		p.steps = slices.Concat(e.paced(slices.Concat(p.queued, p.steps[e.first:e.end])), p.steps[e.end:])
		p.next, p.queued, p.spliced = 0, nil, true
	}
}

// wait runs f after d. Until then, the default idle timeout does not apply.
func (p *player) wait(d time.Duration, f func(maple.Writer) error) (stop func()) {
	socket.ExpectSilence(p.session, d)
	return p.session.AfterFunc(d, f)
}

func (p *player) limitWait(what string) {
	limit := p.script.options.ReadTimeout
	p.stopTimeout = p.wait(limit, func(maple.Writer) error {
		return fmt.Errorf("for %s the client %s", limit, what)
	})
}

func (p *player) send(w maple.Writer, st *step, request maple.Packet) error {
	if st.sent != nil {
		st.sent.Add(1)
	}
	switch {
	case st.greeting:
		return w.SendMessage(maple.Message{Kind: maple.KindGreeting, Dir: maple.ServerToClient, Bytes: st.send})
	case st.adapt != nil:
		pkt := p.script.source.decode(bytes.Clone(st.send))
		st.adapt(p.session, pkt, request)
		frame, err := p.script.source.table.Encode(pkt)
		if err != nil {
			return err
		}
		return w.SendMessage(maple.Plaintext(maple.ServerToClient, frame))
	default:
		return w.SendMessage(p.script.source.message(maple.ServerToClient, st.send))
	}
}

func (p *player) holdOpen(w maple.Writer) {
	p.session.SetScripted(false)
	switch hold := p.script.options.HoldOpen; {
	case hold == 0 || p.hungUp:
		p.expire(w)
	case hold == Forever:
		socket.ExpectSilence(p.session, 0) // from here on, only the idle timeout ends a silence
	default:
		p.wait(hold, func(w maple.Writer) error {
			p.expire(w)
			return nil
		})
	}
}

// expire closes the session, once no sequence of replies is under way.
func (p *player) expire(w maple.Writer) {
	p.expired = true
	if p.replying == 0 {
		w.Close()
	}
}

// reply sends the rest of a sequence. If due is true, the first step's delay has passed.
func (p *player) reply(w maple.Writer, steps []step, request maple.Packet, due bool) error {
	for ; len(steps) > 0; steps, due = steps[1:], false {
		if steps[0].delay > 0 && !due {
			p.session.AfterFunc(steps[0].delay, func(w maple.Writer) error { return p.reply(w, steps, request, true) })
			return nil
		}
		if err := p.send(w, &steps[0], request); err != nil {
			return err
		}
	}
	p.replying--
	if p.expired {
		p.expire(w)
	}
	return nil
}
