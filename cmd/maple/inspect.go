package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/maplewire/maplewire/maple"
	"github.com/maplewire/maplewire/maple/games"
	"github.com/maplewire/maplewire/maple/redact"
	"github.com/maplewire/maplewire/maple/report"
)

func newInspect() *cobra.Command {
	var source sourceFlags
	cmd := &cobra.Command{
		Use:     "inspect FILE",
		Short:   "Count the records, bytes and frames of one connection, game or not",
		Example: "  maple inspect 1700000000_stub_8484.jsonl",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			traffic, err := source.inspect(cmd, args[0])
			if traffic == nil {
				return err
			}
			return errors.Join(err, writeJSON(cmd.OutOrStdout(), redact.View{}, traffic, "  "))
		},
	}
	source.register(cmd)
	return cmd
}

func newCompare() *cobra.Command {
	var source sourceFlags
	cmd := &cobra.Command{
		Use:     "compare FILE FILE",
		Short:   "Compare the bytes of two connections, game or not",
		Example: "  maple compare recorded.jsonl replayed.jsonl",
		Args:    cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			var both [2]*report.Traffic
			for i, path := range args {
				var err error
				if both[i], err = source.inspect(cmd, path); err != nil {
					return err
				}
			}
			return writeJSON(cmd.OutOrStdout(), redact.View{}, report.Compare(both[0], both[1]), "  ")
		},
	}
	source.register(cmd)
	return cmd
}

func (f *sourceFlags) inspect(cmd *cobra.Command, path string) (*report.Traffic, error) {
	r, err := f.reader(cmd)
	if err != nil {
		return nil, err
	}
	var first *report.Traffic
	r.options.Raw = true
	summary, err := r.read(path, func(g games.Game) maple.Handler {
		return report.Inspect(g.Decode, func(t *report.Traffic) { first = t })
	})
	if summary.Sessions > 1 {
		return nil, severalStreams(path, summary.Sessions)
	}
	return first, err
}
