package packet

import (
	"fmt"
	"strings"
)

// MarshalText returns [InventoryType.String].
func (t InventoryType) MarshalText() ([]byte, error) { return []byte(t.String()), nil }

// UnmarshalText accepts the name of a tab, in any letter case.
func (t *InventoryType) UnmarshalText(text []byte) error {
	for tab := InventoryEquip; tab <= InventoryCash; tab++ {
		if strings.EqualFold(tab.String(), strings.TrimSpace(string(text))) {
			*t = tab
			return nil
		}
	}
	return fmt.Errorf("no inventory is called %.40q: use one of %s", text, strings.Join(inventoryNames[:], ", "))
}
