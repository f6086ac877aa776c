package cli

import (
	"bytes"
	"crypto/des"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/maplewire/maplewire/maple"
	"github.com/maplewire/maplewire/maple/packet"
	"github.com/maplewire/maplewire/maple/wow/pkt"
)

// eventKinds lists the distinct kinds of event that analyze finds.
func eventKinds(t *testing.T, args ...string) (kinds []string) {
	t.Helper()
	for _, record := range jsonValues[struct{ Event *struct{ Kind string } }](t,
		output(t, append([]string{"analyze", "--format", "events"}, args...)...)) {
		if record.Event != nil {
			kinds = append(kinds, record.Event.Kind)
		}
	}
	slices.Sort(kinds)
	return slices.Compact(kinds)
}

func TestTheCharacterKeepsItsEvents(t *testing.T) {
	assertOnlyGrew(t, "character.kinds", eventKinds(t, append([]string{compat("character.hex")}, hexWorld...)...))
}

// raidSniff returns a made-up .pkt file of WoW 3.3.5a with a group, a cooldown, a channel and chat.
func raidSniff(t *testing.T) string {
	t.Helper()
	const ann = "0200000000000000"
	var file bytes.Buffer
	start := time.Unix(1700000000, 0)
	w, err := pkt.NewWriter(&file, 12340, start)
	require.NoError(t, err)
	for _, p := range []struct {
		dir    maple.Direction
		opcode maple.Opcode
		body   string
	}{
		{maple.ClientToServer, 0x03D, "0100000000000000"}, // the player
		{maple.ServerToClient, 0x07D, "02000000 0500000000000000 00000000 01000000 416e6e00" + ann + "01030100" +
			ann + "00 0000000000000000 02000000"}, // the group
		{maple.ServerToClient, 0x07E, "0102 02000000 07000000"},                                      // member health
		{maple.ServerToClient, 0x134, "0100000000000000 00 85000000 10270000"},                       // a cooldown
		{maple.ServerToClient, 0x099, "02 547261646500 3c 02000000 00000000"},                        // a channel
		{maple.ServerToClient, 0x096, "01 00000000" + ann + "00000000" + ann + "03000000 686900 00"}, // chat
	} {
		body, err := hex.DecodeString(strings.ReplaceAll(p.body, " ", ""))
		require.NoError(t, err)
		require.NoError(t, w.Write(pkt.Record{Time: start, Dir: p.dir, Opcode: p.opcode, Body: body}))
	}
	return file.String()
}

func TestAStoredRaidKeepsItsKeysAndEvents(t *testing.T) {
	frozen(t, "raid.pkt", raidSniff(t))
	report := output(t, "analyze", "--json", "--events", "--show-identifiers", compat("raid.pkt"))
	assertOnlyGrew(t, "analyze-wow.keys", keysOf(t, report))
	assertOnlyGrew(t, "raid.kinds", eventKinds(t, compat("raid.pkt")))
}

func TestStoredGW2NotesAndTheirExportStillOpen(t *testing.T) {
	frozen(t, "exported-gw2.log", written(t, "x.log", "export", compat("gw2-notes.txt"), "--unredacted"))
	frames := plaintexts(t, compat("exported-gw2.log"))
	assert.Equal(t, frozen(t, "exported-gw2.log.frames", frames), frames)
	assert.Equal(t, output(t, "dump", compat("exported-gw2.log")), output(t, "dump", compat("gw2-notes.txt")))
}

func TestStoredPastedHexStillOpens(t *testing.T) {
	frames := framesWithFields(t, compat("pasted.hex"), hexWorld...)
	assert.Equal(t, frozen(t, "pasted.decoded", frames), frames)
}

func TestAStoredJavaScriptStillDecodes(t *testing.T) {
	frames := framesWithFields(t, compat("scripted.txt"), "--scripts", compat("JavaScripts"))
	assert.Contains(t, frames, `"SPAWN_PLAYER" full`)
	assert.Equal(t, frozen(t, "scripted-js.decoded", frames), frames)
}

func TestStoredMatchedNamesStillMoveLayouts(t *testing.T) {
	folder, after := t.TempDir(), renumberedWorld(t, packet.GMS83, afterUpdate)
	output(t, "opcodes", "--match", testdata("gms83-world.pcapng"), after, "-o", folder)
	args := []string{"dump", after, "--base", packet.GMS83}
	for _, name := range []string{"sendops.properties", "recvops.properties"} {
		frozen(t, "matched-"+name, readText(t, filepath.Join(folder, name)))
		args = append(args, "--opcodes", compat("matched-"+name))
	}
	dump := output(t, args...)
	assert.Regexp(t, `C 0x004A use_item +full`, dump)
	assert.Regexp(t, `S 0x0021 stat_changed +full`, dump)
}

// shuffledLog returns a log of China 136 in which the opcode 0xBD+i travels as 7000-i.
func shuffledLog(t *testing.T) string {
	t.Helper()
	const key = "1234567ABCDEFGHI" // the character's id, then the start of the machine's id
	var table []byte
	for i := range 1024 {
		table = fmt.Appendf(table, "%04d", 7000-i)
	}
	block, err := des.NewTripleDESCipher([]byte(key + key[:8]))
	require.NoError(t, err)
	for part := range slices.Chunk(table, des.BlockSize) {
		block.Encrypt(part, part)
	}
	entry := append(binary.LittleEndian.AppendUint32(make([]byte, 4), 1234567), "ABCDEFGHIJKLMNOP"...)
	return fmt.Sprintf("client: 6e00%x\nserver: 3a00 04000000 00100000 %x\nclient: 581b\n", entry, table)
}

func TestAStoredShuffleIsStillUndone(t *testing.T) {
	frozen(t, "shuffled.hex", shuffledLog(t))
	dump := output(t, "dump", "--json", compat("shuffled.hex"), "--protocol", "cms136")
	assert.Regexp(t, `"opcode":189,.*"wire_opcode":7000`, dump)
}

func TestRareKeysStay(t *testing.T) {
	zeros := tempFile(t, "zeros.hex", []byte("server: 7707"+strings.Repeat("00", 200)))
	for name, args := range map[string][]string{
		"dump-many-matches": append([]string{"dump", "--json", "--find", "hex:00", zeros}, hexWorld...),
		"opcodes-source":    {"opcodes", "--json", "--protocol", packet.GMS83},
		"analyze-unread":    {"analyze", "--json", testdata("gms83-unknown.pcapng")},
	} {
		assertOnlyGrew(t, name+".keys", keysOf(t, output(t, args...)))
	}
}
