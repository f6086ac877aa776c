package bench_test

import (
	"bytes"
	"crypto/aes"
	stdcipher "crypto/cipher"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/maplewire/maplewire/internal/bench"
	"github.com/maplewire/maplewire/maple"
	"github.com/maplewire/maplewire/maple/cipher"
	"github.com/maplewire/maplewire/maple/fold"
	"github.com/maplewire/maplewire/maple/frame"
	"github.com/maplewire/maplewire/maple/packet"
	"github.com/maplewire/maplewire/maple/summary"
)

var stages = maple.Chain(frame.Split(), cipher.Decrypt(), packet.Decode(), fold.Track())

func wireOf(tb testing.TB, protocol string, frames int) []maple.Message {
	tb.Helper()
	traffic, err := bench.Hunt(protocol, frames).Wire()
	require.NoError(tb, err)
	return traffic
}

// feed gives each frame by itself, which is the dearest way that they can arrive.
func feed(tb testing.TB, h maple.Handler, traffic []maple.Message) *maple.Session {
	tb.Helper()
	s, err := maple.NewSession(tb.Context(), h, maple.Config{Start: traffic[0].Time})
	require.NoError(tb, err)
	for i := range traffic {
		if err := s.Feed(traffic[i].Dir, traffic[i].Bytes); err != nil {
			tb.Fatal(err)
		}
	}
	require.NoError(tb, s.Close(nil))
	return s
}

// run also checks that every frame was decoded.
func run(tb testing.TB, h maple.Handler, traffic []maple.Message) {
	tb.Helper()
	verdict := summary.Of(feed(tb, h, traffic))
	require.Empty(tb, append(verdict.Issues, verdict.Warnings...))
	require.Equal(tb, len(traffic)-1, verdict.Coverage.Full+verdict.Coverage.Partial)
}

func perFrame(b *testing.B, traffic []maple.Message) {
	b.Helper()
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*len(traffic)), "ns/frame")
}

func BenchmarkWorldSession(b *testing.B) {
	b.Run("NewOFB, decrypting only", func(b *testing.B) {
		traffic, key, plain := wireOf(b, packet.Classic300, bench.Frames), make([]byte, 32), make([]byte, 1<<16)
		for b.Loop() {
			var ivs [2]cipher.IV
			for i := range traffic {
				m := &traffic[i]
				for chunk := range slices.Chunk(m.Bytes[4:], 1456) {
					block, _ := aes.NewCipher(key)
					//nolint:staticcheck // it is the baseline
					stdcipher.NewOFB(block, bytes.Repeat(ivs[m.Dir][:], 4)).XORKeyStream(plain, chunk)
				}
				ivs[m.Dir] = ivs[m.Dir].Next()
			}
		}
		perFrame(b, traffic)
	})
	for _, protocol := range []string{packet.Classic300, packet.GMS83} {
		b.Run(protocol, func(b *testing.B) {
			traffic, h := wireOf(b, protocol, bench.Frames), stages.Then(nil)
			for b.Loop() {
				run(b, h, traffic)
			}
			perFrame(b, traffic)
			b.ReportMetric(testing.AllocsPerRun(1, func() { run(b, h, traffic) })/float64(len(traffic)), "allocs/frame")
		})
	}
}

// BenchmarkStages adds one stage at a time, to show what each costs.
func BenchmarkStages(b *testing.B) {
	traffic := wireOf(b, packet.Classic300, bench.Frames)
	all := []maple.Middleware{frame.Split(), cipher.Decrypt(), packet.Decode(), fold.Track()}
	for i, name := range []string{"frame", "decrypt", "decode", "fold"} {
		b.Run("up to "+name, func(b *testing.B) {
			h := maple.Chain(all[:i+1]...).Then(nil)
			for b.Loop() {
				feed(b, h, traffic)
			}
			perFrame(b, traffic)
		})
	}
}
