package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/maplewire/maplewire/internal/lazyregexp"
	"github.com/maplewire/maplewire/maple"
	"github.com/maplewire/maplewire/maple/games"
	"github.com/maplewire/maplewire/maple/packet"
	"github.com/maplewire/maplewire/maple/policy"
)

// An Option adds a part of your own to the command.
type Option func(*parts)

// WithGame adds a game, or replaces the built-in one of the same name. The commands that read
// recordings find its sessions, and --protocol takes its versions.
func WithGame(game games.Game) Option {
	return func(p *parts) { p.config.Games = append(p.config.Games, game) }
}

// WithVersion adds a MapleStory version or fork to every command, and to what --protocol takes.
// A fork serves the sessions of its base. Of several forks of one base, the last does, unless
// --protocol names another.
func WithVersion(v *packet.Version) Option {
	return func(p *parts) { p.config.Versions = append(p.config.Versions, v) }
}

// WithPolicy adds a MapleStory policy, or replaces the built-in one of the same name. For the
// name "my-shop", replay gets the flag --reactive-my-shop-responses, and serve and parity take
// --policy my-shop. Give [policy.New] the same name with underscores, "my_shop", so that the
// HTTP status has its counts.
func WithPolicy(name string, stage maple.Middleware) Option {
	entry := policy.CatalogEntry{Name: snakeCase(name), Answers: "requests with the policy " + name, Stage: stage}
	return func(p *parts) { p.policies = append(p.policies, entry) }
}

// parts are what the options have added.
type parts struct {
	config   games.Config
	policies []policy.CatalogEntry

	protocolNames []string
}

var policyName = lazyregexp.New(`^[a-z][a-z0-9_]*$`)

func (p *parts) check() error {
	seen := map[string]bool{}
	for _, entry := range p.policies {
		switch {
		case !policyName().MatchString(entry.Name) || entry.Name == allPolicies:
			return fmt.Errorf("policy %q: use lower-case letters, digits and hyphens, and not the name all", entry.Name)
		case entry.Stage == nil:
			return fmt.Errorf("policy %q is nil", entry.Name)
		case seen[entry.Name]:
			return fmt.Errorf("two policies are named %q", entry.Name)
		}
		seen[entry.Name] = true
	}
	return p.config.Check()
}

// protocols returns the names that the help of --protocol lists.
func (p *parts) protocols() []string {
	if p.protocolNames == nil {
		p.protocolNames = p.config.Protocols()
	}
	return p.protocolNames
}

// catalog returns the user's policies, which get each request first, and then the built-in ones.
func (p *parts) catalog(options ...policy.Option) []policy.CatalogEntry {
	isReplaced := func(builtin policy.CatalogEntry) bool {
		return slices.ContainsFunc(p.policies, func(own policy.CatalogEntry) bool { return own.Name == builtin.Name })
	}
	return slices.Concat(p.policies, slices.DeleteFunc(policy.Catalog(options...), isReplaced))
}

func snakeCase(name string) string { return strings.ReplaceAll(name, "-", "_") }
func kebabCase(name string) string { return strings.ReplaceAll(name, "_", "-") }
