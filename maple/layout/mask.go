package layout

import (
	"encoding/binary"
	"math/bits"
	"slices"

	"github.com/maplewire/maplewire/maple/wire"
)

// hasBit tests a bit of an integer, or of a byte run. Bit 0 is the lowest bit of the first byte.
func (v *value) hasBit(bit int64) bool {
	wide := v.read().bytes
	if wide == nil {
		return uint64(v.number)>>uint64(bit)&1 != 0
	}
	return bit/8 < int64(len(wide)) && wide[bit/8]>>(bit%8)&1 != 0
}

// bitCount counts the set bits of a mask that is width bits wide.
func (v *value) bitCount(width int) int {
	count := bits.OnesCount64(uint64(v.number) << max(64-width, 0))
	for _, b := range v.read().bytes {
		count += bits.OnesCount8(b)
	}
	return count
}

// knownBits returns the mask of size bytes in which every flag that fits is set.
func (e *enum) knownBits(size int) []byte {
	known := make([]byte, size)
	for bit := range e.labels {
		if bit/8 < int64(size) {
			known[bit/8] |= 1 << (bit % 8)
		}
	}
	return known
}

// knownNumber is knownBits for an integer that is width bits wide.
func (e *enum) knownNumber(width int) int64 {
	return int64(binary.LittleEndian.Uint64(e.knownBits(8)) << (64 - width) >> (64 - width))
}

// wideMask returns the coder of "bytes[n] name as FLAGS".
func (p *parser) wideMask(size int, flags *enum, s *shape) coder {
	if !flags.isFlags || size > maxMaskBits/8 {
		p.failf("bytes take only flags, and at most %d bytes do", maxMaskBits/8)
		return nil
	}
	p.countTokens(len(flags.members) / 8)
	s.latest = &declaration{names: flags, width: size * 8}
	known := flags.knownBits(size)
	return func(m *machine, name string, v *value) {
		m.spend(size)
		if m.Decoding() || s.drivesFields || s.countsBits {
			m.WideMask(name, &v.write().bytes, known)
		} else {
			m.Public().Bytes(name, size, &v.write().bytes) // no field depends on it, so redaction may blank it
		}
		m.Label(func() string { return flags.label(v, size*8) })
	}
}

// flagBody is the fields that one set flag brings.
type flagBody struct {
	name string
	bit  int64
	code func(*machine, *value) // nil if the flag brings no field
}

// each compiles "each MASK as NAME".
func (p *parser) each() step {
	mask := p.reference(p.name("the mask's name"))
	declared := mask.shape.latest
	if declared == nil || declared.names == nil || !declared.names.isFlags {
		p.failf(`each needs a field that has flags, as in "u32 mask as NAME"`)
		return nil
	}
	flags, width := declared.names, declared.width
	mask.shape.drivesFields = true

	p.expect("as")
	name := p.name("the group's name")
	mark := p.mark(wire.TypeGroup)
	p.end()
	s := p.declare(name, wire.TypeGroup)
	if s.fields != nil || s.flags != nil && s.flags != flags {
		p.failf("the name is already that of another group: choose another")
	}
	s.flags, s.element = flags, p.adopt(s.element, wire.TypeGroup)
	bodies := p.flagBodies(flags, s.element)
	bodies = slices.DeleteFunc(bodies, func(b flagBody) bool { return b.bit >= int64(width) })

	return into(s, func(m *machine, name string, v *value) {
		set := mask.get(m)
		count := 0
		for _, body := range bodies {
			count += int(truth(set.hasBit(body.bit)))
		}
		m.spend(len(bodies))
		m.Expect(count == set.bitCount(width), "no layout is known for one of the mask's bits")
		mark.apply(m.Codec).Group(name, func() { m.runFlags(bodies, set, v) })
	})
}

func (m *machine) runFlags(bodies []flagBody, set, group *value) {
	group.present = true
	for _, body := range bodies {
		if body.code != nil && set.hasBit(body.bit) && !m.Failed() {
			item := group.flagItem(body.bit, true)
			m.Group(body.name, func() { body.code(m, item) })
		}
	}
}

// flagItem returns the fields of one flag in the group of an each. It returns nil if they are
// missing, unless it may add them.
func (v *value) flagItem(bit int64, add bool) *value {
	for i := range v.items {
		if v.items[i].number == bit {
			return &v.items[i]
		}
	}
	if !add {
		return nil
	}
	v.items = append(v.items, value{number: bit})
	return &v.items[len(v.items)-1]
}

// flagBodies compiles the lines under an each, and returns the flags in wire order.
func (p *parser) flagBodies(flags *enum, element *shape) []flagBody {
	p.countTokens(len(flags.members))
	lines := p.line.children
	if len(lines) == 0 {
		p.failf("each needs fields or cases indented under it")
		return nil
	}
	if first := lines[0].tokens[0]; first != "case" && first != "default" {
		return flags.bodiesExcept(nil, p.nested(element, lines))
	}

	var bodies []flagBody
	var fallback func(*machine, *value)
	listed, fallbackAt := map[int64]bool{}, -1
	for _, l := range lines {
		q, first := p.parser(l), len(bodies)
		isDefault := fallbackAt < 0 && q.accept("default")
		if !isDefault {
			bodies = append(bodies, q.flagCase(flags, listed)...)
		}
		q.end()
		var code func(*machine, *value)
		if len(l.children) > 0 {
			code = q.nested(element, l.children)
		}
		for i := first; i < len(bodies); i++ {
			bodies[i].code = code
		}
		if isDefault {
			fallback, fallbackAt = code, first
		}
	}
	if fallbackAt < 0 {
		return bodies
	}
	return slices.Insert(bodies, fallbackAt, flags.bodiesExcept(listed, fallback)...)
}

// flagCase reads "case a, b", and adds the bits to listed.
func (p *parser) flagCase(flags *enum, listed map[int64]bool) []flagBody {
	if !p.accept("case") {
		p.want(`"case", or one "default"`)
	}
	var bodies []flagBody
	for more := true; more; more = p.accept(",") {
		bit := p.memberOf(flags)
		if listed[bit] {
			p.failf("there is already a case %s", flags.labels[bit])
		}
		listed[bit] = true
		bodies = append(bodies, flagBody{name: flags.labels[bit], bit: bit})
	}
	return bodies
}

func (e *enum) bodiesExcept(listed map[int64]bool, code func(*machine, *value)) []flagBody {
	var bodies []flagBody
	for _, member := range e.members {
		if bit := e.values[member]; !listed[bit] {
			bodies = append(bodies, flagBody{member, bit, code})
		}
	}
	return bodies
}
