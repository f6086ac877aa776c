package cli

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func tableFile(t *testing.T, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func TestOpcodesListsBothVersions(t *testing.T) {
	got := runMaple(t, "opcodes")
	assert.Equal(t, exitOK, got.code)
	assert.Regexp(t, `classic300 +server +59 +0x003B +character_context +world +session +live +\S*notices.layout +-\n`,
		got.stdout)
	assert.Regexp(t, `gms83 +server +91 +0x005B +party_value +world +group +unverified +- +-\n`, got.stdout)
}

func TestOpcodesTakesLayoutsAndNames(t *testing.T) {
	got := runMaple(t, "opcodes", "--json", "--protocol", "GMS61",
		"--layouts", tableFile(t, "mine.layout", "C 1 hello\n  u8 a\n"),
		"--opcodes", tableFile(t, "sendops.properties", "PING = 0x11\nnonsense\n"),
		"--opcodes", "client="+tableFile(t, "names.txt", "HI = 1\nPONG = 24\n"))
	assert.Equal(t, exitOK, got.code)
	const middle = `"connection":"any","category":"unknown","status":"unverified","layout":`
	lines := `{"protocol":"gms61","direction":"client_to_server","opcode":1,"name":"hello",` + middle + `"mine.layout"}
{"protocol":"gms61","direction":"client_to_server","opcode":24,"name":"PONG",` + middle + `""}
{"protocol":"gms61","direction":"server_to_client","opcode":17,"name":"PING",` + middle + `""}
`
	assert.Equal(t, lines, got.stdout)
	assert.Contains(t, got.stderr, "sendops.properties: skipped line 2")
}

func TestOpcodesNamesTheCauseOfAFailure(t *testing.T) {
	for want, args := range map[string][]string{
		"unknown protocol": {"--protocol", "nope"},
		"is built in":      {"--protocol", "gms61"},
		"bad.layout:2: ":   {"--layouts", tableFile(t, "bad.layout", "S 1 a\n  u33 b\n")},
		`"recv"`:           {"--opcodes", tableFile(t, "names.properties", "A = 1\n")},
		"names no opcode":  {"--opcodes", tableFile(t, "send.properties", "")},
	} {
		got := runMaple(t, append([]string{"opcodes"}, args...)...)
		assert.NotEqual(t, exitOK, got.code, want)
		assert.Contains(t, got.stderr, want)
		assert.Empty(t, got.stdout)
	}
}

func TestOpcodesAbove16BitsAreNotMapleStorys(t *testing.T) {
	path := tableFile(t, "sendops.properties", "WIDE = 0x420001\n")
	got := runMaple(t, "opcodes", "--protocol", "gms83", "--opcodes", path)
	assert.Equal(t, exitUsage, got.code)
	assert.Contains(t, got.stderr, `"WIDE" is for opcode 0x420001, but a MapleStory opcode is at most 0xFFFF`)
	assert.Contains(t, output(t, "dump", testdata("gms83-world.pcapng"), "--opcodes", path), "use_item")
	for _, command := range []string{"analyze", "dump"} {
		detected := runMaple(t, command, testdata("gms83-world.pcapng"), "--opcodes", path)
		assert.Contains(t, detected.stdout+detected.stderr, `names is not used: the name "WIDE" is for opcode 0x420001`)
	}
}
