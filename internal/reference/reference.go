// Package reference gives tests the vectors and recordings of other projects,
// which are kept outside the repository. docs/testing.md says where.
package reference

import (
	"bytes"
	"encoding/hex"
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

// Root returns the directory that holds the module's go.mod.
func Root(tb testing.TB) string {
	tb.Helper()
	dir, err := os.Getwd()
	require.NoError(tb, err)
	for {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir
		}
		require.NotEqual(tb, dir, filepath.Dir(dir), "no go.mod above the working directory")
		dir = filepath.Dir(dir)
	}
}

// Missing skips a test that lacks something from outside the repository. With
// MAPLEWIRE_TEST_ALL set, as in CI, it fails the test instead.
func Missing(tb testing.TB, what string) {
	tb.Helper()
	if os.Getenv("MAPLEWIRE_TEST_ALL") != "" {
		tb.Fatalf("%s is missing", what)
	}
	tb.Skipf("%s is missing: see docs/testing.md", what)
}

// Path returns the path of a reference file, such as "vectors/wow-cipher.jsonl".
func Path(tb testing.TB, name string) string {
	tb.Helper()
	path := filepath.Join(Root(tb), "..", "shared", filepath.FromSlash(name))
	if _, err := os.Stat(path); err != nil {
		Missing(tb, "the reference file "+name)
	}
	return path
}

// Read returns the content of a reference file.
func Read(tb testing.TB, name string) []byte {
	tb.Helper()
	data, err := os.ReadFile(Path(tb, name))
	require.NoError(tb, err)
	return data
}

// Values decodes each JSON value of a reference file. Numbers of no declared type
// are json.Number, since some exceed 2^53.
func Values[T any](tb testing.TB, name string) []T {
	tb.Helper()
	decoder := json.NewDecoder(bytes.NewReader(Read(tb, name)))
	decoder.UseNumber()
	var values []T
	for decoder.More() {
		var v T
		require.NoError(tb, decoder.Decode(&v))
		values = append(values, v)
	}
	require.NotEmpty(tb, values)
	return values
}

// Hex is bytes that a vector spells in hex.
type Hex []byte

// UnmarshalText decodes the digits.
func (h *Hex) UnmarshalText(text []byte) (err error) {
	*h, err = hex.AppendDecode(Hex{}, text)
	return err
}
