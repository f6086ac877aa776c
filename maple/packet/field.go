package packet

import (
	"slices"

	"github.com/maplewire/maplewire/maple"
	"github.com/maplewire/maplewire/maple/wire"
)

// classicFieldLayouts returns protocol 300's packets about what is on a map.
func classicFieldLayouts() []*wire.Layout {
	return slices.Concat(
		classicMoveLayouts(), classicRemoteLayouts(), classicNPCLayouts(), classicDialogueLayouts(),
		classicMobLayouts(), classicMobMoveLayouts(), classicMobHealthLayouts(), classicAttackLayouts(),
		classicRelayLayouts(), classicDropLayouts(), classicNoticeLayouts(), classicReactorLayouts(),
	)
}

// gmsFieldLayouts is [classicFieldLayouts] for GMS v83.
func gmsFieldLayouts() []*wire.Layout {
	return slices.Concat(
		gmsMoveLayouts(), gmsRemoteLayouts(), gmsChatLayouts(), gmsNPCLayouts(),
		gmsMobLayouts(), gmsMobMoveLayouts(), gmsMobHealthLayouts(), gmsAttackLayouts(),
		gmsRelayLayouts(), gmsDamageLayouts(), gmsDropLayouts(), gmsNoticeLayouts(), gmsReactorLayouts(),
	)
}

func onField(opcode maple.Opcode, name string, category maple.Category, status wire.Status) wire.Spec {
	return wire.Spec{Connection: World, Opcode: opcode, Name: name, Category: category, Status: status}
}

// provesWorld is [onField] for a packet so common and so hard to mistake that it
// identifies a world connection whose start was not recorded.
func provesWorld(opcode maple.Opcode, name string, category maple.Category) wire.Spec {
	return revealing(onField(opcode, name, category, wire.Live))
}
