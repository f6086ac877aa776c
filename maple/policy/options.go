package policy

// An Option changes what a policy serves. A policy ignores the options of other policies,
// so you can give the same list to all.
type Option func(*settings)

type settings struct {
	lastItem, anyInventory bool
	offers                 []Offer
	experienceRate         float64
}

func settingsOf(options []Option) settings {
	var s settings
	for _, option := range options {
		option(&s)
	}
	return s
}

// AllowLastItem lets [UseItem] empty a slot in protocol 300, where no recording shows
// how a server does that. In v83 it always may.
func AllowLastItem() Option { return func(s *settings) { s.lastItem = true } }

// AllowAnyInventory lets [MoveItem] move more than equipment in protocol 300, where no
// recording shows it. In v83 it always may.
func AllowAnyInventory() Option { return func(s *settings) { s.anyInventory = true } }

// WithOffers adds to the offers that [AcquireItem] accepts.
func WithOffers(offers ...Offer) Option {
	return func(s *settings) { s.offers = append(s.offers, offers...) }
}

// WithExperienceRate makes [MobHealthWith] multiply a mob's experience by rate, whatever the traffic shows.
// A rate that is not above 0 is ignored.
func WithExperienceRate(rate float64) Option {
	return func(s *settings) {
		if rate > 0 {
			s.experienceRate = rate
		}
	}
}
