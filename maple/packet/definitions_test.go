package packet_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/maplewire/maplewire/maple"
	"github.com/maplewire/maplewire/maple/packet"
)

func TestLoadDefinitions(t *testing.T) {
	load := func(text string) ([]packet.Names, error) {
		path := filepath.Join(t.TempDir(), "PacketDefinitions.xml")
		require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
		return packet.LoadDefinitions(path)
	}
	entry := func(outbound, opcode, name string) string {
		return fmt.Sprintf("<Definition><Build>136</Build><Outbound>%s</Outbound><Opcode>%s</Opcode>"+
			"<Name>%s</Name><Ignore>true</Ignore></Definition>\r\n", outbound, opcode, name)
	}
	text := `<ArrayOfDefinition xmlns:xsd="http://www.w3.org/2001/XMLSchema">` + "\r\n" +
		entry("true", "16", "move player") + entry("False", " 16 ", "登录") + entry("false", "16", "LATER") +
		entry("false", "17", "") + entry("false", "65535", "Handshake") + entry("false", "0x12", "HEX") +
		"</ArrayOfDefinition>"
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().
		String(`<?xml version="1.0" encoding="utf-16"?>` + text)
	require.NoError(t, err)
	for _, saved := range []string{text, "\uFEFF" + text, wide} {
		both, err := load(saved)
		require.NoError(t, err)
		assert.Equal(t, map[maple.Opcode]string{16: "move_player"}, both[maple.ClientToServer].Opcodes)
		assert.Equal(t, map[maple.Opcode]string{16: "登录"}, both[maple.ServerToClient].Opcodes)
		require.Len(t, both[0].Skipped, 1)
		assert.EqualError(t, both[0].Skipped[0], "line 7: <Opcode> must be a decimal number up to 65535")
	}
	for text, want := range map[string]string{"<html/>": "no ArrayOfDefinition", text[:200]: "line 3"} {
		_, err := load(text)
		assert.ErrorContains(t, err, want)
	}
}
