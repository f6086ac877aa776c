package wowfold_test

import (
	"encoding/binary"
	"encoding/hex"
	"math"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/maplewire/maplewire/maple/wow/internal/retail"
	"github.com/maplewire/maplewire/maple/wow/wowpacket"
)

// retailBytes builds a packet of 11.2 without the library's encoder. The tests' packets are written from
// the layouts in CypherCore and WowPacketParser. They are not checked on real bytes.
//
// A word is hex bytes, a name from retailWords, or one of these:
//
//	4:133   a little-endian number of that many bytes
//	~1.5    a float
//	%1_011  bits from the top of a byte down, padded with zeros
//	$Abc    text
//
// A word that starts with R= is only in 11.2.0, and one with X= is only in 11.2.5.
func retailBytes(tb testing.TB, protocol, words string) (b []byte) {
	tb.Helper()
	own := map[string]string{wowpacket.Retail: "R", wowpacket.Retail1125: "X"}[protocol]
	for word := range strings.FieldsSeq(words) {
		version, rest, limited := strings.Cut(word, "=")
		switch {
		case limited && version != own:
		case limited:
			b = append(b, retailBytes(tb, protocol, rest)...)
		case retailWords[word] != "":
			b = append(b, retailBytes(tb, protocol, retailWords[word])...)
		default:
			part, err := wordBytes(word)
			require.NoError(tb, err)
			b = append(b, part...)
		}
	}
	return b
}

func wordBytes(word string) ([]byte, error) {
	switch word[0] {
	case '$':
		return []byte(word[1:]), nil
	case '~':
		x, err := strconv.ParseFloat(word[1:], 32)
		return binary.LittleEndian.AppendUint32(nil, math.Float32bits(float32(x))), err
	case '%':
		digits := strings.ReplaceAll(word[1:], "_", "")
		b := make([]byte, (len(digits)+7)/8)
		for i := range digits {
			b[i/8] |= (digits[i] - '0') << (7 - i%8)
		}
		return b, nil
	}
	if size, number, ok := strings.Cut(word, ":"); ok {
		x, err := strconv.ParseInt(number, 0, 64)
		return binary.LittleEndian.AppendUint64(nil, uint64(x))[:size[0]-'0'], err
	}
	return hex.DecodeString(word)
}

var retailWords = map[string]string{
	"none":   "00 00",
	"hero":   "01 A0 1B 04 08",
	"friend": "01 A0 1C 04 08",
	"boss":   "01 A7 01 80 3B 0B 04 20",
	"wolf":   "01 80 03 28",
	"party":  "01 80 05 6C",
	"loot":   "01 80 07 3C",
	"sword":  "01 80 09 0C",
	"castID": "03 80 0B 01 BC",

	"zeros4":    "4:0 4:0 4:0 4:0",
	"visual":    "4:71 4:72",
	"leaver":    "01 80 0D 78 ~0.5 4:15 4:1 4:9 4:3 8:0 8:0 4:0 %0",
	"phases":    "4:8 4:1 none 4:1 2:169",
	"timeline":  "4:0 1:3 4:1",
	"stats":     "8:900 4:10 4:20 4:30 4:1 4:2 %000000001 1:0 4:500 4:25",
	"tuning":    "~600 ~610 2:-2 4:1 4:0 4:2 1:80 1:10 1:-1 4:0 4:5 4:6 4:7 ~1 %0100",
	"supporter": "friend 4:395152 4:40 ~0.1",
	// The cast's fields from travel_ms to beacon.
	"castMiddle": "4:0 ~0 4:0 1:0 4:0 4:0 4:0 R=1:0 X=4:0 none",
	"plainItem":  "4:0 %0 %000000",
	// An item with a modifier and two bonuses, in slot 2 of some loot.
	"lootItem": "%00_100_1 4:19019 %1 %000001 1:9 4:80 1:3 4:2 4:6652 4:1498 4:1 1:0 1:2",

	"noReward":   "4:0 4:0 %0",
	"noCurrency": "4:0 4:0 4:0 %0",
	"noChoice":   "%00_0 plainItem 4:0",
}

// The short forms of the GUIDs in retailWords.
var (
	retailHero   = wowpacket.GUID(retail.GUID{High: 0x0800040000000000, Low: 0x1B}.Short())
	retailFriend = wowpacket.GUID(retail.GUID{High: 0x0800040000000000, Low: 0x1C}.Short())
	retailBoss   = wowpacket.GUID(retail.GUID{High: 0x20000400000B3B80, Low: 1}.Short())
)

const (
	retailWolf  wowpacket.GUID = 0xF140000000000003
	retailLoot  wowpacket.GUID = 0xE00F000000000007
	retailSword wowpacket.GUID = 0x4000000000000009
)
