package cli

import (
	"fmt"
	"io"

	"github.com/maplewire/maplewire/internal/escape"
	"github.com/maplewire/maplewire/internal/folders"
)

// An inputFile is a file that the command line names, by itself or by its folder.
type inputFile struct {
	// path starts as the user typed it.
	path string
	// number is its place among the inputs, from 1.
	number int
	// several says that output must name the file.
	several  bool
	inFolder bool
	// err is set for a folder that cannot be listed.
	err error
}

// isStranger reports whether an error only shows that a folder also holds other kinds of file.
func (in inputFile) isStranger(err error) bool {
	return folders.File{Path: in.path, InFolder: in.inFolder}.IsStranger(err)
}

// source names the input in JSON. A path is private, since it can hold a user's name or a server's.
func (in inputFile) source(reveal bool) string {
	if reveal {
		return in.path
	}
	return fmt.Sprint("file:", in.number)
}

// writeHeading starts the text about one of several files.
func writeHeading(w io.Writer, in inputFile) {
	_, _ = fmt.Fprintf(w, "== \"%s\"\n", escape.Line(in.path)) // the next write meets any error again
}

// inputs returns the files that the arguments name. With --join it returns one, which stands for them all.
func (r *reader) inputs(args []string) ([]inputFile, error) {
	if r.joined != nil {
		args = r.joined
	}
	files, err := folders.Expand(args...)
	if err != nil {
		return nil, err
	}
	var inputs []inputFile
	for _, file := range files {
		inputs = append(inputs, inputFile{path: file.Path, inFolder: file.InFolder, err: file.Err})
	}
	if join, _ := r.cmd.Flags().GetBool("join"); join && len(inputs) > 1 {
		r.joined = nil
		for _, in := range inputs {
			r.joined = append(r.joined, in.path)
		}
		return []inputFile{{path: inputs[0].path, number: 1}}, nil
	}
	for i := range inputs {
		inputs[i].number, inputs[i].several = i+1, len(args) > 1 || inputs[i].inFolder
	}
	return inputs, nil
}
