// Package properties reads the opcode names of MapleShark and of Odin-line servers.
package properties

import (
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
	"unicode"

	"github.com/maplewire/maplewire/internal/lazyregexp"
	"github.com/maplewire/maplewire/internal/textfile"
	"github.com/maplewire/maplewire/maple"
)

const (
	maxSize       = 4 << 20
	maxReferences = 64 // from one name to the next
)

// The parts of a line. MapleShark writes a name as it was typed, so it may hold "::", "#"
// or brackets. The shortest name that leaves a value is taken.
const (
	name      = `([^\s=]*?[^\s=:])`
	separator = `(?:\s*[=:]\s*|\s+)`
	number    = `([-+]?(?:0[xX][[:xdigit:]]+|\d+))`
	otherName = `([^\s=:#/;][^\s=]*)`
	trailer   = `[\s,;]*(?:(?:[#!]|//|/\*).*|;[^=]*)?`
)

var (
	assignment = lazyregexp.New(`^` + name + separator + `(?:` + number + `|` + otherName + `\s+` + number + `)` +
		trailer + `$`)
	comment = lazyregexp.New(`^(?:[#!;]|//)`)
	escape  = lazyregexp.New(`\\(?:u[[:xdigit:]]{4}|[:#!])`)
)

// entry gives a name the value of base, if there is one, plus offset.
type entry struct {
	line       int
	name, base string
	offset     int64
	err        error
}

// Read returns the names by opcode, and an error for each line that it skipped.
func Read(r io.Reader) (names map[maple.Opcode]string, skipped []error, err error) {
	entries, err := scan(r)
	if err != nil {
		return nil, nil, err
	}
	byName := map[string]entry{}
	for _, e := range entries {
		if e.err == nil {
			byName[e.name] = e
		}
	}
	names, skipped = collect(entries, byName, math.MaxUint16)
	if len(names) == 0 {
		// Among 16-bit opcodes a larger number is a mistake, but recent WoW builds have only large ones.
		names, skipped = collect(entries, byName, math.MaxUint32)
	}
	switch {
	case len(names) > 0:
		return names, skipped, nil
	case len(skipped) > 0:
		return nil, skipped, fmt.Errorf("it names no opcode: %w", skipped[0])
	default:
		return nil, nil, errors.New("it names no opcode: want lines such as LOGIN_STATUS = 0x00")
	}
}

// collect returns the names of the entries whose opcode is at most limit.
func collect(entries []entry, byName map[string]entry, limit int64) (names map[maple.Opcode]string, skipped []error) {
	names = map[maple.Opcode]string{}
	for _, e := range entries {
		value, err := resolve(e, byName)
		if value > limit {
			err = fmt.Errorf("an opcode is at most 0x%X", limit)
		}
		if err != nil {
			skipped = append(skipped, fmt.Errorf("line %d: %w", e.line, err))
		} else if value >= 0 {
			names[maple.Opcode(value)] = e.name
		}
	}
	return names, skipped
}

func scan(r io.Reader) ([]entry, error) {
	limited := &io.LimitedReader{R: r, N: maxSize + 1}
	scanner := textfile.NewScanner(limited)
	var entries []entry
	for scanner.Scan() {
		if !comment().Match(scanner.Line) {
			e := parse(strings.Join(strings.Fields(string(scanner.Line)), " "))
			e.line = scanner.Number
			entries = append(entries, e)
		}
	}
	if limited.N == 0 {
		return nil, fmt.Errorf("the file is above the limit of %d bytes", maxSize)
	}
	return entries, scanner.Err()
}

// unescape reads one of Java's escapes.
func unescape(code string) string {
	if code[1] != 'u' {
		return code[1:]
	}
	char, _ := strconv.Unquote(`"` + code + `"`)
	return char
}

func parse(text string) entry {
	parts := assignment().FindStringSubmatch(escape().ReplaceAllStringFunc(text, unescape))
	if parts == nil {
		return entry{err: errors.New("want NAME = NUMBER, or NAME = OTHER_NAME OFFSET")}
	}
	// Names are shown as they are, so none may steer a terminal.
	if strings.ContainsFunc(parts[1],
		func(r rune) bool { return r == unicode.ReplacementChar || !unicode.IsPrint(r) }) {
		return entry{err: errors.New("the name is not printable UTF-8: save the file as UTF-8")}
	}
	digits, base := strings.ToLower(parts[2]+parts[4]), 10 // a leading zero does not mean octal
	if strings.Contains(digits, "x") {
		base = 0
	}
	offset, err := strconv.ParseInt(digits, base, 32)
	if err != nil {
		return entry{err: errors.New("the number is too large")}
	}
	return entry{name: parts[1], base: parts[3], offset: offset}
}

// resolve returns a negative value for a name that is not in this version.
func resolve(e entry, byName map[string]entry) (int64, error) {
	value := e.offset
	for references := 0; e.base != ""; references++ {
		base, ok := byName[e.base]
		if !ok {
			return 0, fmt.Errorf("it refers to %.40q, which has no value", e.base)
		}
		if references == maxReferences {
			return 0, fmt.Errorf("its references go round in a circle, or past the limit of %d", maxReferences)
		}
		e, value = base, value+base.offset
		if e.base == "" && e.offset < 0 {
			return e.offset, nil
		}
	}
	return value, e.err
}
