package script

import (
	_ "embed"
	"errors"
	"fmt"
	"runtime/metrics"
	"slices"
	"sync"
	"time"

	"github.com/dop251/goja"
	"github.com/dop251/goja/parser"
	"golang.org/x/text/encoding"

	"github.com/maplewire/maplewire/internal/lazyregexp"
	"github.com/maplewire/maplewire/maple/script/internal/ssharp"
)

// The limits of one run.
const (
	timeLimit    = 2 * time.Second
	memoryLimit  = 256 << 20
	maxCallDepth = 500
	// maxOverruns is how often a script may go past its time or memory before it is turned off.
	maxOverruns   = 3
	checkInterval = 5 * time.Millisecond
)

//go:embed guards.js
var guardsText string

var (
	guards        = builtIn(guardsText)
	sSharpRuntime = builtIn(ssharp.Runtime)
	sSharpStart   = builtIn(ssharp.Start)
)

// unguarded matches the globals that can make a huge value in one call, and that guards.js does not limit.
var unguarded = lazyregexp.New(`^(ArrayBuffer|DataView|Reflect|(Big)?(Int|Uint|Float)\d+(Clamped)?Array)$`)

// unguardedIn returns those that the sources name. Removing one takes as long as a short script does.
func unguardedIn(sources []*source) (names []string) {
	for _, s := range sources {
		for _, w := range s.words() {
			if unguarded().MatchString(w) {
				names = append(names, w)
			}
		}
	}
	return names
}

func builtIn(text string) func() *goja.Program {
	return sync.OnceValue(func() *goja.Program { return goja.MustCompile("", text, false) })
}

// run gives the packet a new interpreter, so that no state carries over, and watches its limits.
func (s *script) run(p *plan, body []byte, charset encoding.Encoding) *reading {
	vm := goja.New()
	done := make(chan *reading, 1)
	go func() { done <- s.execute(vm, p, body, charset) }()

	checks := time.NewTicker(checkInterval)
	defer checks.Stop()
	start := time.Now()
	var heapAtStart int64 // measured at the first check, which few runs reach
	for {
		select {
		case result := <-done:
			return result
		case <-checks.C:
		}
		heap := heapSize()
		if heapAtStart == 0 {
			heapAtStart = heap
		}
		if heap-heapAtStart > memoryLimit {
			return s.stop(vm, done, body, fmt.Sprintf("the script took more than %d MiB of memory", memoryLimit>>20))
		}
		if time.Since(start) > s.timeLimit {
			return s.stop(vm, done, body, fmt.Sprintf("the script ran for more than %v", s.timeLimit))
		}
	}
}

// stop does not wait for ever, because a call of a built-in function cannot be interrupted.
func (s *script) stop(vm *goja.Runtime, done <-chan *reading, body []byte, reason string) *reading {
	vm.Interrupt(overrun(reason))
	select {
	case result := <-done:
		return result
	case <-time.After(timeLimit):
		s.overruns.Store(maxOverruns)
		return &reading{body: body, failure: s.main.name + ": " + reason}
	}
}

// An overrun is why a run was interrupted.
type overrun string

// heapSize is that of the whole process, since goja does not count its own memory.
func heapSize() int64 {
	samples := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	metrics.Read(samples)
	return int64(samples[0].Value.Uint64())
}

func (s *script) execute(vm *goja.Runtime, p *plan, body []byte, charset encoding.Encoding) (result *reading) {
	r := &reader{vm: vm, plan: p, body: body, charset: charset, tree: newTree()}
	result = &reading{body: body}
	defer func() {
		if recover() != nil { // its value may be from the packet
			result.failure = s.main.name + ": the interpreter failed"
		}
		result.fields = r.tree.root.children
	}()
	vm.SetMaxCallStackSize(maxCallDepth)
	vm.SetParserOptions(parser.WithDisableSourceMaps)
	// The same bytes must always give the same fields.
	vm.SetTimeSource(func() time.Time { return time.Unix(0, 0) })
	vm.SetRandSource(func() float64 { return 0 })
	for _, name := range p.removed {
		_ = vm.GlobalObject().Delete(name) // built-in globals can be deleted
	}
	r.install()
	for _, program := range slices.Concat([]*goja.Program{guards()}, p.programs) {
		if _, err := vm.RunProgram(program); err != nil {
			result.failure, result.overran = s.explain(p, err)
			break
		}
	}
	return result
}

// explain turns the interpreter's error into "file:line: reason".
func (s *script) explain(p *plan, err error) (failure string, overran bool) {
	var (
		stack  []goja.StackFrame
		reason = "the script failed"
	)
	if interrupted, ok := errors.AsType[*goja.InterruptedError](err); ok {
		_, overran = interrupted.Value().(overrun)
		stack, reason = interrupted.Stack(), fmt.Sprint(interrupted.Value())
	} else if overflow, ok := errors.AsType[*goja.StackOverflowError](err); ok {
		stack, reason = overflow.Stack(), fmt.Sprintf("its calls are more than %d deep", maxCallDepth)
	} else if thrown, ok := errors.AsType[*goja.Exception](err); ok {
		stack, reason = thrown.Stack(), p.describe(thrown)
	}
	for _, frame := range stack {
		at := frame.Position()
		if slices.ContainsFunc(p.sources, func(s *source) bool { return s.name == at.Filename }) {
			return fmt.Sprintf("%s:%d: %s", at.Filename, at.Line, reason), overran
		}
	}
	return s.main.name + ": " + reason, overran
}

func (p *plan) describe(thrown *goja.Exception) string {
	if own, ok := errors.AsType[readError](thrown); ok {
		return string(own)
	}
	return p.publicMessage(thrown.Value().String())
}
