package main

import (
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/maplewire/maplewire/maple"
	"github.com/maplewire/maplewire/maple/layout"
	"github.com/maplewire/maplewire/maple/packet"
)

// tableFlags are the flags that add to the opcode tables.
type tableFlags struct{ layouts, opcodes []string }

func (f *tableFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar(&f.layouts, "layouts", nil, "add or override packet layouts from `FILE` (repeatable)")
	cmd.Flags().StringArrayVar(&f.opcodes, "opcodes", nil,
		"name opcodes from a MapleShark or Odin .properties `FILE` (repeatable); "+
			"write client=FILE or server=FILE for the sender if the name holds neither send nor recv")
}

// options loads the files, and warns of the lines that it skips.
func (f *tableFlags) options(cmd *cobra.Command) ([]packet.Option, error) {
	var options []packet.Option
	for _, path := range f.layouts {
		file, err := layout.Load(path)
		if err != nil {
			return nil, err
		}
		options = append(options, packet.WithLayoutFile(file))
	}
	for _, argument := range f.opcodes {
		names, err := loadNames(argument)
		if err != nil {
			return nil, err
		}
		for _, err := range names.Skipped {
			cmd.PrintErrf("warning: %s: skipped %v\n", argument, err)
		}
		options = append(options, packet.WithNames(names))
	}
	return options, nil
}

func loadNames(argument string) (packet.Names, error) {
	var dir maple.Direction
	sender, path, found := strings.Cut(argument, "=")
	if !found || dir.UnmarshalText([]byte(sender)) != nil {
		return packet.LoadNames(argument)
	}
	f, err := os.Open(path)
	if err != nil {
		return packet.Names{}, err
	}
	defer f.Close()
	names, err := packet.ReadNames(f, dir)
	if err != nil {
		return names, fmt.Errorf("%s: %w", path, err)
	}
	return names, nil
}
