package packet

import (
	"bytes"
	"embed"
	"errors"

	"github.com/maplewire/maplewire/maple/layout"
	"github.com/maplewire/maplewire/maple/wire"
)

//go:embed layouts
var layoutFiles embed.FS

// embeddedLayouts compiles the packets of a version that have only a shape. A
// mistake in them is one in the program, so it panics.
func embeddedLayouts(protocol string) []*wire.Layout {
	var layouts []*wire.Layout
	entries, listErr := layoutFiles.ReadDir("layouts")
	for _, entry := range entries {
		text, readErr := layoutFiles.ReadFile("layouts/" + entry.Name())
		file, err := layout.Parse(entry.Name(), bytes.NewReader(text))
		if err := errors.Join(listErr, readErr, err); err != nil {
			panic(err)
		}
		layouts = append(layouts, file.Layouts(protocol)...)
	}
	return layouts
}
