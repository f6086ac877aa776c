package search

import (
	"bytes"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/maplewire/maplewire/internal/lazyregexp"
)

// A Query is a list of search terms. A frame must match all of them. docs/report.md has the
// grammar. A Query never changes, so any number of sessions may share it.
type Query struct{ terms []term }

// A term looks for something in a frame, in its events, or in the correlations that link it to
// other frames. It has a function for each place in which it looks.
type term struct {
	negated bool
	inFrame func(*frame) bool
	inEvent func(*event) bool
	inLink  func(correlation string) bool
	// readsFields marks a term that is slow to test.
	readsFields bool
	// readsAliases marks a term whose result may depend on the number of an alias.
	readsAliases bool
}

// These expressions are those of page/assets/query.js.
var (
	termPattern       = lazyregexp.New(`(?:[^\s\v\pZ\x{FEFF}"]|"[^"]*"?)+`)
	negativePattern   = lazyregexp.New(`^-\d+(\.\d+)?$`)
	comparisonPattern = lazyregexp.New(`(?s)^([^"!<=>]*)(!=|<=|>=|[<=>])(.*)$`)
	prefixPattern     = lazyregexp.New(`(?s)^(\w+):(.*)$`)
	opcodePattern     = lazyregexp.New(`^0x[\da-f]+$`)
	digitsPattern     = lazyregexp.New(`^\d+$`)
)

// Parse reads search terms. Its error names the first term that cannot be read, and says why.
func Parse(text string) (*Query, error) {
	var quick, slow []term
	for _, word := range termPattern().FindAllString(text, -1) {
		body, negated := word, false
		if !negativePattern().MatchString(word) {
			body, negated = strings.CutPrefix(word, "-")
		}
		t, err := parseTerm(strings.ToLower(body))
		if err != nil {
			return nil, fmt.Errorf("cannot read the term %.60q: %w", word, err)
		}
		t.negated = negated
		if t.readsFields {
			slow = append(slow, t)
		} else {
			quick = append(quick, t)
		}
	}
	return &Query{terms: append(quick, slow...)}, nil
}

func parseTerm(text string) (term, error) {
	switch {
	case text == "":
		return term{}, errors.New("a term must follow the minus")
	case strings.Count(text, `"`)%2 == 1:
		return term{}, errors.New("the closing quote is missing")
	case opcodePattern().MatchString(text):
		return compares("opcode", "=", text)
	}
	if parts := comparisonPattern().FindStringSubmatch(text); parts != nil {
		return compares(parts[1], parts[2], parts[3])
	}
	if index, ok := strings.CutPrefix(text, "#"); ok {
		return compares("frame", "=", index)
	}
	if parts := prefixPattern().FindStringSubmatch(text); parts != nil {
		return parsePrefixed(parts[1], parts[2])
	}
	return mentions(unquoted(text)), nil
}

func parsePrefixed(prefix, rest string) (term, error) {
	switch {
	case prefix == "request":
		return compares("request", "=", rest)
	case prefix == "hex":
		return holdsBytes(rest)
	case !digitsPattern().MatchString(rest):
		return term{}, errors.New("a number must follow the colon; put text in quotes")
	case digitsPattern().MatchString(prefix):
		stream, index := numberOf(prefix), numberOf(rest)
		return term{inFrame: func(f *frame) bool {
			return float64(f.Session.Info.Stream) == stream.float && float64(f.Index) == index.float
		}}, nil
	default:
		return namesThing(prefix, rest), nil
	}
}

func unquoted(text string) string {
	if len(text) >= 2 && text[0] == '"' && text[len(text)-1] == '"' {
		return text[1 : len(text)-1]
	}
	return text
}

func mentions(text string) term {
	in := func(other string) bool { return strings.Contains(strings.ToLower(other), text) }
	inField := func(f field) bool { return in(f.path) || in(f.value) }
	return term{
		inFrame:      func(f *frame) bool { return in(f.name()) || slices.ContainsFunc(f.fields(), inField) },
		inEvent:      func(e *event) bool { return in(e.kind) || in(e.details()) },
		readsFields:  true,
		readsAliases: strings.ContainsAny(text, "0123456789"),
	}
}

// parseHex reads pairs of hex digits, which may be in quotes and have spaces between them.
func parseHex(digits string) ([]byte, error) {
	b, err := hex.DecodeString(strings.ReplaceAll(unquoted(digits), " ", ""))
	if err != nil || len(b) == 0 {
		return nil, errors.New("expected pairs of hex digits")
	}
	return b, nil
}

func holdsBytes(digits string) (term, error) {
	wanted, err := parseHex(digits)
	return term{inFrame: func(f *frame) bool { return bytes.Contains(f.Bytes, wanted) && f.shows(wanted) }}, err
}

// namesThing finds an alias or, if private values are shown, an id of that kind.
func namesThing(kind, number string) term {
	alias := kind + ":" + number
	names := func(f field) bool { return f.value == alias || f.id == kind && f.value == number }
	return term{
		inFrame:     func(f *frame) bool { return slices.ContainsFunc(f.fields(), names) },
		inEvent:     func(e *event) bool { return e.hasField(number, names) },
		readsFields: true, readsAliases: true,
	}
}
