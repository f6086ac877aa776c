// Package folders has the one rule by which a folder stands for the recordings in it.
package folders

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/maplewire/maplewire/internal/lazyregexp"
	"github.com/maplewire/maplewire/maple/capture"
)

// A File is named by the user, by itself or by its folder.
type File struct {
	// Path starts as the user gave it.
	Path     string
	InFolder bool
	// Err is set for a folder that cannot be listed.
	Err error
}

// Expand replaces each folder by the files in and below it, by name. It leaves out hidden names, links to
// folders, and pipes and devices, whose reading may never end. It is an error if no file is left.
func Expand(paths ...string) ([]File, error) {
	var files []File
	for _, path := range paths {
		if path != "-" && IsFolder(path) {
			files = appendFolder(files, path)
		} else {
			files = append(files, File{Path: path})
		}
	}
	if len(files) == 0 && len(paths) > 0 {
		return nil, fmt.Errorf("found no file in %s", strings.Join(paths, ", "))
	}
	return files, nil
}

func appendFolder(files []File, folder string) []File {
	entries, err := os.ReadDir(folder)
	if err != nil {
		files = append(files, File{Path: folder, InFolder: true, Err: err})
	}
	if !os.IsPathSeparator(folder[len(folder)-1]) {
		folder += string(os.PathSeparator)
	}
	for _, entry := range entries {
		switch path := folder + entry.Name(); {
		case strings.HasPrefix(entry.Name(), "."):
		case entry.IsDir():
			files = appendFolder(files, path)
		case !IsSpecial(path):
			files = append(files, File{Path: path, InFolder: true})
		}
	}
	return files
}

// IsFolder reports whether path is a folder, or a link to one.
func IsFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// IsSpecial reports whether path exists and is not a regular file, as with a pipe, a device or a folder.
func IsSpecial(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.Mode().IsRegular()
}

// recordingName matches the names of files that are meant to be recordings.
var recordingName = lazyregexp.New(`(?i)\.(pcap|pcapng|cap|msb|pkt|jsonl)\d*(\.(gz|zst|lz4|bz2))?$`)

// IsStranger reports whether the error of reading f only shows that its folder also holds other kinds of file.
func (f File) IsStranger(err error) bool {
	return f.InFolder && errors.Is(err, capture.ErrNoCapture) && !recordingName().MatchString(f.Path)
}
