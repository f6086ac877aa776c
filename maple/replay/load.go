package replay

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"sync/atomic"

	"github.com/maplewire/maplewire/maple"
	"github.com/maplewire/maplewire/maple/capture"
	"github.com/maplewire/maplewire/maple/cipher"
	"github.com/maplewire/maplewire/maple/fold"
	"github.com/maplewire/maplewire/maple/frame"
	"github.com/maplewire/maplewire/maple/packet"
)

// ErrChooseStream is wrapped by the error of [Load] when a file has several connections
// and no stream was given.
var ErrChooseStream = errors.New("choose one by its stream number")

// Load reads one stream of any file that package capture reads. A negative stream means
// the file's only game session or, if it has none, its only stream.
func Load(ctx context.Context, path string, stream int) (*Source, error) {
	return new(Loader).Load(ctx, path, stream)
}

// A Loader reads sources, each stream only once. The zero value is ready. It is not safe
// for concurrent use.
type Loader struct {
	// Stages, if set, replaces the default stages, up to and including the fold.
	Stages maple.Middleware
	// Options configures reading. Its Select, Raw, Workers and ReadAhead are ignored.
	Options capture.Options
	// Warn, if set, receives the warnings about a file that could still be read.
	Warn func(path string, warning maple.Finding)

	loaded map[place]*Source
}

type place struct {
	path   string
	stream int
}

// Load is like the function [Load], but reads each stream only once.
func (l *Loader) Load(ctx context.Context, path string, stream int) (*Source, error) {
	if source := l.loaded[place{path, stream}]; source != nil {
		return source, nil
	}
	sources, err := l.read(ctx, path, stream, stream >= 0)
	if _, none := errors.AsType[*capture.NoSessionError](err); none && stream < 0 {
		sources, err = l.read(ctx, path, stream, true)
	}
	switch {
	case err != nil:
		return nil, err
	case len(sources) > 1 && stream < 0:
		return nil, fmt.Errorf("the file has %d connections: %w", len(sources), ErrChooseStream)
	case l.loaded == nil:
		l.loaded = map[place]*Source{}
	}
	l.loaded[place{path, stream}] = sources[0]
	return sources[0], nil
}

// LoadAll reads every game session of a file, by stream number. Together they may take 256 MiB.
func (l *Loader) LoadAll(ctx context.Context, path string) ([]*Source, error) {
	return l.read(ctx, path, -1, false)
}

// Frame returns the plaintext that a reference names.
func (l *Loader) Frame(ctx context.Context, ref Ref) ([]byte, error) {
	source, err := l.Load(ctx, ref.Path, ref.Stream)
	if err != nil {
		return nil, err
	}
	return ref.From(source)
}

func (l *Loader) read(ctx context.Context, path string, stream int, raw bool) (sources []*Source, err error) {
	options, stages := l.Options, l.Stages
	options.Raw, options.Workers, options.ReadAhead = raw, 0, false
	options.Select = func(n int, _, _ netip.AddrPort) bool { return stream < 0 || n == stream }
	if stages == nil {
		stages = maple.Chain(frame.Split(), cipher.Decrypt(options.Overrides...), packet.Decode(), fold.Track())
	}
	keep := collect(func(s *Source) { sources = append(sources, s) }, new(atomic.Int64))
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	read, err := options.ServeFile(ctx, path, stages.Then(stopWhenFull(keep, stop)))
	if errors.Is(context.Cause(ctx), errTooLarge) {
		return nil, errTooLarge
	}
	if err == nil && l.Warn != nil {
		for _, warning := range read.Warnings {
			l.Warn(path, warning)
		}
	}
	slices.SortStableFunc(sources, func(a, b *Source) int { return cmp.Compare(a.info.Stream, b.info.Stream) })
	return sources, err
}

// stopWhenFull ends the whole reading when h can hold no more, since the rest of the file is then of no use.
func stopWhenFull(h maple.Handler, stop context.CancelCauseFunc) maple.Handler {
	return maple.HandlerFunc(func(w maple.Writer, m maple.Message) error {
		err := h.ServeMessage(w, m)
		if errors.Is(err, errTooLarge) {
			stop(err)
		}
		return err
	})
}
