package fold

import (
	"maps"
	"slices"

	"github.com/maplewire/maplewire/maple"
	"github.com/maplewire/maplewire/maple/correlate"
	"github.com/maplewire/maplewire/maple/packet"
)

// A Phase is how far a connection has come. Phases have no fixed order: any phase may follow any other.
type Phase string

// Connected is the first phase of either kind of connection.
const Connected Phase = "connected"

// The phases of a world connection.
const (
	EntryRequested Phase = "entry_requested"
	FieldLoading   Phase = "field_loading"
	Active         Phase = "active"
	ExitRequested  Phase = "exit_requested"
	Terminated     Phase = "terminated" // the server has sent the client elsewhere
)

// WorldState is what a world connection has shown so far.
type WorldState struct {
	Phase Phase `json:"phase"`
	// CharacterID is that of the player's own character, or 0.
	CharacterID packet.CharacterID `json:"entry_character_id" redact:"present"`
	Links

	// FieldEpoch counts the fields entered. FieldKey is the number that the server
	// gave this one, which requests must repeat.
	FieldEpoch  int           `json:"field_epoch"`
	FieldKey    Maybe[int]    `json:"field_key"`
	LoadStage   Maybe[int]    `json:"field_load_stage"`
	MapID       Maybe[uint32] `json:"map_id"`
	PortalIndex Maybe[int]    `json:"portal_index"`
	// ServerTime is the server's clock on entering the field.
	ServerTime Maybe[packet.FileTime] `json:"server_time"`

	Player      Player      `json:"player"`
	Inventory   Inventory   `json:"inventory"`
	Progression Progression `json:"progression"`
	Keymap      Keymap      `json:"keymap"`
	Chair       Chair       `json:"chair"`
	Economy
	// LifePosition is where the last [packet.LifeMove] in this field ended.
	LifePosition Maybe[packet.Point] `json:"life_position"`
	Social

	// These five are nil until the traffic shows them, which only v83 does.
	TotalStats *TotalStats `json:"total_stats"`
	Buffs      *Buffs      `json:"buffs"`
	Cooldowns  *Cooldowns  `json:"cooldowns"`
	Quests     *Quests     `json:"quests"`
	Pets       *Pets       `json:"pets"`
	// Summons are those of all players on the field.
	Summons map[packet.SummonID]*Summon `json:"summons" redact:"summon"`

	// FieldComplete says that the field was followed from its start, so the next five maps list everything on it.
	FieldComplete bool                                 `json:"field_complete"`
	NPCs          map[packet.NPCID]*NPC                `json:"npcs" redact:"npc"`
	Mobs          map[packet.MobID]*Mob                `json:"mobs" redact:"mob"`
	Players       map[packet.CharacterID]*RemotePlayer `json:"observed_remote_players" redact:"player"`
	Drops         map[packet.DropID]*Drop              `json:"field_drops" redact:"drop"`
	Reactors      map[packet.ReactorID]*Reactor        `json:"reactors" redact:"reactor"`

	// PickupEffects and MobAckValues are learnt from the traffic, by template. An item
	// whose pickups disagree has the zero effect.
	PickupEffects map[uint32]PickupEffect `json:"item_pickup_item_effects_by_template"`
	MobAckValues  map[uint32]int          `json:"mob_ack_values_by_template"`

	Correlations *correlate.Set `json:"correlations"`
	// Rejections counts [Rejection] events by policy.
	Rejections map[string]int `json:"policy_rejections"`
	// Counters counts unusual cases that do not cause a finding, such as "unknown_mobs".
	Counters map[string]int `json:"counters"`
	Packets  PacketCounts   `json:"packets_by_direction"`
	FrameTotals

	// Unread counts the packets that the fold could not read, and that may have changed the
	// state. Its keys are such as "server:0x00F2".
	Unread map[string]int `json:"unread_packets,omitempty"`

	// Gaps counts the places where bytes are missing, a late start included.
	Gaps int `json:"gaps"`
	// BeforeGap is set once a gap has made the fold forget the character.
	BeforeGap           *LastKnown `json:"before_gap,omitempty"`
	TerminationReceived bool       `json:"termination_received"`
	TransportClosed     bool       `json:"transport_closed"`

	data           GameData
	seenMobs       fading[packet.MobID, seenMob]
	experienceRate float64 // 0 until a kill shows it
	equipBonuses   equipBonuses
}

// PacketCounts counts a session's frames.
type PacketCounts struct {
	FromClient int `json:"client_to_server"`
	FromServer int `json:"server_to_client"`
}

func (c *PacketCounts) count(dir maple.Direction) {
	if dir == maple.ClientToServer {
		c.FromClient++
	} else {
		c.FromServer++
	}
}

// World returns the live state of a world connection, as it is after the message
// being served. It belongs to the fold: read it in the session's turn or after the
// session has ended, never change it, and take a [WorldState.Snapshot] to keep it.
func World(s *maple.Session) *WorldState { return &folders.Get(s).world }

// Snapshot returns a deep copy, which later traffic does not change.
func (w *WorldState) Snapshot() *WorldState {
	c := *w
	c.Inventory, c.BeforeGap = w.Inventory.clone(), w.BeforeGap.clone()
	c.Progression.SkillLevels, c.Keymap.Keys = maps.Clone(w.Progression.SkillLevels), maps.Clone(w.Keymap.Keys)
	c.NPCs, c.Mobs, c.Players = cloneAll(w.NPCs), cloneAll(w.Mobs), cloneAll(w.Players)
	c.Drops, c.Reactors = cloneAll(w.Drops), cloneAll(w.Reactors)
	for _, mob := range c.Mobs {
		mob.StatusBits = slices.Clone(mob.StatusBits)
	}
	c.PickupEffects, c.MobAckValues = maps.Clone(w.PickupEffects), maps.Clone(w.MobAckValues)
	c.Rejections, c.Counters = maps.Clone(w.Rejections), maps.Clone(w.Counters)
	c.Unread = maps.Clone(w.Unread)
	c.seenMobs.newer, c.seenMobs.older = maps.Clone(w.seenMobs.newer), maps.Clone(w.seenMobs.older)
	c.cloneCharacter()
	c.Economy = w.cloneEconomy()
	c.FrameTotals = w.cloneTotals()
	c.Social = w.cloneSocial()
	c.Links = w.cloneLinks()
	c.Correlations = w.Correlations.Snapshot()
	return &c
}

func cloneAll[K comparable, V any](things map[K]*V) map[K]*V {
	copies := maps.Clone(things)
	for id, thing := range copies {
		copies[id] = new(*thing)
	}
	return copies
}

// A Position is a place on the map, if it is known.
type Position struct {
	X Maybe[int] `json:"x"`
	Y Maybe[int] `json:"y"`
}

func at(p packet.Point) Position { return Position{known(p.X), known(p.Y)} }

// Point returns the place and whether it is known.
func (p Position) Point() (packet.Point, bool) {
	return packet.Point{X: p.X.Value, Y: p.Y.Value}, p.X.Known
}

// moveTo sets the position and returns the change.
func (p *Position) moveTo(to packet.Point) Change[packet.Point] {
	from, ok := p.Point()
	*p = at(to)
	return Change[packet.Point]{Previous: Maybe[packet.Point]{from, ok}, Current: to}
}

// WithWorld starts each session from a copy of state and its game data, instead of from an empty state.
// Pending requests are not copied.
func WithWorld(state *WorldState) Option {
	state = state.Snapshot()
	return func(c *config) { c.world, c.data = state, state.data }
}
