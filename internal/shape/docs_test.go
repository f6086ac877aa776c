package shape

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/maplewire/maplewire/internal/reference"
)

func read(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(reference.Root(t), name))
	require.NoError(t, err)
	return string(text)
}

func blocks(t *testing.T, page, language string) (texts []string) {
	t.Helper()
	for _, match := range regexp.MustCompile("(?s)```"+language+"\n(.*?)```").FindAllStringSubmatch(read(t, page), -1) {
		texts = append(texts, match[1])
	}
	require.NotEmpty(t, texts)
	return texts
}

func TestREADMEProgramPrintsWhatItSays(t *testing.T) {
	program := filepath.Join(t.TempDir(), "main.go")
	require.NoError(t, os.WriteFile(program, []byte(blocks(t, "README.md", "go")[0]), 0o600))
	cmd := exec.CommandContext(t.Context(), "go", "run", program, "testdata/gms83-session.pcapng")
	cmd.Dir = reference.Root(t)
	out, err := cmd.CombinedOutput()
	require.NoError(t, err, "%s", out)
	assert.Equal(t, blocks(t, "README.md", "text")[0], string(out))
}

func TestAddAGameQuotesItsExample(t *testing.T) {
	for _, block := range blocks(t, "docs/add-a-game.md", "go") {
		assert.Contains(t, read(t, "examples/newgame/main.go"), block)
	}
}

func TestLinksLeadSomewhereAndTheREADMEHasEveryPage(t *testing.T) {
	root, link := reference.Root(t), regexp.MustCompile(`\]\(([^):#\s]+)(#[^)]*)?\)`)
	pages, err := filepath.Glob(filepath.Join(root, "docs", "*.md"))
	require.NoError(t, err)
	for _, page := range append(pages, filepath.Join(root, "README.md")) {
		name := filepath.ToSlash(strings.TrimPrefix(page, root)[1:])
		assert.True(t, name == "README.md" || strings.Contains(read(t, "README.md"), "("+name+")"), "the README lacks %s", name)
		prose := regexp.MustCompile("(?s)```.*?```|`[^`]*`").ReplaceAllString(read(t, name), "")
		for _, match := range link.FindAllStringSubmatch(prose, -1) {
			_, err := os.Stat(filepath.Join(filepath.Dir(page), match[1]))
			assert.NoError(t, err, name)
		}
	}
}
