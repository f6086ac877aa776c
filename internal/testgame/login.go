package testgame

import (
	"github.com/maplewire/maplewire/maple"
	"github.com/maplewire/maplewire/maple/mapletest"
	"github.com/maplewire/maplewire/maple/packet"
)

// An Account is what the login server stores about a user.
type Account struct {
	Password   string
	Characters []packet.Character

	name, pin, pic           string
	acceptedTerms, hasGender bool
}

// A visitor is a login connection.
type visitor struct{ account *Account }

// loginOpening is what the login server says unasked. Protocol 300 has no request for any of it, and so
// has only one account.
func (g *Game) loginOpening() *mapletest.Recording {
	opening := mapletest.NewRecording(g.Protocol, packet.Login)
	if g.Protocol != packet.Classic300 {
		return opening
	}
	only := new(Account)
	g.visitors.New = func(*maple.Session) *visitor { return &visitor{only} }
	return opening.Add(&packet.IndexedTexts{Entries: []packet.IndexedText{{Text: "probe"}}},
		&packet.IndexedValues{Entries: []packet.IndexedValue{{}}},
		&packet.AccountResult{AccountID: 1, Name: "only"}, g.grove(), &packet.WorldListEnd{})
}

func (g *Game) grove() *packet.WorldRecord {
	channels := []packet.Channel{{ID: 0, Population: int(g.newID())}, {ID: 1}}
	return &packet.WorldRecord{ID: 1, Name: "Grove", Flag: 1, Channels: channels}
}

func (g *Game) verdict(a *Account) []maple.Packet {
	const termsNotAccepted, genderNotSet = 23, 10
	if g.Inquisitive && !a.acceptedTerms {
		return reply(&packet.AccountResult{Result: termsNotAccepted})
	}
	result := &packet.AccountResult{AccountID: packet.AccountID(g.newID()), Name: a.name, AskPIN: g.Inquisitive}
	if g.Inquisitive && !a.hasGender {
		result.Gender = genderNotSet
	}
	return reply(result)
}

func (g *Game) authenticating() maple.Middleware {
	const wrongPassword = 4
	const pinMissing, pinWrong, pinWanted = 1, 2, 4
	return maple.Chain(
		answer(g, func(s *maple.Session, _ *Account, p *packet.Credentials) []maple.Packet {
			if g.Accounts[p.Account] == nil {
				g.Accounts[p.Account] = &Account{Password: p.Password}
			}
			account := g.Accounts[p.Account]
			if account.Password != p.Password {
				return reply(&packet.AccountResult{Result: wrongPassword})
			}
			account.name, g.visitors.Get(s).account = p.Account, account
			return g.verdict(account)
		}),
		answer(g, func(_ *maple.Session, a *Account, p *packet.AcceptTerms) []maple.Packet {
			a.acceptedTerms = p.Accepted
			return g.verdict(a)
		}),
		answer(g, func(_ *maple.Session, a *Account, p *packet.SetGender) []maple.Packet {
			a.hasGender = p.Confirmed
			return g.verdict(a)
		}),
		answer(g, func(_ *maple.Session, a *Account, p *packet.PINRequest) []maple.Packet {
			switch {
			case a.pin == "":
				return reply(&packet.PINResult{Mode: pinMissing})
			case p.Step == 1:
				return reply(&packet.PINResult{Mode: pinWanted})
			case p.PIN != a.pin:
				return reply(&packet.PINResult{Mode: pinWrong})
			default:
				return reply(&packet.PINResult{})
			}
		}),
		answer(g, func(s *maple.Session, a *Account, p *packet.RegisterPIN) []maple.Packet {
			a.pin = p.PIN
			g.visitors.Get(s).account = nil // logged out
			return reply(&packet.PINRegistered{})
		}),
	)
}

func (g *Game) choosing() maple.Middleware {
	return maple.Chain(
		answer(g, func(*maple.Session, *Account, *packet.WorldListRequest) []maple.Packet {
			return reply(g.grove(), &packet.WorldListEnd{})
		}),
		answer(g, func(_ *maple.Session, _ *Account, p *packet.SelectWorld) []maple.Packet {
			return reply(&packet.WorldStatus{},
				&packet.ChannelTransition{}, &packet.ChannelTransition{Stage: 1, WorldID: p.WorldID})
		}),
		answer(g, func(_ *maple.Session, a *Account, _ *packet.SelectChannel) []maple.Packet {
			return reply(&packet.CharacterList{Characters: a.Characters, PIC: g.picMode(a)})
		}),
		answer(g, func(_ *maple.Session, _ *Account, p *packet.CheckName) []maple.Packet {
			result := &packet.NameResult{Name: p.Name}
			for _, other := range g.Characters {
				result.Taken = result.Taken || other.Stats.Name == p.Name
			}
			return reply(result)
		}),
		answer(g, g.create),
		answer(g, func(_ *maple.Session, a *Account, p *packet.SelectCharacter) []maple.Packet {
			if p.RegisterPIC && a.pic == "" {
				a.pic = p.PIC
			}
			if p.PIC != a.pic {
				return reply(&packet.PICRefused{})
			}
			return reply(&packet.Handoff{Endpoint: g.World, CharacterID: p.CharacterID})
		}),
	)
}

func (g *Game) picMode(a *Account) packet.PICMode {
	switch {
	case !g.Inquisitive:
		return packet.PICOff
	case a.pic == "":
		return packet.PICRegister
	default:
		return packet.PICAsk
	}
}

func (g *Game) create(_ *maple.Session, a *Account, p *packet.CreateCharacter) []maple.Packet {
	stats := packet.CharacterStats{
		ID: packet.CharacterID(g.newID()), Name: p.Name, Face: p.Face, Hair: p.Hair,
		Level: 1, HP: 20, MaxHP: 500, MapID: FirstMap,
	}
	potion := []packet.HeldItem{{Slot: 1, Item: packet.Item{ID: RedPotion, Quantity: 1}}}
	g.Characters[stats.ID] = &packet.CharacterData{Stats: stats, Inventory: packet.Inventory{Use: potion}}
	character := packet.Character{Stats: stats, Look: packet.Look{Face: p.Face, Hair: p.Hair}}
	a.Characters = append(a.Characters, character)
	return reply(&packet.CharacterCreated{Character: character})
}
