package script

import (
	"errors"
	"fmt"
	"path"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/dop251/goja"
	"github.com/dop251/goja/parser"

	"github.com/maplewire/maplewire/internal/lazyregexp"
	"github.com/maplewire/maplewire/maple/script/internal/ssharp"
)

// maxBrackets keeps goja's parser, which is recursive, within its stack.
const maxBrackets = 2000

var usingScriptAPI = lazyregexp.New(`(?m)^[^/\n]*\busing\s*\(\s*ScriptAPI\s*\)`)

// A source is one file. It is compiled on first use, in the language that is asked for.
type source struct {
	name, text string

	asJavaScript, asSSharp func() (*goja.Program, error)
	literals               func() map[string]bool
	words                  func() []string
}

func newSource(name, text string, unreadable error) *source {
	s := &source{name: name, text: text}
	once := func(compile func() (*goja.Program, error)) func() (*goja.Program, error) {
		if unreadable != nil {
			return func() (*goja.Program, error) { return nil, fmt.Errorf("%s: %w", name, unreadable) }
		}
		return sync.OnceValues(compile)
	}
	s.asJavaScript = once(func() (*goja.Program, error) { return s.compile(text) })
	s.asSSharp = once(s.compileSSharp)
	s.literals = sync.OnceValue(func() map[string]bool { return literalsOf(text) })
	s.words = sync.OnceValue(func() []string { return wordsOf(text) })
	return s
}

// isSSharp decides the language. ofOriginal says that the file is in a folder of the original MapleShark,
// which runs only S#.
func (s *source) isSSharp(ofOriginal bool) bool {
	switch {
	case strings.EqualFold(path.Ext(s.name), ".js"):
		return false
	case usingScriptAPI().MatchString(s.text):
		return true
	case !ofOriginal || strings.Contains(s.text, "mplew"):
		return false
	}
	_, notSSharp := s.asSSharp()
	_, notJavaScript := s.asJavaScript()
	return notSSharp == nil || notJavaScript != nil
}

func (s *source) compileSSharp() (*goja.Program, error) {
	translated, err := ssharp.Translate(s.text)
	if mistake, ok := errors.AsType[*ssharp.Error](err); ok {
		return nil, s.mistake(mistake.Line, mistake.Reason)
	}
	return s.compile(translated)
}

func (s *source) compile(text string) (*goja.Program, error) {
	if err := s.checkText(text); err != nil {
		return nil, err
	}
	// A source map is a file that the script names.
	tree, err := goja.Parse(s.name, text, parser.WithDisableSourceMaps)
	var program *goja.Program
	if err == nil {
		program, err = goja.CompileAST(tree, false)
	}
	if mistake, ok := errors.AsType[*goja.CompilerSyntaxError](err); ok && mistake.File != nil {
		return nil, s.mistake(mistake.File.Position(mistake.Offset).Line, mistake.Message)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", s.name, err)
	}
	return program, nil
}

func (s *source) checkText(text string) error {
	number, open := 0, 0
	for line := range strings.Lines(text) {
		number++
		if !utf8.ValidString(line) {
			return s.mistake(number, "the text is not UTF-8: save the file as UTF-8")
		}
		for _, r := range line {
			switch r {
			case '(', '[', '{':
				open++
			case ')', ']', '}':
				open--
			}
			if open > maxBrackets {
				return s.mistake(number, fmt.Sprintf("more than %d brackets are open", maxBrackets))
			}
		}
	}
	return nil
}

func (s *source) mistake(line int, reason string) error {
	return fmt.Errorf("%s:%d: %s", s.name, line, printable(reason))
}

// shared is the code that a folder's scripts have in common. Either file may be nil.
type shared struct{ js, txt *source }

func (c shared) sources() (sources []*source) {
	for _, s := range []*source{c.js, c.txt} {
		if s != nil {
			sources = append(sources, s)
		}
	}
	return sources
}
