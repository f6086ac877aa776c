package wowfold

import (
	"github.com/maplewire/maplewire/maple/wow/wowpacket"
)

// ReadyCheckRequested says that the player has asked for a ready check.
type ReadyCheckRequested struct{}

// EventKind returns "ready_check_requested".
func (*ReadyCheckRequested) EventKind() string { return "ready_check_requested" }

// ReadyCheckStarted says that the server wants the player's answer.
type ReadyCheckStarted struct {
	Initiator  wowpacket.GUID `json:"initiator" redact:"guid"` // zero in 1.12.1
	DurationMS int64          `json:"duration_ms,omitzero"`    // 11.2
}

// EventKind returns "ready_check_started".
func (*ReadyCheckStarted) EventKind() string { return "ready_check_started" }

// ReadyCheckAnswered is an answer: the player's own, or one that the server passes
// on.
type ReadyCheckAnswered struct {
	Player wowpacket.GUID `json:"player" redact:"guid"`
	Ready  bool           `json:"ready"`
}

// EventKind returns "ready_check_answered".
func (*ReadyCheckAnswered) EventKind() string { return "ready_check_answered" }

// ReadyCheckFinished says that a ready check is over.
type ReadyCheckFinished struct{}

// EventKind returns "ready_check_finished".
func (*ReadyCheckFinished) EventKind() string { return "ready_check_finished" }

// RaidTargetRequested says that the player has asked to place an icon, or for the
// list.
type RaidTargetRequested struct {
	Icon   wowpacket.Icon `json:"icon"`
	Target wowpacket.GUID `json:"target" redact:"guid"`
}

// EventKind returns "raid_target_requested".
func (*RaidTargetRequested) EventKind() string { return "raid_target_requested" }

// RaidTargetsListed gives the unit that has each icon. A [RaidTargetChanged] follows
// for each that is new.
type RaidTargetsListed struct {
	Targets [8]wowpacket.GUID `json:"targets" redact:"guid"`
}

// EventKind returns "raid_targets_listed".
func (*RaidTargetsListed) EventKind() string { return "raid_targets_listed" }

// RaidTargetChanged says that an icon has moved.
type RaidTargetChanged struct {
	Icon   wowpacket.Icon `json:"icon"`
	Target wowpacket.GUID `json:"target" redact:"guid"` // zero if it is cleared
	Setter wowpacket.GUID `json:"setter" redact:"guid"` // from 3.3.5a on
}

// EventKind returns "raid_target_changed".
func (*RaidTargetChanged) EventKind() string { return "raid_target_changed" }

// LeaderChanged says that the group has a new leader.
type LeaderChanged struct {
	Name   string         `json:"name" redact:"length"`
	Leader wowpacket.GUID `json:"leader" redact:"guid"` // zero unless a member other than the player has that name
}

// EventKind returns "leader_changed".
func (*LeaderChanged) EventKind() string { return "leader_changed" }

// GroupChanged gives the new state of the player's group.
type GroupChanged struct {
	Group *Group `json:"group"` // nil if the player has left it
}

// EventKind returns "group_changed".
func (*GroupChanged) EventKind() string { return "group_changed" }
