package client_test

import (
	"context"
	"fmt"
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"
	"golang.org/x/sync/errgroup"

	"github.com/maplewire/maplewire/maple/client"
	"github.com/maplewire/maplewire/maple/packet"
)

// gather logs in one bot after another, since Cosmic expects one handoff at a time from an address.
func gather(ctx context.Context, tb testing.TB, address string, size int) []*client.Client {
	tb.Helper()
	bots := make([]*client.Client, size)
	for i := range bots {
		account := newAccount()
		account.Name = fmt.Sprintf("Crowd%03d", i) // the same in every run, so that a live server's accounts are reused
		account.Character, account.Channel = account.Name, i%2
		bots[i] = dial(tb, address, client.Config{})
		require.NoError(tb, bots[i].Login(ctx, account), "bot %d", i)
	}
	return bots
}

// stroll has all the bots walk and speak at once, and waits until each has heard its own line.
func stroll(ctx context.Context, bots []*client.Client, round int) error {
	var group errgroup.Group
	for i, bot := range bots {
		group.Go(func() error {
			if err := bot.Walk(ctx, packet.Point{X: i + round%2*100, Y: 480}); err != nil {
				return err
			}
			line := fmt.Sprintf("%d %d", i, round)
			_, err := client.Call(ctx, bot, &packet.Chat{Text: line}, func(p *packet.ChatRelay) bool {
				return p.Text == line
			})
			return err
		})
	}
	return group.Wait()
}

func disperse(bots []*client.Client) error {
	var group errgroup.Group
	for _, bot := range bots {
		group.Go(bot.Close)
	}
	return group.Wait()
}

func TestACrowdLeavesNoGoroutine(t *testing.T) {
	ctx, address := patient(t), startGame(t, packet.GMS83).Login.String()
	defer goleak.VerifyNone(t, goleak.IgnoreCurrent())
	bots := gather(ctx, t, address, 20)
	require.NoError(t, stroll(ctx, bots, 0))
	require.NoError(t, disperse(bots))
}

func memoryInUse() (heap, stacks float64) {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // the second one empties the pools
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc), float64(stats.StackInuse)
}

// BenchmarkCrowd keeps 200 bots in one server. An operation is five seconds, in which each bot walks
// and speaks, so -benchtime 12x is a minute. Our own server is in this process, and its memory counts too.
func BenchmarkCrowd(b *testing.B) {
	b.Run("own", func(b *testing.B) { benchmarkCrowd(b, startGame(b, packet.GMS83).Login.String()) })
	b.Run("live", func(b *testing.B) { benchmarkCrowd(b, liveServer(b)) })
}

func benchmarkCrowd(b *testing.B, address string) {
	b.Helper()
	const size, kibibyte = 200, 1024
	ctx, cancel := context.WithTimeout(b.Context(), time.Hour)
	defer cancel()
	require.NoError(b, login(b, address, newAccount()).Close()) // builds the tables, which all bots share
	defer goleak.VerifyNone(b, goleak.IgnoreCurrent())
	heapBefore, stacksBefore := memoryInUse()
	bots := gather(ctx, b, address, size)

	ticker, round, heapEarly := time.NewTicker(5*time.Second), 0, 0.0
	defer ticker.Stop()
	for b.Loop() {
		require.NoError(b, stroll(ctx, bots, round))
		<-ticker.C
		if round == 0 {
			heapEarly, _ = memoryInUse()
		}
		round++
	}
	heap, stacks := memoryInUse()
	b.ReportMetric((heapEarly-heapBefore)/size/kibibyte, "first-heap-KiB/bot")
	b.ReportMetric((heap-heapBefore)/size/kibibyte, "last-heap-KiB/bot")
	b.ReportMetric((stacks-stacksBefore)/size/kibibyte, "stack-KiB/bot")
	require.NoError(b, disperse(bots))
}
