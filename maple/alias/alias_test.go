package alias_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/maplewire/maplewire/maple/alias"
)

func ExampleTable() {
	var aliases alias.Table
	fmt.Println(aliases.Name("mob", 20001), aliases.Name("mob", 20007), aliases.Name("mob", 20001))
	fmt.Println(aliases.Name("drop", 20007))
	aliases.Restart("mob")
	fmt.Println(aliases.Name("mob", 20007))
	// Output:
	// mob:1 mob:2 mob:1
	// drop:1
	// mob:1
}

func TestTableForgetsOnlyWhatGoesUnmentioned(t *testing.T) {
	var aliases alias.Table
	const busy, idle, others = 1, 2, 20_000
	aliases.Number("mob", busy)
	aliases.Number("mob", idle)
	for i := range uint64(others) {
		aliases.Number("mob", 10+i)
		if i%1000 == 0 {
			assert.Equal(t, 1, aliases.Number("mob", busy))
		}
	}
	assert.Equal(t, others+3, aliases.Number("mob", idle))
	assert.Zero(t, aliases.Number("mob", 0))
}
