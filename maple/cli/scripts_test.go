package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// sharkFolder writes a log of two packets, and a Scripts folder that names and reads the first.
func sharkFolder(t *testing.T) (log, scripts, script string) {
	t.Helper()
	dir := t.TempDir()
	log, scripts = filepath.Join(dir, "log.txt"), filepath.Join(dir, "Scripts")
	script = filepath.Join(scripts, "4", "136", "Inbound", "0x0200.txt")
	require.NoError(t, os.MkdirAll(filepath.Dir(script), 0o700))
	for path, text := range map[string]string{
		log: "=== MapleStory Version: 136; Locale: 4 ===\n" +
			"[2020-01-02 15:04:05.000][Inbound ] [0200] 87 D6 12 00 05 00 43 65 64 61 72\n" +
			"[2020-01-02 15:04:06.000][Inbound ] [0201] 01\n",
		script: "using (ScriptAPI) {\n\tAddInt(\"Character ID\");\n\tAddString(\"Name\");\n}\n",
		filepath.Join(scripts, "4", "136", "PacketDefinitions.xml"): "<ArrayOfDefinition><Definition>" +
			"<Outbound>false</Outbound><Opcode>512</Opcode><Name>Spawn Player</Name></Definition></ArrayOfDefinition>",
	} {
		require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	}
	return log, scripts, script
}

func TestScriptFieldsArePrivateByDefault(t *testing.T) {
	log, scripts, _ := sharkFolder(t)
	for flags, want := range map[string]string{
		"":                    `Spawn_Player +full +13 B  Character ID=<private> Name=<5 chars>`,
		"--unredacted":        `Character ID=1234567 Name="Cedar"`,
		"--json":              `"details":\{"Character ID":"present","Name":\{"length":5\}\}`,
		"--json --unredacted": `"details":\{"Character ID":1234567,"Name":"Cedar"\}`,
	} {
		got := runMaple(t, append([]string{"dump", log, "--scripts", scripts}, strings.Fields(flags)...)...)
		assert.Regexp(t, want, got.stdout, got.stderr)
	}
}

func TestScriptFieldsAreSanitizedAndExported(t *testing.T) {
	log, scripts, _ := sharkFolder(t)
	clean, decrypted := filepath.Join(t.TempDir(), "clean.pcapng"), filepath.Join(t.TempDir(), "fields.pcapng")
	got := runMaple(t, "sanitize", log, "-o", clean, "--scripts", scripts)
	require.Equal(t, exitOK, got.code, got.stderr)
	got = runMaple(t, "dump", clean, "--scripts", scripts, "--unredacted")
	assert.Contains(t, got.stdout, `Character ID=0 Name="xxxxx"`)

	got = runMaple(t, "export", log, "-o", decrypted, "--scripts", scripts)
	require.Equal(t, exitOK, got.code, got.stderr)
	exported, err := os.ReadFile(decrypted)
	require.NoError(t, err)
	assert.Contains(t, string(exported), "spawn_player.character_id")
	assert.NotContains(t, string(exported), "Cedar")
}

func TestOpcodesReadsPacketDefinitions(t *testing.T) {
	log, scripts, _ := sharkFolder(t)
	got := runMaple(t, "dump", log, "--opcodes", filepath.Join(scripts, "4", "136", "PacketDefinitions.xml"))
	assert.Regexp(t, `0x0200 Spawn_Player +unknown`, got.stdout, got.stderr)
}

func TestSavingAScriptDecodesTheViewAgain(t *testing.T) {
	log, scripts, script := sharkFolder(t)
	v := startViewing(t, strings.NewReader(""), "view", log, "--scripts", scripts)
	v.await(t, "Character ID")
	require.NoError(t, os.WriteFile(script, []byte("AddShort(\"Low\");\nAddShort(;\n"), 0o600))
	v.await(t, "4/136/Inbound/0x0200.txt:2: expected a value")
	require.NoError(t, os.WriteFile(script, []byte(`AddField("Everything", Remaining());`), 0o600))
	v.await(t, "Everything")
	added := filepath.Join(filepath.Dir(script), "0x0201.txt")
	require.NoError(t, os.WriteFile(added, []byte(`AddByte("Brand new");`), 0o600))
	v.await(t, "Brand new")
}

func TestAScriptThatReplacesAGoLayoutLeavesThePacketUnread(t *testing.T) {
	scripts := t.TempDir()
	everything := []byte(`mplew.AddField("all", mplew.Remaining())`)
	require.NoError(t, os.WriteFile(filepath.Join(scripts, "stat_changed.js"), everything, 0o600))
	const unread = "server:0x001F"
	pcap := testdata("gms83-session.pcapng")
	assert.NotContains(t, runMaple(t, "analyze", pcap, "--json").stdout, unread)
	assert.Contains(t, runMaple(t, "analyze", pcap, "--json", "--scripts", scripts).stdout, unread)
}

func TestAMistakeThatAGoLayoutHidesIsAWarning(t *testing.T) {
	for text, want := range map[string]string{
		"this is ( not valid":                      "stat_changed.js:1: ",
		`mplew.AddField("all", 9999)`:              "stat_changed.js:1: ",
		`mplew.AddField("first", 1)`:               "stat_changed.js: the script ends before the packet does",
		`mplew.AddField("all", mplew.Remaining())`: "",
	} {
		scripts := t.TempDir()
		require.NoError(t, os.WriteFile(filepath.Join(scripts, "stat_changed.js"), []byte(text), 0o600))
		got := runMaple(t, "dump", testdata("gms83-session.pcapng"), "--scripts", scripts)
		assert.Equal(t, exitOK, got.code)
		assert.Contains(t, got.stderr, want)
		assert.Equal(t, min(len(want), 1), strings.Count(got.stderr, "own layout is tried instead"), got.stderr)
	}
}
