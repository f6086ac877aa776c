package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/maplewire/maplewire/internal/escape"
	"github.com/maplewire/maplewire/internal/lazyregexp"
)

// The exit codes.
const (
	exitOK      = 0
	exitFailure = 1
	exitUsage   = 2 // also an invalid report under --fail-on-invalid

	exitClosedPipe = 141 // what a shell reports for a program that SIGPIPE has ended
)

// codedError is a failure with an exit code other than exitFailure.
type codedError struct {
	error
	code int
}

func (e codedError) Unwrap() error { return e.error }

// usageErrorf reports flags or arguments that a command cannot work with.
func usageErrorf(format string, args ...any) error {
	return codedError{fmt.Errorf(format, args...), exitUsage}
}

// Run is [Main] for tests, and for programs that must not exit. It returns the exit status.
// args leaves out the program's name. Ending ctx is like an interrupt.
func Run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer, options ...Option) int {
	own := new(parts)
	for _, option := range options {
		option(own)
	}
	if err := own.check(); err != nil {
		_, _ = fmt.Fprintln(stderr, "maple:", err)
		return exitFailure
	}
	// Commands work in RunE, with cmd.Context, cmd.InOrStdin, cmd.OutOrStdout and cmd.ErrOrStderr.
	root := newRoot(own)
	root.SetArgs(append([]string{}, args...)) // cobra takes nil to mean the process's own
	root.SetIn(stdin)
	// File names and errors can hold anything, so no command writes to the terminal directly.
	stdout, stderr = &escape.Writer{Out: stdout}, &escape.Writer{Out: stderr}
	root.SetOut(stdout)
	root.SetErr(stderr)
	started := false
	for _, command := range root.Commands() {
		work := command.RunE
		command.RunE = func(cmd *cobra.Command, args []string) error {
			started = true
			if err := protectInputs(cmd); err != nil {
				return err
			}
			return work(cmd, args)
		}
	}

	cmd, err := root.ExecuteContextC(ctx)
	if err == nil {
		return exitOK
	}
	if isClosedPipe(err) {
		return exitClosedPipe // as with "| head": the reader has all that it wants
	}
	_, _ = fmt.Fprintln(stderr, "maple:", escapeArguments(plainly(err), args))
	if !started {
		_, _ = fmt.Fprintf(stderr, "Run '%s --help' for usage.\n", cmd.CommandPath())
		return exitUsage
	}
	if coded, ok := errors.AsType[codedError](err); ok {
		return coded.code
	}
	return exitFailure
}

// isClosedPipe reports whether err comes from a file whose reader has gone. A socket's error
// is of another type.
func isClosedPipe(err error) bool {
	failure, ok := errors.AsType[*fs.PathError](err)
	return ok && errors.Is(failure, syscall.EPIPE)
}

// escapeArguments escapes the line feeds and tabs that a message has taken from the arguments,
// and keeps its own. A message may hold only a part of an argument, such as a file's folder.
func escapeArguments(message string, args []string) string {
	var pairs []string
	for _, arg := range args {
		for part := range strings.FieldsFuncSeq(arg, func(r rune) bool { return strings.ContainsRune("=@./", r) }) {
			if strings.ContainsAny(part, "\n\t") {
				pairs = append(pairs, part, escape.Line(part))
			}
		}
	}
	return strings.NewReplacer(pairs...).Replace(message)
}

// Cobra's messages about the rules between flags are hard to read, so they are reworded.
var (
	exclusiveFlags = lazyregexp.New(`^if any flags in the group .*; \[(.*)\] were all set$`)
	missingFlags   = lazyregexp.New(`^at least one of the flags in the group \[(.*)\] is required$`)
)

// plainly returns the text of an error, without the boilerplate of our dependencies.
func plainly(err error) string {
	text := strings.TrimSpace(strings.TrimPrefix(err.Error(), "1 error occurred:\n\t* "))
	if m := exclusiveFlags().FindStringSubmatch(text); m != nil {
		return "--" + strings.ReplaceAll(m[1], " ", " and --") + " cannot be given together"
	}
	if m := missingFlags().FindStringSubmatch(text); m != nil {
		return "give --" + strings.ReplaceAll(m[1], " ", " or --")
	}
	return text
}
