package ssharp

import (
	"strings"
	"testing"

	"github.com/dop251/goja/parser"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestMistakesHaveTheirLine(t *testing.T) {
	for source, want := range map[string]string{
		"a = 1;\nb = \"open":                "line 2: the string is not closed",
		"\n\n/* open":                       "line 3: the comment is not closed",
		"a = 1 ? 2 : 3;":                    `line 1: unexpected character "?"`,
		"a = 1 b = 2":                       `line 1: expected ";", found "b"`,
		"if (a) {\n":                        `line 2: expected "}", found the end of the file`,
		"switch (a) {default:\ndefault:}":   `line 2: the switch already has a "default"`,
		"1 = 2;":                            "line 1: only a variable or an element of an array can be assigned",
		"a = 0x10000000000000000;":          "line 1: the number has more than 64 bits",
		strings.Repeat("(", 1000):           "line 1: the code is nested more than 300 deep",
		"a = 1" + strings.Repeat("+1", 999): "line 1: the code is nested more than 300 deep",
	} {
		_, err := Translate(source)
		assert.EqualError(t, err, want)
	}
}

func TestNestedAssignmentsDoNotMultiplyTheCode(t *testing.T) {
	out, err := Translate(strings.Repeat("++a[", 50) + "0" + strings.Repeat("]", 50))
	require.ErrorContains(t, err, "put the index in a variable first")
	assert.Less(t, len(out), 1000)
}

// FuzzTranslate checks that a translation is JavaScript, and has no more lines than its source.
func FuzzTranslate(f *testing.F) {
	f.Add("using (ScriptAPI) {\n switch ((int)AddByte(\"a\")) { case 1: F(@\"x\"\"\"); default: return; } }")
	f.Add("function F(a, b) global(c) { for (i = 0; i < 2; i++) { c += -a[i] ^ 2.5f; } return !b; }")
	f.Add("foreach (x in [1, 0xFF]) if (x is int && x.ToString('X2') != null) var y; else while (true) --x; // end")
	f.Add("function ⸯ() {} function 读取٣() {} ⸯ(读取٣());")
	f.Fuzz(func(t *testing.T, source string) {
		out, err := Translate(source)
		if err != nil {
			var mistake *Error
			require.ErrorAs(t, err, &mistake)
			require.LessOrEqual(t, mistake.Line, strings.Count(source, "\n")+1)
			return
		}
		require.LessOrEqual(t, strings.Count(out, "\n"), strings.Count(source, "\n"))
		_, err = parser.ParseFile(nil, "", out, 0, parser.WithDisableSourceMaps)
		// The parser finds a break or continue that is outside a loop, and names its line.
		if err != nil && !strings.Contains(err.Error(), "Illegal") {
			t.Fatalf("%v in %s", err, out)
		}
	})
}
