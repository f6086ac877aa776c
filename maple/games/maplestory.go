package games

import (
	"github.com/maplewire/maplewire/maple"
	"github.com/maplewire/maplewire/maple/cipher"
	"github.com/maplewire/maplewire/maple/discover"
	"github.com/maplewire/maplewire/maple/export"
	"github.com/maplewire/maplewire/maple/fold"
	"github.com/maplewire/maplewire/maple/frame"
	"github.com/maplewire/maplewire/maple/packet"
	"github.com/maplewire/maplewire/maple/redact"
	"github.com/maplewire/maplewire/maple/report"
	"github.com/maplewire/maplewire/maple/report/page"
	"github.com/maplewire/maplewire/maple/wire"
	"github.com/maplewire/maplewire/maple/wz"
)

func (c Config) mapleStory() Game {
	options := c.packetOptions()
	table := func(protocol string) *wire.Table { return packet.Table(protocol, options...) }
	decode := maple.Chain(frame.Split(), cipher.Decrypt(c.Overrides...), packet.Decode(options...))
	return Game{
		Name:      MapleStory,
		Protocols: c.versionNames(),
		Capture:   c.findMapleStory(decode, table),
		Table:     table,
		Decode:    maple.Chain(decode, c.warnOfUnusedNames()),
		Fold:      maple.Chain(fold.Track(fold.WithGameData(c.GameData)), fold.Link()),
		Report:    report.MapleStory(),
		Draw:      page.Game{Observe: observeMapleStory, Death: deathInMapleStory, ContinuesAnswer: unlocksInput},
		Knowledge: discover.MapleStory,
		Reframe:   export.MapleStory,
		Formats:   []export.Format{{Extension: ".msb", Description: "a MapleShark log", New: export.NewMapleShark}},
	}
}

// unlocksInput picks out the stat updates with which a server ends its answer to an action.
func unlocksInput(p maple.Packet) bool {
	update, ok := p.(*packet.StatUpdate)
	return ok && update.Unlock
}

func deathInMapleStory(e maple.Event) (page.Marker, bool) {
	left, ok := e.(*fold.MobLeft)
	if !ok || left.Reason == packet.MobVanished {
		return page.Marker{}, false
	}
	return page.Marker{IDKind: "mob", ID: uint64(left.Mob)}, true
}

// templateKinds says what the template of a marker is.
var templateKinds = map[page.Role]wz.Kind{page.Mob: wz.KindMob, page.NPC: wz.KindNPC, page.Drop: wz.KindItem}

func observeMapleStory(s *maple.Session, scene *page.Scene) {
	w, dump := fold.World(s), fold.Data(s).WZ
	if id, ok := w.MapID.Get(); ok {
		name, _ := dump.Name(wz.KindMap, id)
		scene.Map = redact.View{}.Text(wire.Field{Type: wire.U32, Number: uint64(id), Label: name})
	}
	mark := func(role page.Role, kind string, id, template uint32, x, y int) {
		name := ""
		if dump != nil { // this runs for each marker after each frame
			name, _ = dump.Name(templateKinds[role], template)
		}
		scene.Markers = append(scene.Markers, page.Marker{
			Role: role, IDKind: kind, ID: uint64(id), Template: template, Label: name, X: float64(x), Y: float64(y),
		})
	}
	if at, ok := w.Player.Point(); ok {
		mark(page.Self, "player", uint32(w.CharacterID), 0, at.X, at.Y)
	}
	for id, player := range w.Players {
		if at, ok := player.Point(); ok {
			mark(page.Player, "player", uint32(id), 0, at.X, at.Y)
		}
	}
	for id, mob := range w.Mobs {
		if at, ok := mob.Point(); ok {
			mark(page.Mob, "mob", uint32(id), mob.TemplateID, at.X, at.Y)
		}
	}
	for id, npc := range w.NPCs {
		mark(page.NPC, "npc", uint32(id), npc.TemplateID, npc.X, npc.Y)
	}
	for id, drop := range w.Drops {
		mark(page.Drop, "drop", uint32(id), drop.ItemID, drop.X, drop.Y)
	}
	for id, reactor := range w.Reactors {
		mark(page.Object, "reactor", uint32(id), reactor.TemplateID.Value, reactor.X, reactor.Y)
	}

	plot := func(name string, value fold.Maybe[int64], most int64) {
		if value.Known {
			scene.Stats = append(scene.Stats, page.Stat{Name: name, Value: float64(value.Value), Max: float64(most)})
		}
	}
	plot("HP", w.Player.HP, w.Player.MaxHP.Value)
	plot("MP", w.Player.MP, w.Player.MaxMP.Value)
	plot("EXP", w.Player.Experience, 0)
}
