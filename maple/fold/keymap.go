package fold

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"

	"github.com/maplewire/maplewire/maple/packet"
)

// Keymap is what the keys do. In a report it also has the keys for each skill, item
// and action.
type Keymap struct {
	// Complete says that a key which is not listed is unbound.
	Complete bool
	// Keys holds the bindings by PC scan code.
	Keys map[int]packet.Binding
}

// KeysFor returns the keys that have a binding, in order.
func (k *Keymap) KeysFor(b packet.Binding) []int {
	var keys []int
	for key, bound := range k.Keys {
		if bound == b {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	return keys
}

// MarshalJSON writes "bindings" by key, and "keys" by kind of binding and value.
func (k Keymap) MarshalJSON() ([]byte, error) {
	bindings, keys := map[int]Binding{}, map[string]map[int][]int{}
	for _, key := range slices.Sorted(maps.Keys(k.Keys)) {
		b := Binding(k.Keys[key])
		if keys[b.kind()] == nil {
			keys[b.kind()] = map[int][]int{}
		}
		bindings[key], keys[b.kind()][b.Value] = b, append(keys[b.kind()][b.Value], key)
	}
	return json.Marshal(map[string]any{"complete": k.Complete, "bindings": bindings, "keys": keys})
}

// A Binding is a [packet.Binding] as reports show it.
type Binding packet.Binding

var bindingKinds = map[packet.BindingKind]string{
	packet.BindNothing: "none", packet.BindSkill: "skill", packet.BindItem: "item", packet.BindMenu: "menu",
	packet.BindAction: "action", packet.BindFace: "face", packet.BindMacro: "macro",
}

func (b Binding) kind() string {
	if name, ok := bindingKinds[b.Kind]; ok {
		return name
	}
	return "kind_" + strconv.Itoa(int(b.Kind))
}

// MarshalJSON writes the "kind" by name, and the "value".
func (b Binding) MarshalJSON() ([]byte, error) {
	return json.Marshal(map[string]any{"kind": b.kind(), "value": b.Value})
}

// KeysChanged is the event "keyboard_bindings_changed", with the bindings by key.
type KeysChanged struct {
	Changes map[int]Change[Binding] `json:"changes"`
}

// KeymapLoaded is the event "keyboard_bindings_loaded".
type KeymapLoaded struct {
	Keymap Keymap `json:"keymap"`
}

func (k *Keymap) bind(key int, b packet.Binding) Change[Binding] {
	old, bound := k.Keys[key]
	if b.Kind == packet.BindNothing {
		b.Value = 0
		delete(k.Keys, key)
	} else if !store(&k.Keys, key, b) {
		k.Complete = false
	}
	return Change[Binding]{Previous: Maybe[Binding]{Binding(old), bound || k.Complete}, Current: Binding(b)}
}

func (f *folder) keymap(p *packet.Keymap) {
	f.emit(variableRecord)
	if p.Defaults {
		return
	}
	k := &f.world.Keymap
	*k = Keymap{Complete: true}
	for key, b := range p.Keys {
		k.bind(key, b)
	}
	f.emit(&KeymapLoaded{Keymap{Complete: k.Complete, Keys: maps.Clone(k.Keys)}})
}

func (f *folder) keymapChange(p *packet.KeymapChange) {
	e := &KeysChanged{Changes: make(map[int]Change[Binding], len(p.Changes))}
	for _, c := range p.Changes {
		e.Changes[c.Key] = f.world.Keymap.bind(c.Key, c.Binding)
	}
	f.emit(e)
}
