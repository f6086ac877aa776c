package script

import (
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/maplewire/maplewire/internal/lazyregexp"
	"github.com/maplewire/maplewire/internal/osfile"
	"github.com/maplewire/maplewire/internal/textfile"
	"github.com/maplewire/maplewire/maple"
	"github.com/maplewire/maplewire/maple/packet"
)

const (
	maxFileSize  = 1 << 20
	maxTotalSize = 256 << 20
	// maxFolderDepth is that of Scripts/LOCALE/VERSION.
	maxFolderDepth = 3
	// unspecified is the locale or version of a folder whose path does not say.
	unspecified = -1
)

// directionFolders has the names that the original MapleShark and its Chinese fork use.
var directionFolders = map[string]maple.Direction{
	"inbound": maple.ServerToClient, "outbound": maple.ClientToServer,
	"接收": maple.ServerToClient, "发送": maple.ClientToServer,
}

// nameFiles are in rising order of precedence.
var nameFiles = []string{definitionsFile, "send.properties", "recv.properties"}

const definitionsFile = "packetdefinitions.xml"

var (
	numberName = lazyregexp.New(`^(0|[1-9]\d{0,4})$`)
	opcodeName = lazyregexp.New(`^0x[[:xdigit:]]{1,4}$`)
)

type opcodeKey struct {
	dir    maple.Direction
	opcode maple.Opcode
}

// A folder has the scripts and names of one version, or of all versions.
type folder struct {
	locale, version int
	byOpcode        map[opcodeKey]*script
	byName          map[string]*script // in lower case
	names           []packet.Names
}

// A loader reads the folders of one [Set].
type loader struct {
	*Set
	root string
	size int
}

// entries lists a folder by lower-case name, since Windows ignores the case. Links are followed.
type entries struct{ files, folders map[string]string }

func list(dir string) (entries, error) {
	found := entries{map[string]string{}, map[string]string{}}
	all, err := os.ReadDir(dir)
	for _, entry := range all {
		path := filepath.Join(dir, entry.Name())
		switch info, err := os.Stat(path); {
		case err != nil || strings.HasPrefix(entry.Name(), "."): // a broken link, or an editor's file
		case info.IsDir():
			found.folders[strings.ToLower(entry.Name())] = path
		case info.Mode().IsRegular():
			found.files[strings.ToLower(entry.Name())] = path
		}
	}
	return found, err
}

// numberOf returns the number that is a folder's name.
func numberOf(dir string) int {
	if !numberName().MatchString(filepath.Base(dir)) {
		return unspecified
	}
	number, _ := strconv.Atoi(filepath.Base(dir)) // it matched
	return number
}

// readFolder reads dir and the folders below it. inherited is the shared code of the folders above.
func (l *loader) readFolder(dir string, inherited shared, depth int) error {
	found, err := list(dir)
	if err != nil {
		return err
	}
	f := &folder{
		locale: unspecified, version: numberOf(dir), byOpcode: map[opcodeKey]*script{}, byName: map[string]*script{},
	}
	if f.version != unspecified {
		f.locale = numberOf(filepath.Dir(dir))
	}
	l.folders = append(l.folders, f)
	l.readNames(f, found)
	common := l.readShared(found, inherited)
	l.readScripts(found, common, false, func(stem string, s *script) { f.byName[stem] = s })
	for _, name := range sortedKeys(found.folders) {
		path := found.folders[name]
		if direction, ok := directionFolders[name]; ok {
			err = l.readDirection(f, path, direction, common)
		} else if depth < maxFolderDepth && (name == "scripts" || numberOf(path) != unspecified) {
			err = l.readFolder(path, common, depth+1)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (l *loader) readDirection(f *folder, path string, dir maple.Direction, common shared) error {
	found, err := list(path)
	ofOriginal := slices.Contains([]string{"inbound", "outbound"}, strings.ToLower(filepath.Base(path)))
	l.readScripts(found, common, ofOriginal, func(stem string, s *script) {
		if !opcodeName().MatchString(stem) {
			l.Skipped = append(l.Skipped, fmt.Errorf("%s: its name is not an opcode such as 0x00AB", s.main.name))
			return
		}
		opcode, _ := strconv.ParseUint(stem, 0, 16) // it matched
		key := opcodeKey{dir, maple.Opcode(opcode)}
		if other := f.byOpcode[key]; other != nil {
			l.Skipped = append(l.Skipped, fmt.Errorf("%s: %s has the same opcode", s.main.name, other.main.name))
			return
		}
		f.byOpcode[key] = s
	})
	return err
}

func (l *loader) readScripts(found entries, common shared, ofOriginal bool, add func(stem string, s *script)) {
	for _, name := range sortedKeys(found.files) {
		extension := filepath.Ext(name)
		stem := strings.TrimSuffix(name, extension)
		if stem != "common" && (extension == ".js" || extension == ".txt") {
			add(stem, newScript(l.readSource(found.files[name]), common, ofOriginal))
		}
	}
}

func (l *loader) readShared(found entries, common shared) shared {
	if path, ok := found.files["common.js"]; ok {
		common.js = l.readSource(path)
	}
	if path, ok := found.files["common.txt"]; ok {
		common.txt = l.readSource(path)
	}
	return common
}

func (l *loader) readNames(f *folder, found entries) {
	for _, name := range nameFiles {
		path, ok := found.files[name]
		if !ok {
			continue
		}
		lists, err := loadNames(name, path)
		if err != nil {
			l.Skipped = append(l.Skipped, err)
			continue
		}
		for _, names := range lists {
			for _, err := range names.Skipped {
				l.Skipped = append(l.Skipped, fmt.Errorf("%s: %w", l.relative(path), err))
			}
		}
		f.names = append(f.names, lists...)
	}
}

// loadNames reads the file at path, which has one of the nameFiles as its name.
func loadNames(name, path string) ([]packet.Names, error) {
	if name == definitionsFile {
		return packet.LoadDefinitions(path)
	}
	names, err := packet.LoadNames(path)
	return []packet.Names{names}, err
}

// relative names a file in errors, without the user's own folders.
func (l *loader) relative(path string) string {
	name, _ := filepath.Rel(l.root, path) // both are absolute
	return printable(filepath.ToSlash(name))
}

// readSource keeps any error in the result, so that it spoils only the packets that need the file.
func (l *loader) readSource(path string) *source {
	name := l.relative(path)
	if l.size > maxTotalSize {
		return newSource(name, "", fmt.Errorf("the scripts are above the limit of %d MiB", maxTotalSize>>20))
	}
	text, err := readText(path)
	l.size += len(text)
	return newSource(name, text, err)
}

func readText(path string) (string, error) {
	f, err := os.Open(path)
	if err != nil {
		return "", osfile.WithoutPath(err)
	}
	defer f.Close()
	text, err := io.ReadAll(io.LimitReader(textfile.NewReader(f), maxFileSize+1))
	if len(text) > maxFileSize {
		return "", fmt.Errorf("the file is above the limit of %d MiB", maxFileSize>>20)
	}
	return string(text), osfile.WithoutPath(err)
}

func sortedKeys(m map[string]string) []string { return slices.Sorted(maps.Keys(m)) }
