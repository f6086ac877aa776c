package report

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

func TestSecondsAreThoseOfPackageFmt(t *testing.T) {
	times := []time.Duration{0, -1, 499_999, 500_000, 500_001, 1_500_000, 999_500_001, 24 * time.Hour, 1000 * time.Hour}
	random := rand.New(rand.NewPCG(1, 2))
	for range 10_000 {
		d := time.Duration(random.Int64N(int64(25 * time.Hour)))
		times = append(times, d, d.Truncate(time.Millisecond/2), d.Truncate(time.Millisecond/2)+1)
	}
	for _, d := range times {
		require.Equal(t, fmt.Sprintf("at %.3f", d.Seconds()), string(appendSeconds([]byte("at "), d)))
	}
}
