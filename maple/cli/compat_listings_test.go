package cli

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/pflag"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/maplewire/maplewire/maple/mapletest"
	"github.com/maplewire/maplewire/maple/packet"
)

// assertOnlyGrew checks that today's lines include each line of a frozen listing.
func assertOnlyGrew(t *testing.T, name string, today []string) {
	t.Helper()
	require.NotEmpty(t, today, name)
	for line := range strings.Lines(frozen(t, name, strings.Join(today, "\n")+"\n")) {
		assert.True(t, slices.Contains(today, strings.TrimSpace(line)), "%s lost %s", name, line)
	}
}

func TestCommandsKeepTheirFlags(t *testing.T) {
	var today []string
	for _, cmd := range newRoot(new(parts)).Commands() {
		cmd.Flags().VisitAll(func(flag *pflag.Flag) {
			value := " VALUE"
			if flag.NoOptDefVal != "" {
				value = ""
			}
			today = append(today, fmt.Sprintf("%s --%s%s", cmd.Name(), flag.Name, value))
			if flag.Shorthand != "" {
				today = append(today, fmt.Sprintf("%s -%s = --%s", cmd.Name(), flag.Shorthand, flag.Name))
			}
		})
	}
	assertOnlyGrew(t, "flags.txt", today)
}

func TestStateAndSearchReportsKeepTheirKeys(t *testing.T) {
	session, world := testdata("gms83-session.pcapng"), testdata("gms83-world.pcapng")
	for name, args := range map[string][]string{
		"analyze-character": append([]string{"analyze", "--json", "--events", compat("character.hex")}, hexWorld...),
		"analyze-stats":     {"analyze", "--json", "--stats", session},
		"analyze-events":    {"analyze", "--format", "events", world},
		"analyze-game-data": {"analyze", "--json", "--game-data", madeUpDump(t), world},
		"dump-find":         {"dump", "--json", "--find", "2000000", "--opcode", "use_item", world, session},
		"dump-count":        {"dump", "--json", "--count", session},
		"compare-plaintext": {"compare", "--plaintext", world, testdata("gms83-world.jsonl")},
		"streams-files":     {"streams", "--json", world, session},
		"opcodes-match":     {"opcodes", "--json", "--match", world, renumberedWorld(t, "gms83", afterUpdate)},
	} {
		assertOnlyGrew(t, name+".keys", keysOf(t, output(t, args...)))
	}
}

func TestTheStatusKeepsTheKeysOfEveryReplayFlag(t *testing.T) {
	var statuses strings.Builder
	for flags := range flagRuns {
		server := startReplay(t, flags)
		statuses.WriteString(server.get(t, "/api/v1/status"))
		server.stop()
	}
	assertOnlyGrew(t, "status-flags.keys", keysOf(t, statuses.String()))
}

func TestTheStatusKeepsItsStatistics(t *testing.T) {
	assertOnlyGrew(t, "status-statistics.keys", slices.DeleteFunc(keysOf(t, injectedReplay(t)["status"]),
		func(key string) bool { return !strings.HasPrefix(key, ".protocol.statistics.") }))
}

func TestASkillInjectionKeepsItsKeys(t *testing.T) {
	got := holdOpen(t, packet.GMS83).run("inject-skill-record", "--empty")
	assertOnlyGrew(t, "inject-skill.keys", keysOf(t, got.stdout))
}

func TestRerunKeepsItsKeys(t *testing.T) {
	server := startListener(t, "serve", pcapngOf(t, loginAnsweredWith(5)), "--tcp-stream", "0")
	got := runMaple(t, "rerun", pcapngOf(t, loginAnsweredWith(4)), "--server", server.address,
		"--max-pause", "0", "--ignore", "no_such_packet", "--json")
	require.Equal(t, 2, got.code, got.stderr)
	assertOnlyGrew(t, "rerun.keys", keysOf(t, got.stdout))

	withHeartbeat := pcapngOf(t, loginAnsweredWith(5).Add(&packet.Heartbeat{}))
	got = runMaple(t, "rerun", withHeartbeat, "--server", server.address,
		"--max-pause", "0", "--ignore", "login_status.*", "--json")
	require.Equal(t, exitOK, got.code, got.stderr)
	assertOnlyGrew(t, "rerun-left-out.keys", keysOf(t, got.stdout))
}

// loginAnsweredWith returns a login that the server refuses with the given code.
func loginAnsweredWith(code uint8) *mapletest.Recording {
	return mapletest.NewRecording(packet.GMS83, packet.Login).
		Add(&packet.Credentials{Account: "cedar", Password: "recorded"}, &packet.AccountResult{Result: code})
}
