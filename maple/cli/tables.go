package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/maplewire/maplewire/maple"
	"github.com/maplewire/maplewire/maple/games"
	"github.com/maplewire/maplewire/maple/packet"
)

// tableFlags are the flags that add to the opcode tables.
type tableFlags struct {
	own              *parts
	layouts, opcodes []string
	base             string
	scripts          scriptsFlag
}

func (f *tableFlags) register(cmd *cobra.Command, own *parts) {
	f.own = own
	cmd.Flags().StringArrayVar(&f.layouts, "layouts", nil,
		"add or override packet layouts from `FILE`, or load GW2 schemas (repeatable)")
	cmd.Flags().StringArrayVar(&f.opcodes, "opcodes", nil,
		"name opcodes from a PacketDefinitions.xml or a .properties `FILE` (repeatable); "+
			"write client=FILE or server=FILE for the sender if the name holds neither send nor recv")
	f.scripts.register(cmd)
	cmd.Flags().StringVar(&f.base, "base", "",
		"move the layouts of version `NAME` to the numbers that --opcodes gives, for a fork or a neighbouring version")
}

// load returns the program's games with the files added, and warns of the lines that it skips.
func (f *tableFlags) load(cmd *cobra.Command) (games.Config, error) {
	config := f.own.config
	config.Base = strings.ToLower(f.base)
	for _, path := range f.layouts {
		if showsView(cmd) && isBlankFile(path) {
			continue // the user is about to write it
		}
		skipped, err := config.LoadLayouts(path)
		if err != nil {
			return config, err
		}
		warnSkipped(cmd, path, skipped)
	}
	for _, argument := range f.opcodes {
		lists, err := loadNames(argument)
		if err != nil {
			return config, err
		}
		for _, names := range lists {
			warnSkipped(cmd, argument, names.Skipped)
		}
		config.Names = slices.Concat(config.Names, lists)
	}
	if err := f.scripts.load(cmd, &config); err != nil {
		return config, err
	}
	return config, config.Check()
}

// paths returns the files and folders that load reads. The live view calls load again when one changes.
func (f *tableFlags) paths() []string {
	paths := slices.Concat(f.layouts, f.scripts.read)
	for _, argument := range f.opcodes {
		path, _, _ := splitNamesArgument(argument)
		paths = append(paths, path)
	}
	return paths
}

// protocolsFlag is a --protocol that takes several versions.
type protocolsFlag []string

func (f *protocolsFlag) register(cmd *cobra.Command, own *parts, usage string) {
	cmd.Flags().StringSliceVar((*[]string)(f), "protocol", nil,
		usage+" (default: the MapleStory versions, and any that were added)")
	complete(cmd, "protocol", own.protocols()...)
}

// each returns the configuration of each version that the flag names.
func (f *protocolsFlag) each(config games.Config) (configs []games.Config, err error) {
	names := *f
	if len(names) == 0 {
		names = usualProtocols(config)
	}
	for _, name := range names {
		config.Protocol = strings.ToLower(name)
		if err := config.Check(); err != nil {
			return nil, usageErrorf("--protocol: %w", err)
		}
		configs = append(configs, config)
	}
	return configs, nil
}

// usualProtocols leaves out the other built-in games, and each version that a fork has replaced.
func usualProtocols(config games.Config) []string {
	mapleStory := config.Game()
	names := slices.DeleteFunc(slices.Clone(mapleStory.Protocols), func(name string) bool {
		return mapleStory.Table(name).Format().Name != name
	})
	for _, g := range config.List()[:len(config.Games)] {
		names = append(names, g.Protocols...)
	}
	return names
}

func warnSkipped(cmd *cobra.Command, path string, lines []error) {
	for _, err := range lines {
		printWarning(cmd, path, maple.Finding{Text: "skipped " + err.Error()})
	}
}

// splitNamesArgument reads FILE, client=FILE or server=FILE.
func splitNamesArgument(argument string) (path string, dir maple.Direction, hasSender bool) {
	sender, path, found := strings.Cut(argument, "=")
	if !found || dir.UnmarshalText([]byte(sender)) != nil {
		return argument, dir, false
	}
	return path, dir, true
}

func loadNames(argument string) ([]packet.Names, error) {
	path, dir, hasSender := splitNamesArgument(argument)
	if !hasSender && strings.EqualFold(filepath.Ext(path), ".xml") {
		return packet.LoadDefinitions(path)
	}
	if !hasSender {
		names, err := packet.LoadNames(path)
		return []packet.Names{names}, err
	}
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	names, err := packet.ReadNames(f, dir)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return []packet.Names{names}, nil
}
