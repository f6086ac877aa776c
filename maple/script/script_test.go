package script

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/maplewire/maplewire/internal/testbytes"
	"github.com/maplewire/maplewire/maple"
	"github.com/maplewire/maplewire/maple/packet"
	"github.com/maplewire/maplewire/maple/redact"
	"github.com/maplewire/maplewire/maple/wire"
)

type files map[string]string

func (fs files) write(tb testing.TB) string {
	tb.Helper()
	dir := tb.TempDir()
	for name, text := range fs {
		path := filepath.Join(dir, name)
		require.NoError(tb, os.MkdirAll(filepath.Dir(path), 0o700))
		require.NoError(tb, os.WriteFile(path, []byte(text), 0o600))
	}
	return dir
}

func load(tb testing.TB, dir string) *Set {
	tb.Helper()
	set, err := Load(dir)
	require.NoError(tb, err)
	return set
}

// show returns a server packet's fields as dump prints them, and then its error.
func show(table *wire.Table, b []byte, reveal bool) string {
	fields := table.Fields("", maple.ServerToClient, b)
	text := redact.View{Reveal: reveal}.Text(wire.Field{Type: wire.TypeGroup, Fields: fields})
	text = text[1 : len(text)-1]
	if failure, ok := table.Decode("", maple.ServerToClient, b).Err.(*wire.Error); ok { //nolint:errorlint // documented
		text += " ! " + failure.Reason
	}
	return strings.TrimSpace(text)
}

const (
	javaScriptFile = "接收/0x0001.txt"
	sSharpFile     = "Inbound/0x0001.txt"
)

func tableOf(tb testing.TB, fs files) *wire.Table {
	tb.Helper()
	return packet.Table("cms136", load(tb, fs.write(tb)).Option())
}

type scriptCase struct{ source, body, want string }

func runCases(t *testing.T, file string, cases map[string]scriptCase) {
	t.Helper()
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			got := show(tableOf(t, files{file: c.source}), testbytes.Hex(t, "0100"+c.body), true)
			assert.Equal(t, c.want, strings.ReplaceAll(got, file, "FILE"))
		})
	}
}

func TestJavaScriptReadsKnownBytes(t *testing.T) {
	runCases(t, javaScriptFile, map[string]scriptCase{
		"integers": {
			`with (ScriptAPI) { AddByte("a"); AddSByte("b"); AddShort("c"); AddUShort("d")
			AddInt("e"); AddUInt("f") }`,
			"ff ff feff feff fdffffff fdffffff", "a=255 b=-1 c=-2 d=65534 e=-3 f=4294967293",
		},
		"wide values": {
			`mplew.AddLong("a"); mplew.AddFloat("b"); mplew.AddDouble("c"); mplew.AddBool("d")`,
			"0100000000000080 0000c03f 0000000000000440 05", "a=-9223372036854775807 b=1.5 c=2.5 d=true",
		},
		"results": {
			`if (mplew.writeShort("a") === -2 && mplew.writeMapleAsciiString("b") === "中") mplew.write("ok")`,
			"feff 0200d6d0 01", `a=-2 b="中" ok=1`,
		},
		"optional and repeated names": {
			`mplew.write(1); mplew.write("", 9); mplew.write("x"); mplew.write("x_2"); mplew.write("x")`,
			"01 02 03 04 05", "u8=1 u8_2=2 x=3 x_2=4 x_3=5",
		},
		"runs": {
			`if (mplew.writeBuffer("a", 2)[1] == 2) mplew.writeBuffer("b", "00 00"); mplew.skip(1)
			mplew.writeAsciiString("hi"); mplew.writeAsciiString("c", 3); mplew.writePos("at")`,
			"0102 0304 05 6869 610062 0100ffff", `a=0102 b=0304 bytes=05 chars="hi" c="a" at={x=1 y=-1}`,
		},
		"groups": {
			`with (mplew) { EndNode(); StartNode("g"); AddComment("note"); if (DAddByte() == Remaining()) write("n") }`,
			"01", "g={note={} n=1}",
		},
		"plain names": {
			`skip = AddByte("a"); mplew.skip(skip); Rest(); function Rest() { AddByte("b") }`,
			"01 02 03", "a=1 bytes=02 b=3",
		},
		"left over": {`mplew.write("a")`, "01 02", "a=1 trailing=02 ! 1 bytes are left over"},
		"past the end": {
			"mplew.StartNode('g'); mplew.write('a')\nmplew.writeInt('b')",
			"01 02", "g={a=1} unread=02 ! FILE:2: the next i32 b runs past the end of the packet",
		},
		"negative size": {`mplew.AddString("s")`, "ffff", "unread=ffff ! FILE:1: the next str s has a negative size"},
		"syntax":        {"\r\n\r\nif (", "", "! FILE:3: Unexpected end of input"},
		"undefined":     {"\nmissing()", "", "! FILE:2: ReferenceError: missing is not defined"},
	})
}

func TestSSharpDiffersFromJavaScript(t *testing.T) {
	runCases(t, sSharpFile, map[string]scriptCase{
		"no fall-through": {
			`using (ScriptAPI) { switch ((int)AddByte("m")) {
			case 1: case 2: AddByte("no"); default: AddByte("no"); } }`,
			"01", "m=1",
		},
		"locals": {
			`for (i = 0; i < 2; i++) Inner();
			function Inner() { for (j = i; j < 1; j++) AddByte("j"); i = 9; AddByte("i"); }`,
			"01 02 03", "j=1 i=2 i_2=3",
		},
		"global": {`n = 1; Set(); AddField("b", n); function Set() global(n) { n = 2; }`, "0102", "b=0102"},
		"integer division": {
			`if (AddInt("id") / 100000 == 113 && 7 / 2.0 == 3.5 && 2 ^ 3 == 8) AddByte("ok");`, "2170ac00 01",
			"id=11300897 ok=1",
		},
		"64 bits": {
			`if ((AddLong("m") & 0x4000000000000001) == 4611686018427387905) ScriptAPI.AddByte("ok");`,
			"0100000000000040 01", "m=4611686018427387905 ok=1",
		},
		"foreach": {`foreach (n in ["a", @"b"]) { if (n is string) AddByte(n); }`, "01 02", "a=1 b=2"},
		"return":  {`AddUnicodeString("s"); if (Remaining() == 0) return; AddByte("no");`, "0100 2d4e", `s="中"`},
		"condition": {
			"using (ScriptAPI) {\n/* two\nlines */\nif (AddByte(\"a\")) {}\n}", "01",
			"a=1 ! FILE:4: TypeError: a condition must be true or false",
		},
		"syntax": {"using (ScriptAPI) {\nAddByte(\"a\";\n}", "", `! FILE:2: expected ",", found ";"`},
	})
}

func TestValuesStayOutOfNamesAndErrors(t *testing.T) {
	table := tableOf(t, files{javaScriptFile: `id = mplew.writeInt("id"); name = mplew.AddString("name")
		mplew.StartNode("player " + name); mplew.write("level of " + id); mplew.AddComment(name)
		throw new Error(name + " is " + id)`})
	b := testbytes.Hex(t, "0100 87d61200 0500 4365646172 07")
	const failure = ` ! 接收/0x0001.txt:3: Error: * is *`
	assert.Equal(t, `id=<private> name=<5 chars> player *={(name)=<0 bytes> level of *=<private> *={(name)=<0 bytes>}}`+
		failure, show(table, b, false))
	assert.Contains(t, show(table, b, true), `{(name)="player Cedar"() level of *="level of 1234567"(7)`)
}

func TestAPacketIsEncodedAgainAndCanBeBlanked(t *testing.T) {
	table := tableOf(t, files{javaScriptFile: `with (mplew) { AddInt("a"); AddString("b"); AddPaddedString("c", 3)
		StartNode("g"); AddBool("d"); AddField("e", 1); AddFloat("f") }`})
	b := testbytes.Hex(t, "0100 87d61200 02006869 610062 05 09 0000c03f")
	encoded, err := table.Encode(table.Decode("", maple.ServerToClient, b).Packet)
	require.NoError(t, err)
	assert.Equal(t, b, encoded)
	assert.Equal(t, testbytes.Hex(t, "0100 00000000 02007878 780000 00 00 00000000"),
		table.Rewrite("", maple.ServerToClient, b, redact.View{}.Blank))
}

func TestAScriptHasOnlyItsPacket(t *testing.T) {
	out := filepath.ToSlash(filepath.Join(t.TempDir(), "out"))
	table := tableOf(t, files{javaScriptFile: `ScriptAPI.Write("` + out + `", "x"); mplew.WriteFile("` + out + `", "x")
		if ([typeof require, typeof fetch, typeof process, typeof seen].every(t => t == "undefined"))
			mplew.write("alone")
		seen = true
		//# sourceMappingURL=` + out})
	assert.Equal(t, "alone=1", show(table, []byte{1, 0, 1}, true))
	assert.Equal(t, "alone=2", show(table, []byte{1, 0, 2}, true))
	assert.NoFileExists(t, out)
}

func TestAScriptOfTwoVersionsReadsTextInTheCharsetOfEach(t *testing.T) {
	set := load(t, files{javaScriptFile: `AddByte(AddString("s") == "中" ? "chinese" : "other")`}.write(t))
	b := testbytes.Hex(t, "0100 0200d6d0 01")
	assert.Contains(t, show(packet.Table("cms136", set.Option()), b, true), "chinese=1")
	assert.Contains(t, show(packet.Table("kms300", set.Option()), b, true), "other=1")
}

func TestLimits(t *testing.T) {
	runCases(t, javaScriptFile, map[string]scriptCase{
		"recursion": {"function f() { f() }\nf()", "", "! FILE:1: its calls are more than 500 deep"},
		"string":    {`"x".repeat(1e10)`, "", "! FILE:1: RangeError: the array or string is too long"},
		"array":     {`Array(4e9).join("x")`, "", "! FILE:1: RangeError: the array or string is too long"},
		"buffer":    {`new Uint8Array(4e9)`, "", "! FILE:1: ReferenceError: Uint8Array is not defined"},
		"brackets":  {strings.Repeat("(", 3000), "", "! FILE:1: more than 2000 brackets are open"},
		"file":      {strings.Repeat(" ", maxFileSize+1), "", "! FILE: the file is above the limit of 1 MiB"},
	})
	for source, want := range map[string]string{
		`for (;;) try { mplew.AddComment("") } catch (e) {}`:         "more than 50000 fields",
		`for (all = []; ; ) all.push("x".repeat(1024).repeat(1024))`: "more than 256 MiB of memory",
	} {
		set := load(t, files{javaScriptFile: source}.write(t))
		firstScript(set).timeLimit = time.Minute
		result := packet.Table("cms136", set.Option()).Decode("", maple.ServerToClient, []byte{1, 0})
		assert.ErrorContains(t, result.Err, want)
	}
}

func firstScript(set *Set) *script {
	return set.folders[0].byOpcode[opcodeKey{maple.ServerToClient, 1}]
}

func TestAnEndlessScriptSpoilsOnlyItsOwnPackets(t *testing.T) {
	set := load(t, files{
		javaScriptFile: "for (;;) try { for (;;); } catch (e) {}", "接收/0x0002.txt": `mplew.write("a")`,
	}.write(t))
	firstScript(set).timeLimit = 20 * time.Millisecond
	table := packet.Table("cms136", set.Option())
	for i := range byte(maxOverruns) {
		assert.Contains(t, show(table, []byte{1, 0, i}, true), "the script ran for more than 20ms")
	}
	assert.Contains(t, show(table, []byte{1, 0, 9}, true), "the script is turned off")
	assert.Equal(t, "a=7", show(table, []byte{2, 0, 7}, true))
}

func BenchmarkScript(b *testing.B) {
	table := tableOf(b, files{javaScriptFile: `for (i = 0; i < 10; i++) mplew.writeInt("value")`})
	plaintext := append([]byte{1, 0}, make([]byte, 40)...)
	for b.Loop() {
		plaintext[2]++
		table.Decode("", maple.ServerToClient, plaintext)
	}
}
