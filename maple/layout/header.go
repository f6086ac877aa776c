package layout

import (
	"math"
	"slices"

	"github.com/maplewire/maplewire/maple"
	"github.com/maplewire/maplewire/maple/wire"
)

// header is what the first line of a packet says.
type header struct {
	wire.Spec
	dir      maple.Direction
	protocol string
}

// program is a compiled packet.
type program struct {
	header
	shape *shape
	body  step
}

func (p *parser) packet(h header, pathway string) row {
	if h.dir.UnmarshalText([]byte(p.peek())) != nil {
		p.want(`"C", "S", "block" or "default" (the fields of a packet are indented)`)
	}
	p.next()
	opcode := p.number()
	if opcode < 0 || opcode > math.MaxUint32 {
		p.failf("the opcode does not fit in 32 bits")
	}
	h.Opcode, h.Name = maple.Opcode(opcode), p.name("the packet's name")
	p.attributes(&h)
	if p.end(); h.Reveals && h.Connection == "" {
		p.failf("reveals needs a connection")
	}

	prog := &program{header: h, shape: &shape{kind: wire.TypeGroup}}
	p.scopes = []*shape{prog.shape}
	prog.body = p.statements(p.line.children)
	create := func() *Record { return &Record{program: prog} }
	owns := func(r *Record) bool { return r.program == prog }
	return row{h.protocol, wire.DefineFunc(h.Spec, pathway, create, prog.run, owns)}
}

func (p *parser) attributes(h *header) {
	for isName(p.peek()) {
		switch key := p.next(); key {
		case "reveals":
			h.Reveals = true
		case "protocol":
			h.protocol = p.attribute()
		case "connection":
			h.Connection = p.attribute()
		case "category":
			h.Category = maple.Category(p.attribute())
		case "status":
			h.Status = wire.Status(p.attribute())
			if !slices.Contains([]wire.Status{wire.Live, wire.Captured, wire.Unverified}, h.Status) {
				p.failf("unknown status %.40q: want live, captured or unverified", h.Status)
			}
		default:
			p.failf("unknown attribute %.40q: want protocol=, connection=, category=, status= or reveals", key)
		}
	}
}

// attribute reads a value. "any" takes back a default.
func (p *parser) attribute() string {
	if p.expect("="); p.accept("any") {
		return ""
	}
	return p.name("a value")
}

func (p *parser) declareBlock() {
	name := p.name("the block's name")
	p.end()
	if _, builtIn := types[name]; builtIn || slices.Contains(keywords, name) {
		p.failf("%q is a word of the language, and cannot name a block", name)
	}
	if earlier := p.blocks[name]; earlier != nil {
		p.failf("block %.40q is already on line %d", name, earlier.number)
	}
	p.blocks[name] = p.line
}
