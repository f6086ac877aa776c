package view

import (
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/maplewire/maplewire/maple"
	"github.com/maplewire/maplewire/maple/games"
)

// A source is a recording that the view reads itself.
type source struct {
	name  string
	notes []note // guarded by the view's lock
}

// A note is a line at the top of the page.
type note struct {
	Severity maple.Severity `json:"severity"` // empty for plain information
	Text     string         `json:"text"`
}

func (s *source) label() string {
	if s == nil {
		return ""
	}
	return s.name
}

func (v *View) newSource(name string) *source {
	s := &source{name: name}
	v.mu.Lock()
	defer v.mu.Unlock()
	v.sources = append(v.sources, s)
	return s
}

func (v *View) notes() (notes []note) {
	v.mu.Lock()
	defer v.mu.Unlock()
	for _, s := range v.sources {
		notes = append(notes, s.notes...)
	}
	return notes
}

// setNotes also logs the problems that are new.
func (v *View) setNotes(s *source, notes ...note) {
	v.mu.Lock()
	before := s.notes
	s.notes = notes
	v.mu.Unlock()
	for _, n := range notes {
		if n.Severity != "" && !slices.Contains(before, n) {
			v.config.Logger.Warn(n.Text)
		}
	}
}

func (s *source) note(severity maple.Severity, text string) note {
	return note{severity, s.name + ": " + text}
}

// Read shows the sessions of a recording as its bytes arrive, and returns at its end. It takes every
// format that package capture reads. name stands for the recording on the page. When ctx ends, the
// caller must also end a read of r that is blocked.
func (v *View) Read(ctx context.Context, name string, r io.Reader) error {
	s := v.newSource(name)
	notes, err := v.read(ctx, s, r)
	if err != nil {
		return v.fail(s, err)
	}
	v.setNotes(s, append(notes, s.note("", "the input has ended"))...)
	return nil
}

// fail puts an error on the page, and returns it with the source's name. The caller reports it.
func (v *View) fail(s *source, err error) error {
	v.mu.Lock()
	defer v.mu.Unlock()
	s.notes = []note{s.note(maple.Issue, err.Error())}
	return fmt.Errorf("%s: %w", s.name, err)
}

// read returns the recording's warnings. The end of ctx is no error.
func (v *View) read(ctx context.Context, s *source, r io.Reader) (warnings []note, err error) {
	options := v.config.Options
	options.Workers, options.ReadAhead = 0, false // workers wait for a full batch
	summary, err := v.stages.Load().config.Serve(ctx, options, r, func(g games.Game) maple.Handler {
		return g.Decode.Then(v.gather(g.Name, s))
	})
	if ctx.Err() != nil {
		return nil, nil //nolint:nilerr // the user has stopped the view
	}
	for _, warning := range summary.Warnings {
		warnings = append(warnings, s.note(warning.Severity, warning.Text))
	}
	return warnings, err
}
