package packet

import (
	"slices"

	"github.com/maplewire/maplewire/maple/wire"
)

// A Look is how a character is drawn. Protocol 300 needs a Face.
type Look struct {
	Gender, Skin uint8
	Face, Hair   uint32
	// Visible is the equipment that is drawn, and Hidden what cash items cover.
	Visible, Hidden []LookItem
	CashWeapon      uint32
	// Pets holds item ids, in v83 only.
	Pets [3]uint32

	hairIndex int // protocol 300 lists the hair among the visible items
	megaphone uint8
}

// A LookItem is a piece of equipment in a [Look].
type LookItem struct {
	// Slot is positive: 1 is the hat, 5 the top, 6 the bottom, 7 the shoes and 11 the weapon.
	Slot   uint8
	ItemID uint32
}

const (
	hairSlot  = 0
	endOfLook = 0xFF
)

func (l *Look) classic(c *wire.Codec) {
	wire.Enum(c, wire.U8, "gender", &l.Gender, 0, 1)
	wire.Int(c, wire.U8, "skin", &l.Skin)
	nonZero(c, wire.U32, "face_id", &l.Face)
	visible := l.Visible
	if l.Hair != 0 {
		visible = slices.Insert(slices.Clone(visible), min(l.hairIndex, len(visible)), LookItem{hairSlot, l.Hair})
	}
	wire.Until(c, "visible", wire.U8, endOfLook, &visible, (*LookItem).classic)
	if c.Decoding() {
		l.splitHair(visible)
	}
	wire.Until(c, "masked", wire.U8, endOfLook, &l.Hidden, (*LookItem).classic)
	wire.Int(c, wire.U32, "cash_weapon_id", &l.CashWeapon)
}

func (l *Look) splitHair(visible []LookItem) {
	if i := slices.IndexFunc(visible, func(item LookItem) bool { return item.Slot == hairSlot }); i >= 0 {
		l.Hair, l.hairIndex = visible[i].ItemID, i
		visible = slices.Delete(visible, i, i+1)
	}
	if len(visible) > 0 {
		l.Visible = visible
	}
}

func (l *Look) gms(c *wire.Codec) {
	wire.Int(c, wire.U8, "gender", &l.Gender)
	wire.Int(c, wire.U8, "skin", &l.Skin)
	wire.Int(c, wire.U32, "face", &l.Face)
	wire.Default(c, wire.U8, "not_megaphone", &l.megaphone, 1)
	wire.Int(c, wire.U32, "hair", &l.Hair)
	wire.Until(c, "equips", wire.U8, endOfLook, &l.Visible, (*LookItem).gms)
	wire.Until(c, "hidden_equips", wire.U8, endOfLook, &l.Hidden, (*LookItem).gms)
	wire.Int(c, wire.U32, "cash_weapon", &l.CashWeapon)
	column(c, "pets", wire.U32, "item_id", l.Pets[:])
}

func (i *LookItem) classic(c *wire.Codec) {
	wire.Int(c, wire.U8, "slot", &i.Slot)
	nonZero(c, wire.U32, "item_id", &i.ItemID)
}

func (i *LookItem) gms(c *wire.Codec) {
	wire.Int(c, wire.U8, "slot", &i.Slot)
	wire.Int(c, wire.U32, "item_id", &i.ItemID)
}
