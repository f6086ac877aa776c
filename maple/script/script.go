package script

import (
	"bytes"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/dop251/goja"
	"golang.org/x/text/encoding"
)

// A script reads the packets of one kind.
type script struct {
	main      *source
	plan      func() (*plan, error)
	timeLimit time.Duration

	// overruns counts the runs that went past the limit of time or memory.
	overruns atomic.Int32
	warned   atomic.Bool
}

// A plan is the programs to run for a packet, in order.
type plan struct {
	isSSharp bool
	programs []*goja.Program
	sources  []*source
	removed  []string // globals that the script must not have
}

// A reading is what one run found. It is read-only.
type reading struct {
	body   []byte
	fields []*node
	// failure is empty if the script ran to its end. It holds no value from the packet.
	failure string
	overran bool
}

func newScript(main *source, common shared, ofOriginal bool) *script {
	return &script{main: main, timeLimit: timeLimit, plan: sync.OnceValues(func() (*plan, error) {
		if main.isSSharp(ofOriginal) {
			return planSSharp(main, common.txt)
		}
		return planJavaScript(main, common)
	})}
}

func planJavaScript(main *source, common shared) (*plan, error) {
	if common.txt != nil && common.txt.isSSharp(false) {
		common.txt = nil
	}
	p := &plan{sources: append(common.sources(), main)}
	p.removed = unguardedIn(p.sources)
	for _, s := range p.sources {
		program, err := s.asJavaScript()
		if err != nil {
			return nil, err
		}
		p.programs = append(p.programs, program)
	}
	return p, nil
}

// planSSharp acts as if the shared code were joined after the script: it runs once to define its
// functions, and again after the script for its other statements.
func planSSharp(main, common *source) (*plan, error) {
	program, err := main.asSSharp()
	if err != nil {
		return nil, err
	}
	if common == nil {
		programs := []*goja.Program{sSharpRuntime(), sSharpStart(), program}
		return &plan{isSSharp: true, programs: programs, sources: []*source{main}}, nil
	}
	library, err := common.asSSharp()
	if err != nil {
		return nil, err
	}
	programs := []*goja.Program{sSharpRuntime(), library, sSharpStart(), program, library}
	return &plan{isSSharp: true, programs: programs, sources: []*source{main, common}}, nil
}

// read runs the script on a packet's body.
func (s *script) read(body []byte, charset encoding.Encoding) *reading {
	p, err := s.plan()
	if err != nil {
		return &reading{failure: err.Error()}
	}
	if s.overruns.Load() >= maxOverruns {
		return &reading{failure: fmt.Sprintf("%s: the script is turned off, since it went past a limit %d times",
			s.main.name, maxOverruns)}
	}
	result := s.run(p, bytes.Clone(body), charset)
	if result.overran {
		s.overruns.Add(1)
	}
	return result
}
