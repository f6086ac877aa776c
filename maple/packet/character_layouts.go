package packet

import (
	"slices"

	"github.com/maplewire/maplewire/maple"
	"github.com/maplewire/maplewire/maple/category"
	"github.com/maplewire/maplewire/maple/wire"
)

// classicCharacterLayouts is the login and the local character in protocol 300.
func classicCharacterLayouts() []*wire.Layout {
	return slices.Concat(
		classicAccountLayouts(), classicWorldListLayouts(), classicRosterLayouts(), classicHandoffLayouts(),
		classicHeartbeatLayouts(), classicIndexedLayouts(), classicSnapshotLayouts(), classicTransferLayouts(),
		classicStatLayouts(), classicInventoryLayouts(), classicSkillLayouts(), classicKeymapLayouts(),
		classicChairLayouts(),
	)
}

// gmsCharacterLayouts is the login and the local character in GMS v83.
func gmsCharacterLayouts() []*wire.Layout {
	return slices.Concat(
		gmsAccountLayouts(), gmsWorldListLayouts(), gmsRosterLayouts(), gmsSelectLayouts(), gmsHandoffLayouts(),
		gmsHeartbeatLayouts(), gmsSnapshotLayouts(), gmsTransferLayouts(), gmsStatLayouts(),
		gmsInventoryLayouts(), gmsSkillLayouts(), gmsKeymapLayouts(),
	)
}

func inLogin(opcode maple.Opcode, name string, status wire.Status) wire.Spec {
	return wire.Spec{Connection: Login, Opcode: opcode, Name: name, Category: category.Session, Status: status}
}

// revealing marks a packet that only its kind of connection can carry.
func revealing(spec wire.Spec) wire.Spec {
	spec.Reveals = true
	return spec
}
