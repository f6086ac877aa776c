package packet

import (
	"fmt"
	"io"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/maplewire/maplewire/maple"
	"github.com/maplewire/maplewire/maple/packet/internal/properties"
)

// Names are the names of one direction's opcodes, for [WithNames] or for a [Version].
type Names struct {
	Dir     maple.Direction
	Opcodes map[maple.Opcode]string
	// Skipped has an error for each line of the file that could not be read.
	Skipped []error
}

// ReadNames reads a .properties file of MapleShark or of an Odin-line server. Of two
// names for one opcode the last wins. A bad line is skipped, but a file that names
// no opcode is an error.
func ReadNames(r io.Reader, dir maple.Direction) (Names, error) {
	opcodes, skipped, err := properties.Read(r)
	return Names{dir, opcodes, skipped}, err
}

// LoadNames is [ReadNames] for a file whose name gives the direction as both tools
// do, from the server's side: "send" is to the client and "recv" is from it.
func LoadNames(path string) (Names, error) {
	f, err := os.Open(path)
	if err != nil {
		return Names{}, err
	}
	defer f.Close()
	base, dir := strings.ToLower(filepath.Base(path)), maple.ClientToServer
	send, recv := strings.Contains(base, "send"), strings.Contains(base, "recv") || strings.Contains(base, "receive")
	if send == recv {
		return Names{}, fmt.Errorf(
			`%s: the file's name must hold "send" (server to client) or "recv" (client to server)`, path)
	}
	if send {
		dir = maple.ServerToClient
	}
	names, err := ReadNames(f, dir)
	if err != nil {
		return Names{}, fmt.Errorf("%s: %w", path, err)
	}
	return names, nil
}

// checkWidth refuses the names of another game, since [ReadNames] also takes larger opcodes.
func (n Names) checkWidth() error {
	var highest maple.Opcode
	for opcode := range n.Opcodes {
		highest = max(highest, opcode)
	}
	if highest > math.MaxUint16 {
		return fmt.Errorf("the name %.40q is for opcode 0x%X, but a MapleStory opcode is at most 0xFFFF",
			n.Opcodes[highest], uint32(highest))
	}
	return nil
}

// numbersByName indexes names files by direction and lower-case name. A later file takes precedence.
func numbersByName(files []Names) map[maple.Direction]map[string]maple.Opcode {
	numbers := map[maple.Direction]map[string]maple.Opcode{maple.ClientToServer: {}, maple.ServerToClient: {}}
	for _, file := range files {
		for _, number := range slices.Sorted(maps.Keys(file.Opcodes)) {
			numbers[file.Dir][strings.ToLower(file.Opcodes[number])] = number
		}
	}
	return numbers
}
