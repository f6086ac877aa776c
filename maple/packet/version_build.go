package packet

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"sync"

	"github.com/maplewire/maplewire/internal/lazyregexp"
	"github.com/maplewire/maplewire/maple/category"
	"github.com/maplewire/maplewire/maple/layout"
	"github.com/maplewire/maplewire/maple/packet/internal/opcode"
	"github.com/maplewire/maplewire/maple/wire"
)

// contents is what a [Version] amounts to, with everything that it inherits.
type contents struct {
	opcodes *opcode.Table
	layouts []boundLayout // in the order in which they are tried
	target  layout.Target
	table   *wire.Table // with the default cipher profile and no options
}

// boundLayout is a layout that has found its opcode.
type boundLayout struct {
	*wire.Layout
	row      *opcode.Row
	fromFile bool
}

var versionName = lazyregexp.New(`^[a-z]\w*$`)

// emptyVersion stands in for a protocol that has no version. Its name may be any text.
func emptyVersion(protocol string) *Version {
	v := &Version{Name: protocol}
	v.building.Do(func() {
		opcodes := opcode.NewTable(nil, false)
		v.built = &contents{
			opcodes: opcodes,
			target:  layout.Target{Protocol: protocol, Opcode: opcodes.Spec},
			table:   wire.NewTable(v.format(profileNamed(protocol))),
		}
	})
	return v
}

func (v *Version) mustContents() *contents {
	c, err := v.contents()
	if err != nil {
		panic(err)
	}
	return c
}

// build works out the version's contents. derivedBlocks are those of the versions that are based on it.
func (v *Version) build(derivedBlocks []layout.Block) (*contents, error) {
	if !versionName().MatchString(v.name()) {
		return nil, fmt.Errorf("version %.40q: the name must be a letter followed by letters, digits or _", v.Name)
	}
	if v.Base == nil && profileNamed(v.Name) == nil {
		return nil, fmt.Errorf("version %s: the name is not a protocol, so it needs a base, such as packet.V83", v.Name)
	}
	blocks := slices.Concat(derivedBlocks, v.Blocks)
	base, err := v.buildBase(blocks)
	if err != nil {
		return nil, err
	}
	c := &contents{opcodes: opcode.NewTable(base.opcodes, v.isFork())}
	c.target = layout.Target{Protocol: v.name(), Opcode: c.opcodes.Spec, Blocks: base.target.Blocks}
	if v.Base == nil {
		c.target.Blocks = blocks
	}
	if v.isFork() {
		c.target.ForkOf = append([]string{base.target.Protocol}, base.target.ForkOf...)
	}
	if err := c.fill(v, base); err != nil {
		return nil, fmt.Errorf("version %s: %w", v.Name, err)
	}
	return c, nil
}

func (v *Version) buildBase(blocks []layout.Block) (*contents, error) {
	switch {
	case v.Base == nil:
		return new(contents), nil
	case len(blocks) == 0:
		return v.Base.contents()
	default:
		return v.Base.build(blocks)
	}
}

func (c *contents) fill(v *Version, base *contents) error {
	var opcodesErr error
	var reading sync.WaitGroup
	reading.Go(func() { opcodesErr = c.readOpcodes(v) })
	files, err := v.layoutFiles()
	reading.Wait()
	if err := cmp.Or(err, opcodesErr); err != nil {
		return err
	}
	if err := c.declareOpcodes(files); err != nil {
		return err
	}
	if err := c.addGoLayouts(v.Layouts); err != nil {
		return err
	}
	if err := c.addFiles(files); err != nil {
		return err
	}
	return c.inherit(base, v)
}

// layoutFiles parses the version's own layout files on first use.
func (v *Version) layoutFiles() ([]*layout.File, error) {
	if v.declared != nil {
		return []*layout.File{v.declared.file}, nil
	}
	v.parsing.Do(func() { v.files, v.filesErr = loadFiles(v.Files) })
	return v.files, v.filesErr
}

func loadFiles(folder fs.FS) ([]*layout.File, error) {
	if folder == nil {
		return nil, nil
	}
	paths, _ := fs.Glob(folder, "*.layout") // the pattern is valid
	if len(paths) == 0 {
		return nil, errors.New("no *.layout file is in the top folder of Files: use fs.Sub to choose another")
	}
	// A short command spends much of its time here.
	files, errs := make([]*layout.File, len(paths)), make([]error, len(paths))
	var loading sync.WaitGroup
	for i, path := range paths {
		loading.Go(func() { files[i], errs[i] = layout.LoadFS(folder, path) })
	}
	loading.Wait()
	return files, cmp.Or(errs...)
}

func (c *contents) readOpcodes(v *Version) error {
	source := "Opcodes"
	if v.declared != nil {
		source = v.declared.path
	}
	if err := c.opcodes.Read(source, v.Opcodes); err != nil {
		return err
	}
	for _, names := range v.Names {
		if err := c.opcodes.Move(names.Dir, names.Opcodes); err != nil {
			return err
		}
	}
	return nil
}

// declareOpcodes adds a row for each packet that a file gives by number.
func (c *contents) declareOpcodes(files []*layout.File) error {
	byNumber := c.target
	byNumber.Opcode, byNumber.SkipMissing = nil, true
	for _, file := range files {
		layouts, err := file.LayoutsFor(byNumber)
		if err != nil {
			return err
		}
		for _, l := range layouts {
			if err := c.opcodes.Declare(l); err != nil {
				return err
			}
		}
	}
	return c.opcodes.Check()
}

func (c *contents) addGoLayouts(layouts []*wire.Layout) error {
	for i, l := range layouts {
		if l == nil {
			return fmt.Errorf("element %d of Layouts is nil", i)
		}
		if l.Opcode != 0 {
			return fmt.Errorf("layout %s has the number %#x: leave Spec.Opcode zero, and put the number in Opcodes",
				l.Name, uint32(l.Opcode))
		}
		row, err := c.opcodes.Find(l.Dir, cmp.Or(l.OpcodeName, l.Name))
		if err != nil {
			return fmt.Errorf("layout %s: %w", cmp.Or(l.Pathway, l.Name), err)
		}
		c.add(l, row, false)
	}
	return nil
}

func (c *contents) addFiles(files []*layout.File) error {
	for _, file := range files {
		layouts, err := file.LayoutsFor(c.target)
		if err != nil {
			return err
		}
		for _, l := range layouts {
			row := c.opcodes.At(l.Dir, l.Connection, l.Opcode)
			if row == nil {
				return fmt.Errorf("%s: packet %s has connection=%s, but its opcode belongs to another kind",
					l.Pathway, l.Name, l.Connection)
			}
			c.add(l, row, true)
		}
	}
	return nil
}

// add binds a layout to a row, which supplies what the layout does not say.
func (c *contents) add(l *wire.Layout, row *opcode.Row, fromFile bool) {
	spec := l.Spec
	spec.Opcode = row.Number
	spec.Connection = cmp.Or(spec.Connection, row.Connection)
	if spec.Category == category.Unknown {
		spec.Category = row.Category
	}
	c.layouts = append(c.layouts, boundLayout{l.WithSpec(spec), row, fromFile})
}

// inherit adds the base's layouts for the opcodes that have none of their own.
func (c *contents) inherit(base *contents, v *Version) error {
	only, isFork := v.Inherit, v.isFork()
	allowed, err := c.opcodes.Select(only)
	if err != nil {
		return fmt.Errorf("in Inherit: %w", err)
	}
	own := map[*opcode.Row][]int{}
	for i, l := range c.layouts {
		own[l.row] = append(own[l.row], i)
	}
	for _, l := range base.layouts {
		row := c.opcodes.Named(l.Dir, l.row.Name)
		switch {
		case row == nil || only != nil && !allowed[row]:
		case own[row] == nil:
			spec := l.unbound()
			if !isFork {
				spec.Status, spec.Source = wire.Unverified, v.InheritSource
			}
			c.add(l.WithSpec(spec), row, l.fromFile)
		case !l.fromFile || l.ChangesState:
			c.markRecords(own[row])
		}
	}
	return nil
}

// unbound returns the layout's spec without what its row has supplied.
func (l boundLayout) unbound() wire.Spec {
	spec := l.Spec
	if spec.Connection == l.row.Connection {
		spec.Connection = ""
	}
	if spec.Category == l.row.Category {
		spec.Category = category.Unknown
	}
	return spec
}

// markRecords marks the file layouts that replace a Go type. The fold reads only Go types, so it has to
// report their packets as unread.
func (c *contents) markRecords(indexes []int) {
	for _, i := range indexes {
		if l := c.layouts[i]; l.fromFile {
			l.ChangesState = true // add made this copy
		}
	}
}

// rows returns the layouts, and then a name for each opcode that has none.
func (c *contents) rows() []*wire.Layout {
	var rows []*wire.Layout
	hasLayout := map[*opcode.Row]bool{}
	for _, l := range c.layouts {
		rows = append(rows, l.Layout)
		hasLayout[l.row] = true
	}
	for _, row := range c.opcodes.Rows() {
		if !hasLayout[row] {
			spec := row.Spec()
			spec.ChangesState = !row.Stateless
			rows = append(rows, wire.Name(spec, row.Dir))
		}
	}
	return rows
}
