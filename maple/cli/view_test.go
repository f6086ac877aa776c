package cli

import (
	"bufio"
	"bytes"
	"context"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/maplewire/maplewire/maple"
	"github.com/maplewire/maplewire/maple/mapletest"
	"github.com/maplewire/maplewire/maple/packet"
)

// A viewing is a command with a live view, and the updates that its page would read.
type viewing struct {
	listener string
	updates  *bufio.Reader
}

func startViewing(t *testing.T, stdin io.Reader, args ...string) *viewing {
	t.Helper()
	ctx, interrupt := context.WithTimeout(t.Context(), time.Minute)
	out, stdout := io.Pipe()
	var stderr lockedText
	var group sync.WaitGroup
	group.Go(func() {
		assert.Equal(t, exitOK, Run(ctx, args, stdin, stdout, &stderr), stderr.String())
		_ = stdout.Close()
	})
	t.Cleanup(func() { interrupt(); group.Wait() })
	v, address := new(viewing), ""
	for lines := bufio.NewScanner(out); address == ""; {
		require.True(t, lines.Scan(), stderr.String())
		if _, addresses, found := strings.Cut(lines.Text(), " addresses="); found {
			v.listener, _, _ = strings.Cut(addresses, ",")
		}
		_, address, _ = strings.Cut(lines.Text(), "view url=")
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, strings.Replace(address, "/?", "/updates?", 1), nil)
	require.NoError(t, err)
	response, err := http.DefaultClient.Do(request)
	require.NoError(t, err)
	t.Cleanup(func() { _ = response.Body.Close() })
	v.updates = bufio.NewReader(response.Body)
	return v
}

func (v *viewing) await(t *testing.T, text string) {
	t.Helper()
	for line := ""; !strings.Contains(line, text); {
		var err error
		line, err = v.updates.ReadString('\n')
		require.NoError(t, err, "no update has %s", text)
	}
}

func TestViewStartsWithABlankLayoutFileAndReloadsNames(t *testing.T) {
	dir := t.TempDir()
	layouts, names := filepath.Join(dir, "new.layout"), filepath.Join(dir, "names.properties")
	require.NoError(t, os.WriteFile(layouts, []byte("\uFEFF\r\n"), 0o600))
	require.NoError(t, os.WriteFile(names, []byte("FIRST = 0x7FF1\n"), 0o600))
	var pcap bytes.Buffer
	recording := mapletest.Entry(packet.GMS83).AddBytes(maple.ServerToClient, []byte{0xF0, 0x7F, 7})
	require.NoError(t, mapletest.WritePcapng(&pcap, recording))

	v := startViewing(t, &pcap, "view", "-", "--layouts", layouts, "--opcodes", "server="+names)
	v.await(t, `32752,""`)
	require.NoError(t, os.WriteFile(names, []byte("SECOND = 0x7FF0\n"), 0o600))
	v.await(t, `32752,"SECOND"`)
	require.NoError(t, os.WriteFile(layouts, []byte("S 0x7FF0 third\n  u8 count\n"), 0o600))
	v.await(t, `32752,"third"`)
}

func TestViewShowsTheRecordingsOfAFolder(t *testing.T) {
	folder := filepath.Dir(tempFile(t, "notes.txt", []byte("Hello.\n")))
	require.NoError(t, os.CopyFS(filepath.Join(folder, "day1"), os.DirFS(filepath.Dir(pcapngOf(t,
		mapletest.World(packet.GMS83))))))
	v := startViewing(t, strings.NewReader(""), "view", folder)
	v.await(t, "day1")
}

func TestServeAndReplayHaveAView(t *testing.T) {
	pcap := testdata("gms83-session.pcapng")
	for _, args := range [][]string{{"serve", pcap}, {"replay", "--no-strict", "--pcap", pcap, "--tcp-stream", "0"}} {
		v := startViewing(t, strings.NewReader(""), append(args, "--view", "--listen-port", "0")...)
		mapletest.Dial(t, v.listener, packet.Login).Send(&packet.HeartbeatReply{})
		v.await(t, `"pong"`)
	}
}

func TestViewRefusesWhatItCannotShow(t *testing.T) {
	pcap := testdata("gms83-session.pcapng")
	for want, args := range map[string][]string{
		"give either files":        {"view"},
		"or --interface NAME":      {"view", pcap, "--interface", "lo"},
		"needs --interface":        {"view", pcap, "--capture-filter", "tcp"},
		"--interface needs a name": {"view", "--interface", ""},
		"given twice":              {"view", "-", "-"},
		"found no file":            {"view", t.TempDir()},
		"found no recording":       {"view", filepath.Dir(tempFile(t, "notes.txt", []byte("Hello.\n")))},
		"- for standard input":     {"view", "--join"},
		"missing.pcap":             {"view", pcap, "missing.pcap"},
		"the file is empty":        {"view", "-"},
		"not a capture file":       {"view", testdata("../docs/report.png")},
		"from 1 to 500000":         {"view", pcap, "--view-keep", "0"},
		"need --view":              {"serve", pcap, "--view-port", "1"},
		"--unredacted needs":       {"serve", pcap, "--unredacted"},
	} {
		got := runMaple(t, args...)
		assert.NotEqual(t, exitOK, got.code, args)
		assert.Contains(t, got.stderr, want, args)
	}
}
