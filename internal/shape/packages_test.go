package shape

import (
	"bytes"
	"encoding/json"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/maplewire/maplewire/internal/reference"
)

const module = "github.com/maplewire/maplewire/"

// listed is a package as "go list" gives it.
type listed struct {
	ImportPath, Name, Export string
	Imports, Deps            []string
}

// path is the package's place in the module, or empty for one outside it.
func (p listed) path() string { return localPath(p.ImportPath) }

func localPath(importPath string) string {
	if path, ok := strings.CutPrefix(importPath, module); ok {
		return path
	}
	return ""
}

func list(t *testing.T, args ...string) (packages []listed) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "go", append([]string{"list", "-json"}, args...)...)
	cmd.Dir = reference.Root(t)
	out, err := cmd.Output()
	require.NoError(t, err)
	for decoder := json.NewDecoder(bytes.NewReader(out)); decoder.More(); {
		var p listed
		require.NoError(t, decoder.Decode(&p))
		packages = append(packages, p)
	}
	return packages
}
