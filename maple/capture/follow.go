package capture

import (
	"context"
	"errors"
	"io"
	"time"
)

const followInterval = 20 * time.Millisecond

// Follow returns a reader of a file that is still being written, such as the transcript of
// a live session. At the file's end it waits for more, until ctx is done.
func Follow(ctx context.Context, file io.Reader) io.Reader {
	return readerFunc(func(p []byte) (int, error) {
		for {
			if n, err := file.Read(p); !errors.Is(err, io.EOF) {
				return n, err
			} else if n > 0 {
				return n, nil
			}
			select {
			case <-ctx.Done():
				return 0, context.Cause(ctx)
			case <-time.After(followInterval):
			}
		}
	})
}

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(p []byte) (int, error) { return f(p) }
