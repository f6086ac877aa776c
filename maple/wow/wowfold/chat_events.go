package wowfold

import "github.com/maplewire/maplewire/maple/wow/wowpacket"

// A ChatLine is one line of chat.
type ChatLine struct {
	// Type is the version's own number. Kind is the same in every version: "say", "party",
	// "raid", "guild", "officer", "yell", "whisper", "whisper_sent", "emote", "system",
	// "channel", "monster_say", "monster_yell", "monster_emote", "monster_whisper",
	// "raid_warning", "battleground" or "other".
	Type     uint8  `json:"type"`
	Kind     string `json:"kind"`
	Language uint32 `json:"language"`
	// Addon marks the traffic of add-ons, which is not speech.
	Addon bool `json:"addon,omitzero"`
	// GM marks a line that came in a game master's packet.
	GM     bool           `json:"gm,omitzero"`
	Sender wowpacket.GUID `json:"sender" redact:"guid"`
	Target wowpacket.GUID `json:"target" redact:"guid"`
	// SenderName and TargetName are empty until the server has sent the name.
	SenderName string `json:"sender_name" redact:"length"`
	TargetName string `json:"target_name" redact:"length"`
	Channel    string `json:"channel" redact:"length"`
	Text       string `json:"text" redact:"length"`
}

// ChatReceived is a line from the server. The player's own lines come back in this way too.
type ChatReceived struct{ ChatLine }

// EventKind returns "chat_received".
func (*ChatReceived) EventKind() string { return "chat_received" }

// A Channel is a chat channel.
type Channel struct {
	Name string `json:"name" redact:"length"`
	// ID is zero for a channel that players have made, and always in 1.12.1.
	ID uint32 `json:"id"`
}

// ChannelJoined says that the player has joined a channel.
type ChannelJoined struct{ Channel }

// EventKind returns "channel_joined".
func (*ChannelJoined) EventKind() string { return "channel_joined" }

// ChannelLeft says that the player has left a channel.
type ChannelLeft struct{ Channel }

// EventKind returns "channel_left".
func (*ChannelLeft) EventKind() string { return "channel_left" }

// NameLearned gives the name of a character. It often comes after that character's first line.
type NameLearned struct {
	GUID wowpacket.GUID `json:"guid" redact:"guid"`
	Name string         `json:"name" redact:"length"`
}

// EventKind returns "name_learned".
func (*NameLearned) EventKind() string { return "name_learned" }

// Emoted says that a unit has used an emote, such as /dance.
type Emoted struct {
	Sender     wowpacket.GUID `json:"sender" redact:"guid"`
	Emote      uint32         `json:"emote"`
	TargetName string         `json:"target_name" redact:"length"`
}

// EventKind returns "emoted".
func (*Emoted) EventKind() string { return "emoted" }
