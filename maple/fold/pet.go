package fold

import (
	"slices"
	"time"

	"github.com/maplewire/maplewire/maple/packet"
)

// maxPetsOut is how many pets can follow a character.
const maxPetsOut = 3

// maxPetsOwned is the most slots that a bag can have.
const maxPetsOwned = 255

// Pets are the character's own pets.
type Pets struct {
	// Owned has the pets in the cash inventory, by slot.
	Owned []Pet `json:"owned"`
	// Out has the pets that follow the character, the leader first. After a late start it may
	// have some that Owned lacks.
	Out []packet.PetID `json:"out" redact:"pet"`
}

// A Pet is one pet in the cash inventory.
type Pet struct {
	ID        packet.PetID `json:"pet" redact:"pet"`
	Slot      int          `json:"slot"`
	ItemID    uint32       `json:"item_id"`
	Name      string       `json:"name" redact:"present"`
	Level     int          `json:"level"`
	Closeness int          `json:"closeness"`
	Fullness  int          `json:"fullness"`
	Summoned  bool         `json:"summoned"`
}

// PetChanged is the event "pet_summoned" or "pet_dismissed", for any player's pet. A server
// summons the pets again on each field.
type PetChanged struct {
	// Player is 0 for the player's own character.
	Player    packet.CharacterID `json:"player,omitempty" redact:"player"`
	Dismissed bool               `json:"dismissed"`
	// Pet and ItemID are 0 if a pet that the fold does not know is dismissed.
	Pet    packet.PetID `json:"pet,omitempty" redact:"pet"`
	ItemID uint32       `json:"item_id,omitempty"`
}

// EventKind implements [maple.Event].
func (e *PetChanged) EventKind() string { return either(e.Dismissed, "pet_dismissed", "pet_summoned") }

func (p *Pets) clone() *Pets {
	if p == nil {
		return nil
	}
	return &Pets{Owned: slices.Clone(p.Owned), Out: slices.Clone(p.Out)}
}

// putItem records what a slot of the cash inventory now holds. item is nil for an empty slot.
func (p *Pets) putItem(slot int, item *packet.Item) {
	p.Owned = slices.DeleteFunc(p.Owned, func(pet Pet) bool { return pet.Slot == slot })
	if item == nil || item.Kind != packet.ItemPet || len(p.Owned) >= maxPetsOwned {
		return
	}
	p.Owned = append(p.Owned, Pet{
		ID: item.PetID(), Slot: slot, ItemID: item.ID, Name: item.Pet.Name,
		Level: item.Pet.Level, Closeness: item.Pet.Closeness, Fullness: item.Pet.Fullness,
	})
	p.tidy()
}

func (p *Pets) swapSlots(a, b int) {
	for i := range p.Owned {
		switch pet := &p.Owned[i]; pet.Slot {
		case a:
			pet.Slot = b
		case b:
			pet.Slot = a
		}
	}
	p.tidy()
}

func (p *Pets) tidy() {
	slices.SortFunc(p.Owned, func(a, b Pet) int { return a.Slot - b.Slot })
	for i := range p.Owned {
		p.Owned[i].Summoned = slices.Contains(p.Out, p.Owned[i].ID)
	}
}

func (f *folder) petItemChange(c *packet.ItemChange) {
	pets := f.world.Pets
	if c.Op == packet.ItemAdd && c.Item.Kind == packet.ItemPet {
		pets = begun(&f.world.Pets)
		f.mentionPet(c.Item.PetID())
	}
	switch {
	case pets == nil:
	case c.Op == packet.ItemMove:
		pets.swapSlots(c.Slot, c.To)
	case c.Op == packet.ItemAdd:
		pets.putItem(c.Slot, c.Item)
	case c.Op == packet.ItemRemove:
		pets.putItem(c.Slot, nil)
	}
}

// petMayChangeItems reports whether a change of items may be the answer to a pet's pickup or potion. Such a
// request has no result of its own to wait for, so the fold allows it some time.
func (f *folder) petMayChangeItems() bool {
	const answerTime = 2 * time.Second
	asked, ok := f.recent.petRequest.Get()
	return ok && f.m.Time.Sub(asked) < answerTime
}

func (f *folder) mentionPet(id packet.PetID) {
	if id != 0 {
		f.aliases.Number("pet", uint64(id))
	}
}

func (f *folder) spawnPet(r *fieldReader) {
	owner, position := packet.CharacterID(fieldOf[uint32](r, "character_id")), fieldOf[int](r, "slot")
	e := &PetChanged{Dismissed: !fieldOf[bool](r, "active")}
	if !e.Dismissed {
		e.Pet, e.ItemID = packet.PetID(fieldOf[uint64](r, "pet_id")), fieldOf[uint32](r, "item_id")
	}
	if r.lacksField {
		return
	}
	f.mentionPlayer(owner)
	f.mentionPet(e.Pet)
	f.emit(e)
	switch {
	case owner != f.world.CharacterID:
		e.Player = owner
	case e.Dismissed:
		e.Pet, e.ItemID = begun(&f.world.Pets).dismiss(position)
	default:
		begun(&f.world.Pets).summon(position, e.Pet)
	}
}

// summon inserts a pet at a position in the line, and moves the later pets back.
func (p *Pets) summon(position int, id packet.PetID) {
	p.Out = slices.DeleteFunc(p.Out, func(out packet.PetID) bool { return out == id })
	p.Out = slices.Insert(p.Out, min(max(position, 0), len(p.Out)), id)
	p.Out = p.Out[:min(len(p.Out), maxPetsOut)]
	p.tidy()
}

// dismiss removes a pet from the line, and moves the later pets forward.
func (p *Pets) dismiss(position int) (id packet.PetID, itemID uint32) {
	if position < 0 || len(p.Out) == 0 {
		return 0, 0
	}
	position = min(position, len(p.Out)-1) // some servers do not renumber the remaining pets
	id = p.Out[position]
	p.Out = slices.Delete(p.Out, position, position+1)
	p.tidy()
	if i := slices.IndexFunc(p.Owned, func(pet Pet) bool { return pet.ID == id }); i >= 0 {
		itemID = p.Owned[i].ItemID
	}
	return id, itemID
}
