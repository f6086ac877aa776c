package rerun

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/maplewire/maplewire/internal/lazyregexp"
)

// A pattern is one entry of Config.Ignore or Config.Compare.
type pattern struct {
	text    string
	matches *regexp.Regexp
	packet  *regexp.Regexp // the part before the first dot
	used    bool
}

type patterns []*pattern

var (
	listIndex    = lazyregexp.New(`\[[0-9*]*\]`)
	validPattern = lazyregexp.New(`^[\pL\pN_*]+(\.[\pL\pN_*]+)*$`)
)

func parsePatterns(texts []string) (patterns, error) {
	var list patterns
	for _, text := range texts {
		plain := strings.ToLower(withoutIndexes(strings.TrimSpace(text)))
		if !validPattern().MatchString(plain) {
			return nil, fmt.Errorf("the pattern %q must be PACKET or PACKET.FIELD, with * for any text", text)
		}
		packet, _, _ := strings.Cut(plain, ".")
		list = append(list, &pattern{text: text, matches: glob(plain), packet: glob(packet)})
	}
	return list, nil
}

// glob also matches all that is nested in what the text names.
func glob(text string) *regexp.Regexp {
	return regexp.MustCompile("^" + strings.ReplaceAll(regexp.QuoteMeta(text), `\*`, ".*") + `(\.|$)`)
}

func withoutIndexes(path string) string {
	if !strings.Contains(path, "[") {
		return path
	}
	return listIndex().ReplaceAllString(path, "")
}

// match reports whether a pattern covers a packet's name, or "packet.field".
func (list patterns) match(name string) (found bool) {
	for _, p := range list {
		if p.matches.MatchString(name) {
			p.used, found = true, true
		}
	}
	return found
}

// naming reports whether a pattern names the packet or a field of it. "*.field" names no packet.
func (list patterns) naming(packet string) bool {
	for _, p := range list {
		if !strings.HasPrefix(p.text, "*.") && p.packet.MatchString(packet) {
			return true
		}
	}
	return false
}
