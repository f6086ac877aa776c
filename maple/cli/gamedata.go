package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/maplewire/maplewire/internal/folders"
	"github.com/maplewire/maplewire/maple/fold"
	"github.com/maplewire/maplewire/maple/wz"
)

const gameDataUsage = "names, potion effects and mob HP from `DIR|FILE`: " +
	"a folder of WZ XML dumps or a JSON file; give the flag twice for both"

// loadGameData reads the values of --game-data. As with any flag, the last of a kind counts.
func loadGameData(cmd *cobra.Command, paths []string) (data fold.GameData, err error) {
	warn := func(err error) { cmd.PrintErrf("warning: game data: %v\n", err) }
	var dumpPath, tablesPath string
	for _, path := range paths {
		chosen := &tablesPath
		if isWZ(path) {
			chosen = &dumpPath
		}
		if *chosen != "" && *chosen != path {
			warn(fmt.Errorf("%s is not used: only the last folder and the last JSON file count", *chosen))
		}
		*chosen = path
	}
	if tablesPath != "" {
		data, err = readGameData(tablesPath)
		if err != nil {
			return data, err
		}
	}
	if dumpPath != "" {
		data.WZ, err = wz.Open(dumpPath, warn)
	}
	return data, err
}

// isWZ includes the files that are given by mistake, for which package wz has advice.
func isWZ(path string) bool {
	return folders.IsFolder(path) ||
		slices.Contains([]string{".wz", ".img", ".xml"}, strings.ToLower(filepath.Ext(path)))
}

func readGameData(path string) (fold.GameData, error) {
	file, err := os.Open(path)
	if err != nil {
		return fold.GameData{}, err
	}
	defer file.Close()
	data, err := fold.ReadGameData(file)
	if err != nil {
		return data, fmt.Errorf("%s: %w", path, err)
	}
	return data, nil
}
