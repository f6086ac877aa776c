package cli

import (
	"encoding/json"
	"net"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/maplewire/maplewire/internal/reference"
	"github.com/maplewire/maplewire/maple"
	"github.com/maplewire/maplewire/maple/capture"
	"github.com/maplewire/maplewire/maple/cipher"
	"github.com/maplewire/maplewire/maple/fold"
	"github.com/maplewire/maplewire/maple/frame"
	"github.com/maplewire/maplewire/maple/mapletest"
	"github.com/maplewire/maplewire/maple/packet"
	"github.com/maplewire/maplewire/maple/policy"
	"github.com/maplewire/maplewire/maple/proxy"
)

// startWorld replays a recording and holds it open.
func startWorld(t *testing.T, r *mapletest.Recording, args ...string) *running {
	t.Helper()
	return startListener(t, append([]string{
		"replay", "--pcap", pcapngOf(t, r), "--tcp-stream", "0", "--keep-world-open", "--hold-open-seconds", "600",
	}, args...)...)
}

func enterWorld(t *testing.T, address string, r *mapletest.Recording) *mapletest.Client {
	t.Helper()
	client := mapletest.Dial(t, address, packet.World)
	client.Play(r)
	return client
}

type policyScenario struct {
	Name    string
	Packets []struct {
		Dir maple.Direction
		Hex reference.Hex
	}
	MidSession bool `json:"starts_mid_session"`
	Expect     struct {
		Policy struct {
			Name  string
			Given struct {
				Pickups  json.RawMessage `json:"item_effects"`
				MobMaxHP json.RawMessage `json:"mob_max_hp"`
			}
			Exchanges []struct {
				Request reference.Hex `json:"request_hex"`
				Refused bool
				Replies []struct{ Hex reference.Hex }
			}
		}
	}
}

func TestPolicyScenariosOverASocket(t *testing.T) {
	exchanges := 0
	for _, scenario := range reference.Values[policyScenario](t, "vectors/classic300-scenarios.jsonl") {
		p := scenario.Expect.Policy
		if p.Name == "" {
			continue
		}
		exchanges += len(p.Exchanges)
		t.Run(scenario.Name, func(t *testing.T) {
			r := mapletest.NewRecording(packet.Classic300, packet.World)
			if scenario.MidSession {
				r = mapletest.Entry(packet.Classic300)
			}
			for _, f := range scenario.Packets {
				r.AddBytes(f.Dir, f.Hex)
			}
			data, err := json.Marshal(map[string]json.RawMessage{
				"pickup_effects": p.Given.Pickups, "mob_max_hp": p.Given.MobMaxHP,
			})
			require.NoError(t, err)
			builtin := policy.CatalogEntry{Name: strings.TrimSuffix(p.Name, "_ack")}
			server := startWorld(t, r, "--"+flagOf(builtin), "--game-data", tempFile(t, "data.json", data))

			client, refused := enterWorld(t, server.address, r), 0
			for _, exchange := range p.Exchanges {
				client.SendBytes(exchange.Request)
				for _, reply := range exchange.Replies {
					assert.Equal(t, []byte(reply.Hex), client.Next().Bytes)
				}
				if exchange.Refused {
					refused++
				}
			}
			assert.Empty(t, client.Finish())
			var status struct{ Protocol map[string]map[string]any }
			require.NoError(t, json.Unmarshal([]byte(server.get(t, "/api/v1/status")), &status))
			counts := status.Protocol[statusKeyOf(builtin)]
			assert.Contains(t, []any{counts["requests_rejected"], counts["submissions_rejected"]}, float64(refused))
		})
	}
	assert.Equal(t, 13, exchanges)
}

func TestPotionsThroughTheProxy(t *testing.T) {
	for _, protocol := range []string{packet.Classic300, packet.GMS83} {
		entry, dir := mapletest.Entry(protocol), t.TempDir()
		server := startWorld(t, entry, "--reactive-item-use-responses")
		live := make(chan string, 1)
		chain := maple.Chain(frame.Split(), cipher.Decrypt(), packet.Decode(),
			capture.Record(capture.Recorder{Dir: dir}), fold.Track(), maple.Tap(finalWorld(t, live)))
		relay := &proxy.Server{Handler: chain.Then(proxy.Forward()), Upstream: server.address}
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		require.NoError(t, err)
		go relay.Serve(listener) //nolint:errcheck // it ends with ErrServerClosed

		client := enterWorld(t, listener.Addr().String(), entry)
		drink := &packet.UseItem{Slot: 1, ItemID: 2000000}
		client.Send(drink)
		client.Send(drink, drink, drink)
		for i, want := range []int64{120, 170, 220, 222} {
			assert.Equal(t, 9-i, mapletest.Expect[*packet.InventoryChange](client).Changes[0].Quantity)
			assert.Equal(t, packet.Stats{}.With(packet.StatHP, want),
				mapletest.Expect[*packet.StatUpdate](client).Stats)
		}
		assert.Empty(t, client.Finish())
		want := <-live
		require.NoError(t, relay.Close())
		assert.Contains(t, want, `"current_hp":222`)
		assert.JSONEq(t, want, foldedWorld(t, onlyTranscript(t, dir), fold.GameData{}))
	}
}

func TestEvidenceComesFromAnyCapture(t *testing.T) {
	entry := mapletest.Entry(packet.GMS83)
	server := startListener(t, "replay", "--pcap", pcapngOf(t, entry, mapletest.World(packet.GMS83).Wait(1)),
		"--tcp-stream", "0",
		"--keep-world-open", "--hold-open-seconds", "600", "--"+pickupFlag, "--"+mobAckFlag,
		"--item-pickup-evidence-tcp-stream", "1", "--mob-movement-evidence-transcript", testdata("gms83-world.jsonl"))
	client := enterWorld(t, server.address, entry)
	client.Send(&packet.Pickup{FieldKey: 1, Drop: mapletest.Drop}, &packet.MobMove{Mob: mapletest.Mob})
	assert.Equal(t, 4, mapletest.Expect[*packet.InventoryChange](client).Changes[0].Quantity)
	assert.Equal(t, 35, mapletest.Expect[*packet.MobMoveAck](client).MP)
}

func TestWiderFlagsAndHeartbeats(t *testing.T) {
	entry := mapletest.Entry(packet.Classic300)
	server := startWorld(t, entry,
		strings.Fields("--reactive-item-use-responses --reactive-inventory-move-responses "+
			"--reactive-item-acquisition-responses "+
			"--allow-last-item --allow-any-inventory --item-offer 1:2000000:1 --item-offer 2:2000002:1 "+
			"--world-heartbeat-interval-seconds 0.005 "+
			"--emit-inventory-quantity-update use:1:1")...)
	client := enterWorld(t, server.address, entry)
	mapletest.Expect[*packet.Heartbeat](client)
	client.Send(&packet.HeartbeatReply{}, &packet.UseItem{Slot: 1, ItemID: 2000000},
		&packet.AcquireItem{Selection: 1, Inventory: packet.InventoryUse, ItemID: 2000000, Quantity: 1},
		&packet.MoveItem{Inventory: packet.InventoryUse, From: 1, To: 9, Quantity: -1})
	for _, want := range []packet.ItemOp{packet.ItemRemove, packet.ItemAdd, packet.ItemMove} {
		assert.Equal(t, want, mapletest.Expect[*packet.InventoryChange](client).Changes[0].Op)
	}
	assert.Regexp(t,
		`"world_heartbeat":{"interval_seconds":0.005,"last_round_trip_ms":[\d.]+,.*"responses_observed":1}`,
		server.get(t, "/api/v1/status"))
}

func TestPoliciesThatCouldNeverServeRefuseToStart(t *testing.T) {
	entry := []string{
		"--pcap", pcapngOf(t, mapletest.Entry(packet.GMS83)), "--tcp-stream", "0", "--keep-world-open",
		"--hold-open-seconds", "1",
	}
	noPotions := tempFile(t, "data.json", []byte(`{"potion_effects": {"2000000": {}, "2000014": {}}}`))
	for want, args := range map[string][]string{
		"needs --keep-world-open": {
			"--transcript", testdata("gms83-world.jsonl"), "--reactive-item-use-responses",
		},
		"the source is a login": {
			"--transcript", testdata("gms83-login.jsonl"), "--reactive-item-use-responses",
		},
		"it must be a stream of --pcap": {
			"--transcript", testdata("gms83-world.jsonl"), "--" + pickupFlag, "--item-pickup-evidence-tcp-stream", "0",
		},
		"has no such request":           slices.Concat(entry, []string{"--reactive-npc-state-responses"}),
		"no mob's move is acknowledged": slices.Concat(entry, []string{"--" + mobAckFlag}),
		"leaves no potion effect": slices.Concat(entry,
			[]string{"--reactive-item-use-responses", "--game-data", noPotions}),
		"opcode 45, which also has a scripted": slices.Concat(entry, []string{
			"--reactive-mob-health-responses", "--no-strict", "--reply-on-client-opcode", "0x2D=1100",
		}),
		"it must be above 0":                    slices.Concat(entry, []string{"--" + heartbeatFlag, "0"}),
		"needs --reactive-item-use-responses":   slices.Concat(entry, []string{"--allow-last-item"}),
		"needs --reactive-mob-health-responses": slices.Concat(entry, []string{"--exp-rate", "2"}),
		"needs --" + mobAckFlag: slices.Concat(entry,
			[]string{"--mob-movement-evidence-tcp-stream", "0"}),
		`is of protocol "classic300"`: slices.Concat(entry, []string{
			"--" + pickupFlag, "--item-pickup-evidence-transcript", testdata("classic300-world.jsonl"),
		}),
	} {
		got := runMaple(t, append([]string{"replay", "--listen-port", "0"}, args...)...)
		assert.Equal(t, exitFailure, got.code, want)
		assert.Contains(t, got.stderr, want)
		assert.Empty(t, got.stdout)
	}
}
