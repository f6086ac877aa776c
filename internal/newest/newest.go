// Package newest shows the status of the newest connection to other goroutines.
package newest

import "sync/atomic"

// A Board holds one value: the latest from its newest writer. The zero value is ready.
type Board[T any] struct {
	cell atomic.Pointer[atomic.Pointer[T]]
}

// Claim shows first, and returns the function that replaces it until the next Claim.
func (b *Board[T]) Claim(first T) (show func(T)) {
	cell := new(atomic.Pointer[T])
	cell.Store(&first)
	b.cell.Store(cell)
	return func(v T) { cell.Store(&v) }
}

// Get returns what is shown, which is zero before the first Claim.
func (b *Board[T]) Get() (v T) {
	if cell := b.cell.Load(); cell != nil {
		v = *cell.Load()
	}
	return v
}
