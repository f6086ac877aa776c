package cli

import (
	"github.com/spf13/cobra"

	"github.com/maplewire/maplewire/internal/escape"
	"github.com/maplewire/maplewire/maple"
	"github.com/maplewire/maplewire/maple/games"
	"github.com/maplewire/maplewire/maple/packet"
	"github.com/maplewire/maplewire/maple/script"
)

// scriptsFlag is --scripts.
type scriptsFlag struct {
	folders []string
	read    []string // what load has read
}

func (f *scriptsFlag) register(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar(&f.folders, "scripts", nil,
		"decode packets with the MapleShark scripts and opcode names in `DIR` (repeatable)")
	_ = cmd.MarkFlagDirname("scripts") // the flag exists
}

// load adds the scripts to config, which already has its opcode names.
func (f *scriptsFlag) load(cmd *cobra.Command, config *games.Config) error {
	var read []string
	options := append([]packet.Option(nil), config.PacketOptions...)
	for _, dir := range f.folders {
		set, err := script.Load(dir)
		if err != nil {
			return err
		}
		warnSkipped(cmd, dir, set.Skipped)
		set.Warn = func(err error) {
			text := escape.Line(err.Error()) + "; the version's own layout is tried instead"
			printWarning(cmd, dir, maple.Finding{Text: text})
		}
		if set.NeedsNames() && len(config.Names) == 0 {
			printWarning(cmd, dir, maple.Finding{
				Text: "a script runs only if an opcode has its name: give a names file with --opcodes",
			})
		}
		read, options = append(read, set.Paths()...), append(options, set.Option())
	}
	f.read, config.PacketOptions = read, options
	return nil
}
