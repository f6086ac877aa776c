package cli

import (
	"fmt"
	"log/slog"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/maplewire/maplewire/internal/escape"
	"github.com/maplewire/maplewire/internal/folders"
	"github.com/maplewire/maplewire/internal/textfile"
	"github.com/maplewire/maplewire/maple/games"
	"github.com/maplewire/maplewire/maple/report/page"
	"github.com/maplewire/maplewire/maple/view"
)

const unredactedFlag = "unredacted"

// pageFlags are those of the live view.
type pageFlags struct {
	enabled bool
	port    uint16
	keep    int
	// ownsUnredacted says that the command has --unredacted only for the page.
	ownsUnredacted bool
}

// register goes after the command's other flags, since one of them may be --unredacted.
func (f *pageFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.Uint16Var(&f.port, "view-port", 0, "serve the page on this `PORT` of 127.0.0.1 (default: a free one)")
	flags.IntVar(&f.keep, "view-keep", view.DefaultKeep, "keep the latest `N` frames for the page")
	f.ownsUnredacted = flags.Lookup(unredactedFlag) == nil
	if f.ownsUnredacted {
		flags.Bool(unredactedFlag, false, "show private values and bytes on the page")
	}
}

func (f *pageFlags) registerForListener(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.enabled, "view", false, "show the sessions in a browser; the address is printed")
	f.register(cmd)
}

func (f *pageFlags) check(cmd *cobra.Command) error {
	given := cmd.Flags().Changed
	switch {
	case !f.enabled && (given("view-port") || given("view-keep")):
		return usageErrorf("--view-port and --view-keep need --view")
	case !f.enabled && f.ownsUnredacted && given(unredactedFlag):
		return usageErrorf("--unredacted needs --view")
	case f.enabled && (f.keep < 1 || f.keep > page.MaxFrames):
		return usageErrorf("--view-keep must be from 1 to %d", page.MaxFrames)
	default:
		return nil
	}
}

// config describes a view that starts with loaded, and loads the game's flags again when their files change.
func (f *pageFlags) config(cmd *cobra.Command, game *gameFlags, loaded games.Config) view.Config {
	reveal, _ := cmd.Flags().GetBool(unredactedFlag) // register has made sure of the flag
	paths := game.tables.paths()
	pipe := slices.IndexFunc(paths, func(path string) bool { return isStream(path) && !folders.IsFolder(path) })
	reloading := *game // a copy, since load writes to it
	config := view.Config{
		Port: f.port, Keep: f.keep, Reveal: reveal, Games: loaded, Watch: paths,
		Logger: slog.New(slog.NewTextHandler(cmd.ErrOrStderr(), nil)),
		Reload: func() (games.Config, error) {
			again, err := reloading.load(cmd)
			again.Overrides = loaded.Overrides // a replay adds those of its source
			return again, err
		},
	}
	if pipe >= 0 {
		cmd.PrintErrf("warning: %s can be read only once, so no file will be reloaded\n", escape.Line(paths[pipe]))
		config.Reload = nil
	}
	return config
}

func showsView(cmd *cobra.Command) bool {
	flag, _ := cmd.Flags().GetBool("view") // false for a command that has no such flag
	return flag || cmd.Name() == "view"
}

func isBlankFile(path string) bool {
	const longest = 1024
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() || info.Size() > longest {
		return false
	}
	content, err := os.ReadFile(path)
	return err == nil && len(textfile.Head(content)) == 0
}

// startView starts the live view if the flags ask for it. Call it before stages.
func (l *listening) startView(game *gameFlags, loaded games.Config) (err error) {
	if l.page.enabled {
		l.view, err = view.Start(l.page.config(l.cmd, game, loaded))
	}
	return err
}

func printViewAddress(cmd *cobra.Command, v *view.View) {
	_, _ = fmt.Fprintf(cmd.OutOrStdout(), "view url=%s\n", v.URL())
}
