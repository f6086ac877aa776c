package admin

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func FuzzParsePacket(f *testing.F) {
	f.Add([]byte(`{"plaintext_hex":"0102"}`))
	f.Fuzz(func(t *testing.T, body []byte) {
		if plaintext, err := parsePacket(body); err == nil {
			assert.GreaterOrEqual(t, len(plaintext), 2)
			assert.Less(t, 2*len(plaintext), len(body))
		}
	})
}
