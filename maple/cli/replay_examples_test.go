package cli

import (
	"encoding/json"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/maplewire/maplewire/maple/mapletest"
	"github.com/maplewire/maplewire/maple/packet"
)

// commandsIn returns the arguments of each line of text that runs a maple command with the given prefix.
func commandsIn(text, prefix string) (commands [][]string) {
	text = strings.NewReplacer("\\\n", " ", `"`, "", "testdata/", testdata("")+string(filepath.Separator)).Replace(text)
	for _, match := range regexp.MustCompile(`(?m)^\s*maple (`+prefix+`.*)$`).FindAllStringSubmatch(text, -1) {
		commands = append(commands, strings.Fields(match[1]))
	}
	return commands
}

// examplesOf returns the examples in the help of the commands, and in the manual.
func examplesOf(t *testing.T, prefix string, commands ...*cobra.Command) (examples [][]string) {
	t.Helper()
	for _, cmd := range commands {
		inHelp := commandsIn(cmd.Example, prefix)
		require.NotEmpty(t, inHelp, cmd.Name())
		examples = append(examples, inHelp...)
	}
	for _, page := range []string{"replay.md", "policies.md", "mob-movement.md"} {
		text := strings.ReplaceAll(readText(t, filepath.Join("..", "..", "docs", page)), "\r", "")
		examples = append(examples, commandsIn(text, prefix)...)
	}
	require.Greater(t, len(examples), len(commands), "the manual has examples too")
	return examples
}

func TestReplayExamplesRun(t *testing.T) {
	for _, args := range examplesOf(t, "replay ", newReplay(new(parts))) {
		server := startListener(t, append(args, "--transcript-dir", t.TempDir())...)
		mapletest.Dial(t, server.address, "").Close()
		server.stop()
	}
}

func TestInjectExamplesRun(t *testing.T) {
	clients := map[string]func(*mapletest.Client){
		"inject-current-hp": func(c *mapletest.Client) { mapletest.Expect[*packet.StatUpdate](c) },
		"inject-skill-record": func(c *mapletest.Client) {
			mapletest.Expect[*packet.SkillUpdate](c)
			c.Send(&packet.SkillUpdateAck{})
		},
		"inject-mob-temporary-stat": func(c *mapletest.Client) { mapletest.Expect[*packet.MobLeave](c) },
		"inject-item-pickup": func(c *mapletest.Client) {
			c.Send(&packet.Pickup{FieldKey: 1, Drop: mapletest.Expect[*packet.DropSpawn](c).Drop})
		},
	}
	withoutPauses := map[string][]string{
		"inject-mob-temporary-stat": {"--set-hold-seconds", "0"},
		"inject-item-pickup":        {"--pickup-input-delay-seconds", "0"},
	}
	commands := []*cobra.Command{
		newInjectCurrentHP(new(parts)), newInjectSkillRecord(new(parts)), newInjectMobStatus(new(parts)),
		newInjectPickup(new(parts)),
	}
	for _, args := range examplesOf(t, "inject-", commands...) {
		h := holdOpen(t, packet.Classic300)
		checks := h.inject(func() { clients[args[0]](h.Client) }, append(args, withoutPauses[args[0]]...)...)
		assert.NotEmpty(t, checks, args)
	}
}

const (
	onWorld = "--pcap testdata/classic300-replay.pcapng --keep-world-open --hold-open-seconds 600 "
	onLogin = "--transcript testdata/classic300-login.jsonl --no-strict "
	inWorld = "testdata/classic300-replay.pcapng@0:"
	inLogin = "testdata/classic300-login.jsonl@0:"
)

// flagRuns use every flag of the replay command. Each lists the keys that it adds under "protocol".
var flagRuns = map[string]string{
	onWorld + "--generate-initial-field-snapshot --generate-field-npc-spawns --generate-fixed-server-records " +
		"--generate-variable-server-records": "initial_field_snapshot_emitter npc_spawn_emitter " +
		"fixed_server_record_emitter variable_server_record_emitter",
	onWorld + "--rewrite-initial-current-hp 1 --rewrite-final-field-drop-position 1:2 " +
		"--rewrite-final-field-drop-owner-to-player": "initial_player_hp_rewrite final_field_drop_position_rewrite " +
		"final_field_drop_owner_rewrite",
	onWorld + "--repeat-final-field-npc-state-update --emit-current-hp-update 5 " +
		"--emit-inventory-quantity-update use:1:7": "npc_state_replay player_stat_update inventory_quantity_update",
	onWorld + "--omit-mob-spawns --drop-client-frame 0 --drop-server-frame 1": "keep_world_open mob_spawn_omission " +
		"client_frame_drops server_frame_drops",
	onWorld + "--server-frame-patch 1=0a00 --server-frame-patch-from-pcap 2=" + inWorld + "2?mob-spawn=1:2 " +
		"--timing-scale 1 --initial-delay-seconds 1 --read-timeout-seconds 9": "server_frame_patches",
	onWorld + "--send-after-transcript 0a00 --send-after-transcript-from-pcap " + inWorld + "4 " +
		"--send-zero-filled-after-transcript 24:2 --post-transcript-start-delay-seconds 1 " +
		"--post-transcript-frame-delay-seconds 1 --post-transcript-gap-delay-seconds 1": "post_transcript_frames",
	onWorld + "--reply-after-client-frame 0a00 " +
		"--reply-after-client-frame-from-pcap " + inWorld + "7": "replies_after_client_frame",
	onWorld + "--reactive-item-use-responses --allow-last-item --reactive-item-acquisition-responses " +
		"--item-offer 1:2:3 " +
		"--reactive-inventory-move-responses --allow-any-inventory": "item_use_responses " +
		"item_acquisition_responses inventory_move_responses",
	onWorld + "--reactive-client-recovery-responses --reactive-ability-point-allocation-responses " +
		"--reactive-skill-level-change-responses --reactive-npc-state-responses " +
		"--reactive-mob-health-responses --exp-rate 1.5": "client_recovery_responses " +
		"ability_point_allocation_responses skill_level_change_responses npc_state_responses mob_health_responses",
	onWorld + "--reactive-item-pickup-responses --item-pickup-evidence-tcp-stream 0 " +
		"--reactive-mob-movement-acknowledgements --mob-movement-evidence-tcp-stream 0": "item_pickup_responses " +
		"mob_movement_acknowledgements",
	onWorld + "--reactive-item-pickup-responses --item-pickup-evidence-transcript testdata/classic300-world.jsonl " +
		"--world-heartbeat-interval-seconds 5": "item_pickup_responses world_heartbeat",
	onWorld + "--emit-mob-movement-broadcast 1:2:7":    "mob_movement_broadcast",
	onWorld + "--emit-mob-movement-path 15:190:-200:7": "mob_movement_broadcast",
	onWorld + "--emit-mob-movement-composed-path 2:160:-200:7 --queue-mob-movement-composed-path 2:100:-200:7 " +
		"--mob-movement-evidence-transcript testdata/classic300-world.jsonl": "mob_movement_broadcast",
	onWorld + "--emit-mob-movement-auto-path 190:-200:7 --mob-movement-relative-policy 1:2:-60:0:7 " +
		"--mob-movement-step-delay-seconds 1 --mob-movement-policy-trigger player-proximity " +
		"--mob-movement-proximity-radius 9 --mob-movement-policy-cooldown-seconds 1 " +
		"--mob-movement-policy-event-budget 1": "mob_movement_broadcast",
	onLogin + "--validate-login-state --rewrite-handoff 127.0.0.1:7575": "handoff_rewrite",
	onLogin + "--reply-on-client-opcode 4=0a00 --reply-on-client-opcode-from-pcap 4=" + inLogin + "5 " +
		"--client-opcode-reply-delays 4=0,1 --rewrite-channel-transition-world " +
		"--queue-client-opcode-replies": "client_opcode_replies",
	onLogin + "--reply-on-client-opcode 13=0d0000" + strings.Repeat(" --send-after-transcript 0a00", 3) +
		strings.Repeat(" --post-transcript-gap-delay-seconds 1", 3): "client_opcode_replies post_transcript_frames",
}

type replayStatus struct {
	Config, Protocol map[string]json.RawMessage
}

func (l *running) status(t *testing.T) (status replayStatus) {
	t.Helper()
	require.NoError(t, json.Unmarshal([]byte(l.get(t, "/api/v1/status")), &status))
	return status
}

func startReplay(t *testing.T, flags string) *running {
	t.Helper()
	return startListener(t, commandsIn("maple replay "+flags, "replay ")[0]...)
}

func TestEveryReplayFlagRunsOnAFixtureAndShowsInTheStatus(t *testing.T) {
	var used []string
	for flags, statusKeys := range flagRuns {
		used = append(used, strings.Fields(flags)...)
		server := startReplay(t, flags)
		status := server.status(t)
		for key := range strings.FieldsSeq(statusKeys) {
			assert.Contains(t, status.Protocol, key, flags)
		}
		assert.NotRegexp(t, `testdata|127\.0\.0\.1|0a00`, string(keys{"config": status.Config}.json()))
		server.stop()
	}
	shared := newAnalyzeOne(new(parts), "analyze-gameplay", packet.World) // flags that other commands have, and test
	(&listenerFlags{injectable: true}).register(shared)
	new(pageFlags).registerForListener(shared)
	newReplay(new(parts)).Flags().VisitAll(func(f *pflag.Flag) {
		if shared.Flags().Lookup(f.Name) == nil {
			assert.True(t, slices.Contains(used, "--"+f.Name), "no run uses --%s", f.Name)
		}
	})
}

func TestStatusHasTheSettingsAndCountsOfEditsAndPolicies(t *testing.T) {
	entry := mapletest.Entry(packet.Classic300)
	server := startReplay(t, "--pcap "+pcapngOf(t, entry)+" --keep-world-open --hold-open-seconds 600 "+
		"--rewrite-initial-current-hp 1 --drop-client-frame 3 --send-after-transcript 0a00 "+
		"--reactive-inventory-move-responses --allow-any-inventory")
	client := mapletest.Dial(t, server.address, packet.World)
	client.Play(entry)
	client.Send(&packet.MoveItem{Inventory: packet.InventoryEquip, From: 1, To: 2, Quantity: -1})
	client.Finish()

	status := server.status(t)
	assert.JSONEq(t, `{"drop_client_frame": ["3"], "rewrite_initial_current_hp": ["1"]}`,
		string(status.Config["edit_arguments"]))
	assert.Equal(t, "300", string(status.Config["read_timeout_seconds"]))
	for key, want := range map[string]string{
		"client_frame_drops":     `{"dropped_client_frame_indices": [3], "frames_dropped": 1, "packets_sent": 0}`,
		"post_transcript_frames": `{"packets_planned": 1, "packets_sent": 1}`,
		"initial_player_hp_rewrite": `{"server_frame_indices": [0], "frames_patched": 1, "packets_sent": 0,
			"prediction": {"previous_hp": 70, "current_hp": 1, "max_hp": 222}}`,
	} {
		assert.JSONEq(t, want, string(status.Protocol[key]), key)
	}
	for _, want := range []string{`"settings":{"allow_any_inventory":true}`, `"requests_served":1`} {
		assert.Contains(t, string(status.Protocol["inventory_move_responses"]), want)
	}
}
