package outfile

import (
	"fmt"
	"io"
	"path/filepath"
	"strings"
)

// A Set is numbered files that appear together. If there is only one, it gets the set's
// path. Otherwise each has its number before the extension, as in "out-3.msb".
type Set struct {
	path    string
	options Options
	files   []*file
	paths   []string
	numbers map[int]int // how often each was used
}

// NewSet returns a set with no files.
func NewSet(path string, options Options) *Set {
	return &Set{path: path, options: options, numbers: map[int]int{}}
}

// Create starts a file, which need not be closed.
func (s *Set) Create(number int) (io.WriteCloser, error) {
	f, err := create(s.path, s.options)
	if err != nil {
		return nil, err
	}
	suffix, ext := fmt.Sprint("-", number), filepath.Ext(s.path)
	if s.numbers[number]++; s.numbers[number] > 1 {
		suffix += fmt.Sprint("-", s.numbers[number])
	}
	s.files, s.paths = append(s.files, f), append(s.paths, strings.TrimSuffix(s.path, ext)+suffix+ext)
	return f, nil
}

// Commit names the files, once all are written and may have their names.
func (s *Set) Commit() (paths []string, err error) {
	if len(s.files) == 1 {
		s.paths[0] = s.path
	}
	for i, f := range s.files {
		if _, err := s.options.resolve(s.paths[i]); err != nil {
			return nil, err
		}
		if err := f.Close(); err != nil {
			return nil, err
		}
	}
	for i, f := range s.files {
		if err := f.Commit(s.paths[i]); err != nil {
			return nil, err
		}
	}
	return s.paths, nil
}

// Discard removes the files that are not committed.
func (s *Set) Discard() {
	for _, f := range s.files {
		f.Discard()
	}
}
