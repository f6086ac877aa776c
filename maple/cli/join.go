package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/maplewire/maplewire/maple"
	"github.com/maplewire/maplewire/maple/capture"
)

// registerJoin adds --join to a command whose argument is a recording. With that flag the command
// runs once, on the first argument, and its reader reads all the files instead.
func (f *sourceFlags) registerJoin(cmd *cobra.Command) {
	checkArgs, run := cmd.Args, cmd.RunE
	if checkArgs == nil || checkArgs(cmd, []string{"FILE"}) != nil {
		return
	}
	join := cmd.Flags().Bool("join", false, "read several files as one capture, such as those of tcpdump -C")
	cmd.Args = func(cmd *cobra.Command, args []string) error {
		if *join && len(args) > 1 {
			return nil
		}
		return checkArgs(cmd, args)
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if !*join || len(args) < 2 {
			return run(cmd, args)
		}
		if slices.Contains(args, "-") {
			return usageErrorf("--join reads files, and not standard input")
		}
		f.joined = args
		return run(cmd, args[:1])
	}
}

// suggestJoin prints a hint, once, for a capture that may be a later part of a longer one.
func (r *reader) suggestJoin(summary *capture.Summary) {
	late := slices.ContainsFunc(summary.Warnings, func(w maple.Finding) bool { return w.Code == "late_start" })
	canJoin := strings.HasPrefix(summary.Format, "pcap") && r.cmd.Flags().Lookup("join") != nil
	if !late || !canJoin || r.joined != nil {
		return
	}
	const hint = "hint: if the capture was split into several files, name them all with --join"
	if r.backlog != nil {
		_ = r.backlog.finish() // so that the first such file gives the hint; each returns the error
	}
	r.suggestedJoin.Do(func() { r.cmd.PrintErrln(hint) })
}
