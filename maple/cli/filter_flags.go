package cli

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/maplewire/maplewire/internal/lazyregexp"
	"github.com/maplewire/maplewire/internal/numbers"
	"github.com/maplewire/maplewire/maple"
	"github.com/maplewire/maplewire/maple/category"
	"github.com/maplewire/maplewire/maple/report"
)

var coverages = []maple.Coverage{maple.Full, maple.Partial, maple.Unknown, maple.Invalid}

// viewFlags say which frames are printed, and how.
type viewFlags struct {
	printer                           report.Printer
	filter                            report.Filter
	directions, categories, coverages []string
	frames                            string
}

func (f *viewFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.BoolVar(&f.printer.JSON, "json", false, "write one JSON record per line")
	flags.BoolVar(&f.printer.Hex, "hex", false, "add a hex view with each field labelled")
	flags.BoolVar(&f.printer.Reveal, "unredacted", false, "show private values, and add the plaintext to the JSON")
	flags.StringSliceVar(&f.filter.Opcodes, "opcode", nil,
		"show only these `OPCODES`: names, numbers, or ranges such as 0x10-0x1F")
	flags.StringSliceVar(&f.filter.Exclude, "exclude", nil, "leave out these `OPCODES`")
	flags.StringSliceVar(&f.directions, "direction", nil,
		"show only what this `SENDER` sends, or say who sent pasted hex: client or server")
	flags.StringSliceVar(&f.categories, "category", nil, "show only these `CATEGORIES`, such as mob or loot")
	flags.StringSliceVar(&f.coverages, "coverage", nil, "show only these `CLASSES`: full, partial, unknown, invalid")
	flags.StringVar(&f.frames, "frames", "", "show only this `RANGE` of frame indices: 7, 10-20, 10- or -20")
	cmd.MarkFlagsMutuallyExclusive("json", "hex")
	complete(cmd, "direction", "client", "server")
	complete(cmd, "category", names(category.All())...)
	complete(cmd, "coverage", names(coverages)...)
}

func (f *viewFlags) handler() (maple.Handler, error) {
	err := f.parse()
	return report.Only(f.filter).Then(&f.printer), err
}

// parse completes the filter.
func (f *viewFlags) parse() error {
	if err := f.filter.Check(); err != nil {
		return usageErrorf("%w", err)
	}
	var errs [3]error
	f.filter.Categories, errs[0] = choose("category", f.categories, category.All())
	f.filter.Coverages, errs[1] = choose("coverage", f.coverages, coverages)
	errs[2] = f.parseRange()
	f.filter.Directions = make([]maple.Direction, len(f.directions))
	for i, word := range f.directions {
		if err := f.filter.Directions[i].UnmarshalText([]byte(word)); err != nil {
			return usageErrorf("--direction: %w", err)
		}
	}
	return errors.Join(errs[:]...)
}

// unseenNames are the names in a filter that no frame has had so far. Each version has
// names of its own, so only the traffic can show that one is mistyped.
type unseenNames []string

// byNumber matches the words of a filter that are not names: 31, 0x1F, 16-31 and server_opcode_31.
var byNumber = lazyregexp.New(`(?i)^((client_|server_)?opcode_)?(\d+|0x[\da-f]+)$|^[\da-fx ]*-[\da-fx ]*$`)

func (f *viewFlags) opcodeNames() *unseenNames {
	var unseen unseenNames
	for _, word := range slices.Concat(f.filter.Opcodes, f.filter.Exclude) {
		if word = strings.TrimSpace(word); !byNumber().MatchString(word) {
			unseen = append(unseen, word)
		}
	}
	return &unseen
}

func (u *unseenNames) ServeMessage(_ maple.Writer, m maple.Message) error {
	if m.Kind == maple.KindFrame {
		*u = slices.DeleteFunc(*u, func(name string) bool { return strings.EqualFold(name, m.Name) })
	}
	return nil
}

func (f *viewFlags) parseRange() error {
	if f.frames == "" {
		return nil
	}
	first, last, isRange := strings.Cut(strings.ReplaceAll(f.frames, ":", "-"), "-")
	if !isRange {
		last = first
	}
	const most = math.MaxInt32 - 1
	n, err := numbers.Parse(cmp.Or(first, "0")+":"+cmp.Or(last, strconv.Itoa(most)),
		numbers.Part{Name: "FIRST", Max: most}, numbers.Part{Name: "LAST", Max: most})
	if err != nil || n[0] > n[1] {
		return usageErrorf("--frames must be an index or a rising range, such as 7, 10-20, 10- or -20")
	}
	f.filter.From, f.filter.To = n[0], n[1]+1
	return nil
}

func names[T comparable](values []T) (words []string) {
	for _, v := range values {
		words = append(words, fmt.Sprint(v))
	}
	return words
}

// choose returns the values that the words name, in any letter case.
func choose[T comparable](flag string, words []string, values []T) (chosen []T, err error) {
	for _, word := range words {
		i := slices.Index(names(values), strings.ToLower(strings.TrimSpace(word)))
		if i < 0 {
			return nil, usageErrorf("--%s: %.40q is not one of %s", flag, word, strings.Join(names(values), ", "))
		}
		chosen = append(chosen, values[i])
	}
	return chosen, nil
}
