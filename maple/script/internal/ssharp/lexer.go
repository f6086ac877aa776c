package ssharp

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/maplewire/maplewire/internal/lazyregexp"
)

type tokenKind int

const (
	endOfFile tokenKind = iota
	word
	number
	text
	symbol
	space
)

type token struct {
	kind tokenKind
	text string
	line int
}

func (t token) String() string {
	if t.kind == endOfFile {
		return "the end of the file"
	}
	return fmt.Sprintf("%.40q", t.text)
}

// patterns are tried in order.
var patterns = []struct {
	kind    tokenKind
	pattern func() *regexp.Regexp
}{
	{space, lazyregexp.New(`^(?:[\s\pZ\x{FEFF}]+|//.*|(?s:/\*.*?\*/))`)},
	{word, lazyregexp.New(`^[\pL_][\pL\p{Nd}_]*`)},
	{number, lazyregexp.New(`^(?:0[xX][[:xdigit:]]+|\d+(?:\.\d+)?(?:[eE][-+]?\d+)?[dDfFlLmMuU]?)`)},
	{text, lazyregexp.New(`^(?:@"(?:[^"]|"")*"|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*')`)},
	{symbol, lazyregexp.New(`^(?:\+\+|--|&&|\|\||/\*|[-+*/=!<>]=|[-+*/%^&|=!<>(){}\[\],;:.])`)},
}

// scan returns the first token of source, which starts on the given line.
func scan(source string, line int) (token, error) {
	if source == "" {
		return token{kind: endOfFile, line: line}, nil
	}
	for _, p := range patterns {
		switch found := p.pattern().FindString(source); found {
		case "":
		case "/*":
			return token{}, &Error{line, "the comment is not closed"}
		default:
			return token{p.kind, found, line}, nil
		}
	}
	if strings.ContainsAny(source[:1], `"'@`) {
		return token{}, &Error{line, "the string is not closed"}
	}
	return token{}, &Error{line, fmt.Sprintf("unexpected character %.1q", source)}
}

// tokenize returns the tokens of source without spaces and comments. The last is the end of the file.
func tokenize(source string) (tokens []token, err error) {
	for line := 1; ; {
		t, err := scan(source, line)
		if err != nil {
			return nil, err
		}
		if t.kind != space {
			tokens = append(tokens, t)
		}
		if t.kind == endOfFile {
			return tokens, nil
		}
		source, line = source[len(t.text):], line+strings.Count(t.text, "\n")
	}
}
