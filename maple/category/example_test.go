package category_test

import (
	"fmt"

	"github.com/maplewire/maplewire/maple/category"
	"github.com/maplewire/maplewire/maple/packet"
)

func Example() {
	pickup := packet.Table(packet.GMS83).LayoutOf(&packet.Pickup{})
	fmt.Println(pickup.Name, pickup.Category == category.Loot)
	// Output: pick_up true
}
