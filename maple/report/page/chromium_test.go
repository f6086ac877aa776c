package page_test

import (
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"encoding/json"
	"html"
	"net/url"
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

//go:embed testdata/user.js
var userScript string

// A step is a JavaScript expression over testdata/user.js, and its value as text.
type step struct{ do, want string }

// browse opens a copy of the page that may also run the steps, at the given fragment.
func browse(t *testing.T, document, fragment string, steps []step) {
	t.Helper()
	chromium, err := exec.LookPath("chromium")
	if err != nil {
		reference.Missing(t, "chromium")
	}
	script := strings.ReplaceAll(userScript, "\r", "") + "run(["
	for _, s := range steps {
		script += "() => (" + s.do + "),\n"
	}
	script += "]);"
	sum := sha256.Sum256([]byte(script))
	document = strings.Replace(document, "script-src ", "script-src 'sha256-"+base64.StdEncoding.EncodeToString(sum[:])+"' ", 1)
	path := filepath.Join(t.TempDir(), "report.html")
	require.NoError(t, os.WriteFile(path, []byte(document+`<script type="module">`+script+"</script>"), 0o600))

	args := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update",
		"--disable-sync", "--user-data-dir=" + t.TempDir(), "--window-size=1440,900", "--enable-logging=stderr", "--dump-dom",
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // without which it does not start as root
	}
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), Fragment: fragment}
	cmd := exec.CommandContext(t.Context(), chromium, append(args, address.String())...)
	var log strings.Builder
	cmd.Stderr = &log
	dom, err := cmd.Output()
	require.NoError(t, err, log.String())
	assert.Empty(t, regexp.MustCompile("Uncaught.*").FindString(log.String()))

	_, results, _ := strings.Cut(string(dom), "<samp>")
	results, _, _ = strings.Cut(results, "</samp>")
	var got []string
	require.NoError(t, json.Unmarshal([]byte(html.UnescapeString(results)), &got), log.String())
	for i, s := range steps {
		assert.Equal(t, s.want, got[i], s.do)
	}
}
