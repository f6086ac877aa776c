package mobmove

import (
	"fmt"

	"github.com/maplewire/maplewire/maple/fold"
)

// Why a decision cannot be carried out.
const (
	NoMob           fold.Reason = "no_active_mob"
	SeveralMobs     fold.Reason = "several_active_mobs"
	MobLeft         fold.Reason = "mob_left" // between planning and a packet
	PositionUnknown fold.Reason = "position_unknown"
	WrongFoothold   fold.Reason = "foothold_mismatch"
	NoEvidence      fold.Reason = "no_evidence"
	Unreachable     fold.Reason = "target_unreachable"
	Ambiguous       fold.Reason = "ambiguous_path"
	SingleStep      fold.Reason = "single_step"
	SearchTooWide   fold.Reason = "search_too_wide"
	OutOfRange      fold.Reason = "out_of_range"
)

// An Error says why a decision cannot be carried out.
type Error struct {
	// Decision counts from 1.
	Decision int         `json:"decision_index"`
	Reason   fold.Reason `json:"reason"`
	Text     string      `json:"message"`
}

// Error returns the decision's number and the text.
func (e *Error) Error() string {
	return fmt.Sprintf("mob movement decision %d: %s", e.Decision, e.Text)
}

func refuse(reason fold.Reason, format string, args ...any) *Error {
	return &Error{Reason: reason, Text: fmt.Sprintf(format, args...)}
}
