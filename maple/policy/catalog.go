package policy

import (
	"errors"
	"slices"

	"github.com/maplewire/maplewire/maple"
	"github.com/maplewire/maplewire/maple/fold"
	"github.com/maplewire/maplewire/maple/packet"
	"github.com/maplewire/maplewire/maple/wire"
)

// A CatalogEntry describes a policy, for a program that lets its user choose policies by name.
type CatalogEntry struct {
	// Name is that given to [New].
	Name string
	// Answers completes the sentence "It answers ...".
	Answers string
	Stage   maple.Middleware

	opcodes func(*wire.Table) []maple.Opcode
	// lacks returns what is missing from the game data, or "".
	lacks func(fold.GameData) string
}

// Catalog returns the policies of [All].
func Catalog(options ...Option) []CatalogEntry {
	return []CatalogEntry{
		{"item_use", "the use of a potion", UseItem(options...), opcodesOf[*packet.UseItem], lacksPotions},
		{"item_pickup", "the pickup of an item or mesos", Pickup(), opcodesOf[*packet.Pickup], nil},
		{
			"item_acquisition", "the claim to an offered item", AcquireItem(options...),
			opcodesOf[*packet.AcquireItem], nil,
		},
		{"client_recovery", "the recovery of HP or MP", Recovery(), opcodesOf[*packet.Recovery], nil},
		{"inventory_move", "the move of an item", MoveItem(options...), opcodesOf[*packet.MoveItem], nil},
		{
			"ability_point_allocation", "the spending of ability points", AllocatePoints(),
			opcodesOf[*packet.AllocatePoints], nil,
		},
		{"skill_level_change", "the spending of a skill point", RaiseSkill(), opcodesOf[*packet.RaiseSkill], nil},
		{"npc_state", "an NPC's action", NPCState(), opcodesOf[*packet.NPCStateSubmit], nil},
		{"mob_health", "an attack on a mob", MobHealthWith(options...), attackOpcodes, lacksMobHP},
		{mobMovement, "a mob's move", MobMoveAck(), opcodesOf[*packet.MobMove], lacksMobAcks},
	}
}

// All returns the ten policies that answer requests, which is all but [Heartbeat].
func All(options ...Option) maple.Middleware {
	var stages []maple.Middleware
	for _, entry := range Catalog(options...) {
		stages = append(stages, entry.Stage)
	}
	return maple.Chain(stages...)
}

// Opcodes returns those of the requests that a policy of the [Catalog] answers. For another
// entry it returns nil.
func (e CatalogEntry) Opcodes(table *wire.Table) []maple.Opcode {
	if e.opcodes == nil {
		return nil
	}
	return e.opcodes(table)
}

// Check returns an error if a policy of the [Catalog] could never serve a request in a
// session with this table, kind of connection and game data. Another entry always passes.
func (e CatalogEntry) Check(table *wire.Table, connection string, data fold.GameData) error {
	switch {
	case e.opcodes == nil:
		return nil
	case len(e.opcodes(table)) == 0:
		return errors.New("the source's protocol has no such request")
	case connection == packet.Login:
		return errors.New("the source is a login, and the policy serves a world connection")
	case e.lacks != nil && e.lacks(data) != "":
		return errors.New(e.lacks(data))
	default:
		return nil
	}
}

func lacksPotions(data fold.GameData) string {
	if data.WZ != nil {
		return ""
	}
	return ifEmpty(data.PotionEffects, "the game data leaves no potion effect")
}

func lacksMobHP(data fold.GameData) string {
	if data.WZ != nil {
		return ""
	}
	return ifEmpty(data.MobMaxHP, "the game data leaves no mob's HP")
}

func lacksMobAcks(data fold.GameData) string {
	return ifEmpty(data.MobAckValues,
		"no mob's move is acknowledged: give evidence that has one, or mob_ack_values in the game data")
}

func ifEmpty[V any](values map[uint32]V, problem string) string {
	if len(values) > 0 {
		return ""
	}
	return problem
}

func opcodesOf[T maple.Packet](table *wire.Table) (opcodes []maple.Opcode) {
	for l := range wire.LayoutsOf[T](table) {
		opcodes = append(opcodes, l.Opcode)
	}
	return opcodes
}

// attackOpcodes leaves out protocol 300's bare attack, which the policy passes on.
func attackOpcodes(table *wire.Table) (opcodes []maple.Opcode) {
	for _, style := range []packet.AttackStyle{packet.AttackMelee, packet.AttackRanged, packet.AttackMagic} {
		if l := table.LayoutOf(&packet.Attack{Style: style}); l != nil && !slices.Contains(opcodes, l.Opcode) {
			opcodes = append(opcodes, l.Opcode)
		}
	}
	return opcodes
}
