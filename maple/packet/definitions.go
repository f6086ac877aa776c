package packet

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"strconv"
	"strings"
	"unicode"

	"github.com/maplewire/maplewire/internal/textfile"
	"github.com/maplewire/maplewire/maple"
)

const maxDefinitionsSize = 8 << 20

// definition is one entry of PacketDefinitions.xml. MapleShark goes by the file's folder, and not
// by the entry's Build and Locale.
type definition struct {
	Outbound, Opcode, Name string
}

// LoadDefinitions reads MapleShark's PacketDefinitions.xml. It returns the names of both directions, indexed
// by [maple.Direction]. Of two entries for one opcode the first wins. Spaces in a name become underscores.
// A bad entry is skipped, and listed in the first result's Skipped. For a .properties file, use [LoadNames].
func LoadDefinitions(path string) ([]Names, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	both, err := readDefinitions(f)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return both, nil
}

func readDefinitions(r io.Reader) ([]Names, error) {
	limited := &io.LimitedReader{R: r, N: maxDefinitionsSize + 1}
	decoder := xml.NewDecoder(textfile.NewReader(limited))
	// The text is UTF-8 by now, whatever its declaration says.
	decoder.CharsetReader = func(_ string, text io.Reader) (io.Reader, error) { return text, nil }
	both, err := decodeEntries(decoder)
	if limited.N == 0 {
		return nil, fmt.Errorf("the file is above the limit of %d bytes", maxDefinitionsSize)
	}
	return both, err
}

// newNamesOfBothDirections returns empty names, indexed by direction.
func newNamesOfBothDirections() []Names {
	return []Names{
		maple.ClientToServer: {Dir: maple.ClientToServer, Opcodes: map[maple.Opcode]string{}},
		maple.ServerToClient: {Dir: maple.ServerToClient, Opcodes: map[maple.Opcode]string{}},
	}
}

func decodeEntries(decoder *xml.Decoder) ([]Names, error) {
	both := newNamesOfBothDirections()
	hasRoot := false
	for {
		token, err := decoder.Token()
		switch {
		case errors.Is(err, io.EOF) && hasRoot:
			return both, nil
		case errors.Is(err, io.EOF):
			return nil, errors.New("it has no ArrayOfDefinition element: expected MapleShark's PacketDefinitions.xml")
		case err != nil:
			return nil, err
		}
		start, _ := token.(xml.StartElement)
		hasRoot = hasRoot || start.Name.Local == "ArrayOfDefinition"
		if start.Name.Local != "Definition" {
			continue
		}
		line, _ := decoder.InputPos()
		var entry definition
		if err := decoder.DecodeElement(&entry, &start); err != nil {
			return nil, err
		}
		if err := entry.addTo(both); err != nil {
			both[0].Skipped = append(both[0].Skipped, fmt.Errorf("line %d: %w", line, err))
		}
	}
}

func (d definition) addTo(both []Names) error {
	const greeting = math.MaxUint16
	outbound, err := strconv.ParseBool(strings.TrimSpace(d.Outbound))
	if err != nil {
		return errors.New("<Outbound> must be true or false")
	}
	opcode, err := strconv.ParseUint(strings.TrimSpace(d.Opcode), 10, 16)
	if err != nil {
		return errors.New("<Opcode> must be a decimal number up to 65535")
	}
	name := strings.Join(strings.Fields(d.Name), "_")
	if strings.ContainsFunc(name, func(r rune) bool { return !unicode.IsPrint(r) }) {
		return errors.New("<Name> is not printable")
	}
	names := both[maple.ServerToClient].Opcodes
	if outbound {
		names = both[maple.ClientToServer].Opcodes
	}
	if name != "" && opcode != greeting && names[maple.Opcode(opcode)] == "" {
		names[maple.Opcode(opcode)] = name
	}
	return nil
}
