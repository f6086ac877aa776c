package cli

import (
	"context"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/maplewire/maplewire/internal/folders"
	"github.com/maplewire/maplewire/maple/view"
)

type viewCommandFlags struct {
	source         sourceFlags
	page           pageFlags
	title          string
	device, filter string // of --interface and --capture-filter
	console        console
}

func newView(own *parts) *cobra.Command {
	f := &viewCommandFlags{page: pageFlags{enabled: true}}
	cmd := &cobra.Command{
		Use:   "view [FILE... | --interface NAME | -]",
		Short: "Watch sessions in a browser as they arrive",
		Long: "View serves the report's page on 127.0.0.1 and prints its address. It adds frames as they arrive\n" +
			"from files that are still growing, a pipe or a network interface. When you save a layout file,\n" +
			"the frames are decoded again. It writes no file, and runs until you interrupt it.",
		Example: `  maple view session.pcapng --layouts new.layout --unredacted
  maple view --interface eth0 --capture-filter 'tcp portrange 7575-8585'
  ssh server tcpdump -U -w - tcp port 7575 | maple view -`,
		Args: cobra.ArbitraryArgs,
		RunE: f.run,
	}
	f.console.attach(cmd)
	f.source.register(cmd, own)
	flags := cmd.Flags()
	flags.StringVar(&f.device, "interface", "", "capture on the interface `NAME`, with dumpcap or tcpdump")
	flags.StringVar(&f.filter, "capture-filter", "", "capture only what this `FILTER` matches (default: tcp)")
	flags.StringVar(&f.title, "title", "", "`TEXT` at the top of the page")
	f.page.register(cmd)
	return cmd
}

func (f *viewCommandFlags) check(cmd *cobra.Command, paths []string) error {
	capturing := cmd.Flags().Changed("interface")
	switch {
	case capturing == (len(paths) > 0):
		return usageErrorf("give either files, - for standard input, or --interface NAME")
	case capturing && f.device == "":
		return usageErrorf("--interface needs a name: 'dumpcap -D' or 'tcpdump -D' lists them")
	case !capturing && f.filter != "":
		return usageErrorf("--capture-filter needs --interface")
	case len(slices.Compact(slices.Sorted(slices.Values(paths)))) < len(paths):
		return usageErrorf("a file is given twice")
	}
	for _, path := range paths {
		if _, err := os.Stat(path); err != nil && path != "-" {
			return err
		}
	}
	return f.page.check(cmd)
}

func (f *viewCommandFlags) run(cmd *cobra.Command, paths []string) error {
	if err := f.check(cmd, paths); err != nil {
		return err
	}
	r, err := f.source.reader(cmd)
	if err != nil {
		return err
	}
	if _, err := r.inputs(paths); err != nil { // with --join, it also joins the files of a folder
		return err
	}
	config := f.page.config(cmd, &f.source.gameFlags, r.config)
	config.Title, config.Options = f.title, r.options
	v, err := view.Start(config)
	if err != nil {
		return err
	}
	defer v.Close()
	printViewAddress(cmd, v)

	// The page stays after the input has ended or failed, unless there is nothing to show.
	inputs := f.inputs(v, r, paths)
	results := make(chan error, len(inputs))
	for _, read := range inputs {
		go func() { results <- read(cmd.Context()) }()
	}
	for left := len(inputs); left > 0; left-- {
		err := <-results
		if err != nil && left == 1 && v.SessionCount() == 0 {
			return err
		}
		if err != nil {
			config.Logger.Warn(err.Error())
		}
	}
	<-cmd.Context().Done()
	return nil
}

// An input feeds the view until it is at its end or ctx is.
type input func(ctx context.Context) error

func (f *viewCommandFlags) inputs(v *view.View, r *reader, paths []string) (inputs []input) {
	if f.device != "" {
		return []input{func(ctx context.Context) error { return v.Capture(ctx, f.device, f.filter) }}
	}
	if r.joined != nil {
		return []input{readOnce(v, r, "the joined files")}
	}
	var files []string
	for _, path := range paths {
		if path == "-" || isStream(path) && !folders.IsFolder(path) {
			inputs = append(inputs, readOnce(v, r, path))
		} else {
			files = append(files, path)
		}
	}
	if files != nil {
		inputs = append(inputs, func(ctx context.Context) error { return v.Follow(ctx, files...) })
	}
	return inputs
}

func readOnce(v *view.View, r *reader, path string) input {
	name := path
	if path == "-" {
		name = "standard input"
	}
	return func(ctx context.Context) error {
		// Opening a named pipe waits for its writer, and an interrupt must not.
		result := make(chan error, 1)
		go func() {
			in, done, err := r.open(path)
			if err == nil {
				err = v.Read(ctx, name, in)
				done()
			}
			result <- err
		}()
		select {
		case err := <-result:
			return err
		case <-ctx.Done():
			return nil
		}
	}
}
