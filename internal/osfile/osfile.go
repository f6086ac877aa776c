// Package osfile has the steps on files and folders that several packages share.
package osfile

import (
	"errors"
	"io/fs"
	"os"
)

// WithoutPath returns the cause of a file's error without the file's name, which may be private.
func WithoutPath(err error) error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return failure.Err
	}
	if failure, ok := errors.AsType[*os.LinkError](err); ok {
		return failure.Err
	}
	return err
}

// A Temp is a temporary file that is removed when it is closed.
type Temp struct {
	*os.File
	named bool // the file is still in its directory
}

// CreateTemp makes a temporary file whose name starts with prefix.
func CreateTemp(prefix string) (*Temp, error) {
	file, err := os.CreateTemp("", prefix)
	if err != nil {
		return nil, err
	}
	// With no name, the file goes however the process ends. Windows keeps an open file's name.
	return &Temp{File: file, named: os.Remove(file.Name()) != nil}, nil
}

// Close closes and removes the file.
func (t *Temp) Close() error {
	err := t.File.Close()
	if t.named {
		err = errors.Join(err, os.Remove(t.Name()))
	}
	return err
}
