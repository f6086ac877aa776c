package capture_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/maplewire/maplewire/maple"
	"github.com/maplewire/maplewire/maple/capture"
)

// fuzzFiles checks that any file gives an error or a session, and closes what it opens.
func fuzzFiles(f *testing.F, seeds ...[]byte) {
	f.Helper()
	for _, seed := range seeds {
		f.Add(seed, false)
		f.Add(seed, true)
	}
	f.Fuzz(func(t *testing.T, file []byte, named bool) {
		var options capture.Options
		if named {
			options = capture.Options{Protocol: "gms83", Raw: true}
		}
		r := readWith(t, options, decrypting, file)
		if r.err != nil {
			require.NotContains(t, r.err.Error(), "panicked")
		} else {
			require.Positive(t, r.Sessions)
		}
		require.Len(t, r.of(maple.KindOpen), r.Sessions)
		require.Len(t, r.of(maple.KindClose), r.Sessions)
	})
}

func FuzzPcap(f *testing.F) {
	segs, _ := login(f)
	seeds := [][]byte{pcap(segs...), zipped(pcap(segs[:5]...))}
	for _, file := range linkForms(segs[2:5]) {
		seeds = append(seeds, file)
	}
	fuzzFiles(f, seeds...)
}

func FuzzPcapng(f *testing.F) {
	segs, _ := login(f)
	forms := fileForms(segs[2:5])
	fuzzFiles(f, forms["two sections"], forms["mixed interfaces"], forms["simple blocks"],
		append(ng{le}.section(0), ng{le}.device(1, []uint16{9, 1, 0x8A, 0, 14, 8}, int64(1))...))
}

func FuzzTranscript(f *testing.F) {
	fuzzFiles(f, transcript(f), []byte(`{"event":"runtime_event","timestamp_ns":1,"kind":"a","details":{}}`))
}

func FuzzMSB(f *testing.F) {
	var seeds [][]byte
	for _, format := range msbFormats {
		seeds = append(seeds, msb(format))
	}
	fuzzFiles(f, seeds...)
}

func FuzzSharkText(f *testing.F) { fuzzFiles(f, []byte(sharkExport), []byte(snifferLog)) }
