package games

import (
	"github.com/maplewire/maplewire/maple"
	"github.com/maplewire/maplewire/maple/cipher"
	"github.com/maplewire/maplewire/maple/packet"
)

// mapleStoryNames leaves out names that do not fit MapleStory, since they may be for another game, unless
// the protocol rules that out. misfit says why some were left out.
func (c Config) mapleStoryNames() (options []packet.Option, misfit error) {
	if c.Base != "" {
		return nil, nil // the names belong to movedVersion
	}
	_, err := cipher.Lookup(c.Protocol)
	isMapleStory := err == nil
	for _, names := range c.Names {
		option := packet.WithNames(names)
		if err := packet.Check(option); err != nil && !isMapleStory {
			misfit = err
			continue
		}
		options = append(options, option)
	}
	return options, misfit
}

// warnOfUnusedNames returns the stage that tells each MapleStory session of names that were left out.
func (c Config) warnOfUnusedNames() maple.Middleware {
	_, misfit := c.mapleStoryNames()
	if misfit == nil {
		return maple.Chain()
	}
	text := "a file of opcode names is not used: " + misfit.Error()
	return func(next maple.Handler) maple.Handler {
		return maple.HandlerFunc(func(w maple.Writer, m maple.Message) error {
			if err := next.ServeMessage(w, m); err != nil || m.Kind != maple.KindOpen {
				return err
			}
			warning := &maple.Finding{Severity: maple.Warning, Code: "names_unused", Frame: -1, Text: text}
			return next.ServeMessage(w, m.WithEvent(warning))
		})
	}
}
