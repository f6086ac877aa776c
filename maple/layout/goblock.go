package layout

import (
	"math/rand/v2"
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/encoding"

	"github.com/maplewire/maplewire/internal/lazyregexp"
	"github.com/maplewire/maplewire/maple"
	"github.com/maplewire/maplewire/maple/wire"
)

// A Block is a Go layout function that layout files use as a type, such as "item".
type Block struct {
	name   string
	create func() any
	run    func(content any, c *wire.Codec) bool // false if content has another type
}

// blockNames holds the name of every Block, so that parsing can tell one from a misspelt type
// before the version is known.
var blockNames sync.Map

// RegisterBlock returns a block for a [Target], and makes its name a known type for the files that
// are parsed later. Call it in a package-level declaration. Several versions may each register a
// block of the same name. A file's own block of that name takes priority.
func RegisterBlock[T any](name string, layout func(*T, *wire.Codec)) Block {
	name = strings.ToLower(name)
	blockNames.Store(name, true)
	return Block{
		name:   name,
		create: func() any { return new(T) },
		run: func(content any, c *wire.Codec) bool {
			v, ok := content.(*T)
			if ok {
				layout(v, c)
			}
			return ok
		},
	}
}

func isGoBlock(name string) bool {
	_, registered := blockNames.Load(name)
	return registered
}

// blockUse is a place where a packet uses a Go block.
type blockUse struct {
	name  string
	line  *line
	reads []*blockRead
}

// blockRead is a place where an expression reads a field of a Go block.
type blockRead struct {
	path        string
	line        *line
	wantsLength bool
}

// resolve finds the version's block for each use.
func (b body) resolve(target Target) ([]*Block, error) {
	var blocks []*Block
	for _, use := range b.uses {
		block, err := use.resolve(target)
		if err != nil {
			return nil, err
		}
		blocks = append(blocks, block)
	}
	return blocks, nil
}

func (u *blockUse) resolve(target Target) (*Block, error) {
	i := slices.IndexFunc(target.Blocks, func(b Block) bool { return b.name == u.name })
	if i < 0 {
		return nil, u.line.errorf("protocol %s has no block %q", target.Protocol, u.name)
	}
	block := target.Blocks[i]
	for _, read := range u.reads {
		if err := block.check(read); err != nil {
			return nil, err
		}
	}
	return &block, nil
}

// blockSamples is how many made-up values are searched for a field.
const blockSamples = 500

// check refuses a misspelt field, which would otherwise always read as 0. A Go function does not
// declare its fields, so check looks for the field in samples.
func (b *Block) check(read *blockRead) error {
	table := b.table(nil)
	random := rand.New(rand.NewPCG(1, 2)) //nolint:gosec // the result must be repeatable
	anyIndex := indexPattern().ReplaceAllString(read.path, "[0]")
	for range blockSamples {
		sample, err := table.Sample(table.Layouts()[0], random)
		if err != nil {
			return nil //nolint:nilerr // a block that cannot be sampled cannot be checked
		}
		f, err := findField(table.Fields("", maple.ServerToClient, sample), anyIndex)
		switch {
		case err != nil:
		case read.wantsLength && !hasLength(f.Type):
			return read.line.errorf("len takes text, bytes or a list")
		case !read.wantsLength && !f.Type.IsInteger() && f.Type != wire.TypeBool:
			return read.line.errorf("%.40q of block %s is a %s, not an integer", read.path, b.name, f.Type)
		default:
			return nil
		}
	}
	return read.line.errorf("block %s has no field %.40q", b.name, read.path)
}

var indexPattern = lazyregexp.New(`\[\d+\]`)

// blockPacket is a packet that holds only a block.
type blockPacket struct {
	wire.FromServer
	content any
}

func (b *Block) table(charset encoding.Encoding) *wire.Table {
	create := func() *blockPacket { return &blockPacket{content: b.create()} }
	run := func(p *blockPacket, c *wire.Codec) { b.run(p.content, c) }
	return wire.NewTable(wire.Format{Charset: charset}, wire.DefineFunc(wire.Spec{Name: b.name}, "", create, run, nil))
}

// goBlock returns the coder of a Go block, which is looked up when the version is known.
func (p *parser) goBlock(name string, s *shape) coder {
	if s.flags != nil {
		p.failf("the name is already that of an each: choose another")
	}
	index := len(p.uses)
	s.use = &blockUse{name: name, line: p.line}
	p.uses = append(p.uses, s.use)
	return func(m *machine, name string, v *value) {
		blocks, err := m.program.blocks()
		if err != nil {
			m.Check(false, err.Error())
			return
		}
		block, stored := blocks[index], v.write()
		if stored.block == nil {
			stored.block = &blockValue{block: block, content: block.create(), charset: m.Charset()}
		}
		start := len(m.Unread())
		m.Group(name, func() {
			ran := block.run(stored.block.content, m.Codec)
			m.Check(ran, "it holds the value of another block")
		})
		if m.Decoding() {
			stored.block.size = start - len(m.Unread())
		}
	}
}
