package replay

import (
	"fmt"

	"github.com/maplewire/maplewire/maple"
)

// hear handles a message from the client.
func (p *player) hear(w maple.Writer, m *maple.Message) error {
	var err error
	switch raw := p.script.source.raw(); {
	case m.Kind == maple.KindEnd:
		p.hungUp = true
		if p.arrived < p.script.awaited {
			return fmt.Errorf("the client closed after %d of the %d frames that the script waits for",
				p.arrived, p.script.awaited)
		}
	case m.Kind == maple.KindData && raw:
		err = p.hearBytes(m)
	case m.Kind == maple.KindData:
		return fmt.Errorf("the client sent bytes that are not a frame, at offset %d", m.Offset)
	case m.Kind == maple.KindFrame && p.triggers(m):
		return p.answer(w, m)
	case m.Kind == maple.KindFrame:
		err = p.hearFrame(m)
	}
	if err != nil || !p.waiting || p.arrived < p.steps[p.next].await {
		return err
	}
	return p.run(w)
}

func (p *player) triggers(m *maple.Message) bool {
	return len(p.script.replies[m.Opcode]) > 0 && !p.used[m.Opcode] && !m.Answered && len(m.Bytes) > 0
}

// answer starts or queues the replies to a frame that triggers them.
func (p *player) answer(w maple.Writer, m *maple.Message) error {
	if p.used == nil {
		p.used = map[maple.Opcode]bool{}
	}
	p.used[m.Opcode] = true
	replies := p.script.replies[m.Opcode]
	if p.script.options.QueueReplies && !p.spliced && p.next < p.script.ending.first {
		for _, reply := range replies {
			p.queued = append(p.queued, reply.answering(m.Packet))
		}
		return nil
	}
	p.replying++
	return p.reply(w, replies, m.Packet, false)
}

func (p *player) hearFrame(m *maple.Message) error {
	if !p.script.options.Loose && p.arrived < len(p.script.expected) {
		want := p.script.expected[p.arrived]
		if same := commonPrefix(want, m.Bytes); same < max(len(want), len(m.Bytes)) {
			offset := m.Offset // frames of different lengths differ in their headers
			if len(want) == len(m.Bytes) {
				offset += int64(m.WireLength - len(m.Bytes) + same)
			}
			return fmt.Errorf("client frame %d differs from the recording at offset %d (byte %d of its plaintext): "+
				"a strict replay needs the recorded bytes", m.DirIndex, offset, same)
		}
	}
	p.arrived++
	return nil
}

func (p *player) hearBytes(m *maple.Message) error {
	if p.script.options.Loose {
		p.arrived = max(p.arrived, p.nextAwaited())
		return nil
	}
	for got := m.Bytes; len(got) > 0 && p.arrived < len(p.script.expected); {
		want := p.script.expected[p.arrived][p.matched:]
		same := commonPrefix(want, got)
		if same < min(len(want), len(got)) {
			return fmt.Errorf("the client's bytes differ from the recording at offset %d: "+
				"a strict replay needs the recorded bytes",
				m.Offset+int64(len(m.Bytes)-len(got)+same))
		}
		got = got[same:]
		p.matched += same
		if same == len(want) {
			p.arrived, p.matched = p.arrived+1, 0
		}
	}
	return nil
}

func (p *player) nextAwaited() int {
	for _, st := range p.steps[p.next:] {
		if st.await > 0 {
			return st.await
		}
	}
	return 0
}

func commonPrefix(a, b []byte) int {
	n := 0
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	return n
}
