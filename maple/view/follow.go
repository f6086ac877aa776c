package view

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"sync"
	"time"

	"github.com/maplewire/maplewire/internal/folders"
	"github.com/maplewire/maplewire/maple"
	"github.com/maplewire/maplewire/maple/capture"
)

const (
	// Files are polled, because network drives and Windows do not report every append.
	pollInterval = 100 * time.Millisecond
	// A file that has not grown for idleLimit counts as finished, until it grows again.
	idleLimit = 2 * time.Minute
	// A file under leastToFollow bytes is read again at each change, since its format may not show yet.
	leastToFollow = 1024
)

// Follow shows the recordings in files, and what is later added to them, until ctx ends. A folder stands
// for the recordings that are in or below it now. A file that is replaced or cut is read again. A file that
// cannot be read gets a note on the page, and Follow returns an error only if that is true of them all.
func (v *View) Follow(ctx context.Context, paths ...string) error {
	named, err := folders.Expand(paths...)
	if err != nil {
		return err
	}
	var files []*followedFile
	var errs []error
	for _, file := range named { // one after the other, so that the sessions have a fixed order
		f := &followedFile{view: v, source: v.newSource(file.Path), path: file.Path}
		switch err := f.read(ctx, false); {
		case file.IsStranger(err):
		case f.isUnusable(err):
			errs = append(errs, v.fail(f.source, err))
		default:
			files = append(files, f)
		}
	}
	if len(named) > 0 && len(files)+len(errs) == 0 {
		return fmt.Errorf("found no recording among %d files", len(named))
	}
	if len(files) == 0 {
		return errors.Join(errs...)
	}
	for _, err := range errs {
		v.config.Logger.Warn(err.Error())
	}
	var following sync.WaitGroup
	for _, f := range files {
		following.Go(func() { f.follow(ctx) })
	}
	following.Wait()
	return nil
}

// A followedFile is first read as a finished file, because only the end of the input brings out
// what the capture reader holds back. If it then grows, it is read again, and kept open.
type followedFile struct {
	view   *View
	source *source
	path   string
	seen   fs.FileInfo // the file as the latest reading left it
}

func (f *followedFile) isUnusable(err error) bool {
	return f.seen == nil || errors.Is(err, capture.ErrNoCapture) && f.seen.Size() > 0
}

func (f *followedFile) follow(ctx context.Context) {
	for sleep(ctx, pollInterval) {
		now, err := os.Stat(f.path)
		if err != nil || isUnchanged(f.seen, now) {
			continue // a file that is gone may come back
		}
		grows := os.SameFile(f.seen, now) && now.Size() > f.seen.Size() && now.Size() >= leastToFollow
		f.seen = now
		f.view.history.forget(f.source)
		if err := f.read(ctx, grows); f.isUnusable(err) || errors.Is(err, fs.ErrPermission) {
			f.view.config.Logger.Warn(f.view.fail(f.source, err).Error())
		}
	}
}

func isUnchanged(before, now fs.FileInfo) bool {
	return os.SameFile(before, now) && before.Size() == now.Size() && before.ModTime().Equal(now.ModTime())
}

func (f *followedFile) read(ctx context.Context, keepOpen bool) error {
	file, err := os.Open(f.path)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	if !info.Mode().IsRegular() {
		return errors.New("not a regular file")
	}
	f.seen = info
	var in io.Reader = file
	if keepOpen {
		f.view.setNotes(f.source)
		in = &tail{ctx: ctx, of: f, file: file}
	}
	notes, err := f.view.read(ctx, f.source, in)
	if f.isUnusable(err) {
		return err
	}
	if err != nil { // such as no session yet
		notes = append(notes, f.source.note(maple.Warning, err.Error()))
	}
	f.view.setNotes(f.source, notes...)
	return nil
}

// A tail reads a file, and at its end waits for more.
type tail struct {
	ctx    context.Context //nolint:containedctx // Read has no other way to get it
	of     *followedFile
	file   *os.File
	offset int64
	ended  bool
}

func (t *tail) Read(p []byte) (int, error) {
	for idle := time.Duration(0); !t.ended; idle += pollInterval {
		n, err := t.file.Read(p)
		t.offset += int64(n)
		if !errors.Is(err, io.EOF) {
			return n, err
		}
		t.ended = idle >= idleLimit || !sleep(t.ctx, pollInterval) || t.wasReplaced()
	}
	return 0, io.EOF
}

// wasReplaced also notes how the file looks while all of it has been read.
func (t *tail) wasReplaced() bool {
	now, err := os.Stat(t.of.path)
	if err != nil {
		return false // it was deleted or renamed, and its writer may still have it open
	}
	if !os.SameFile(t.of.seen, now) || now.Size() < t.offset {
		return true
	}
	if now.Size() == t.offset {
		t.of.seen = now
	}
	return false
}

// sleep reports whether ctx has lasted.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}
