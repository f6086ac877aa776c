package proxy

import (
	"bufio"
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/maplewire/maplewire/internal/socket"
)

// The environment variables from which a [Tunnel] takes its credentials by default.
const (
	UserVariable     = "MAPLE_PROXY_USER"
	PasswordVariable = "MAPLE_PROXY_PASSWORD"
)

const maxResponseHead = 16 << 10

// A Tunnel dials through an HTTP proxy, with CONNECT. Its DialContext is for [Server.Dial].
type Tunnel struct {
	// Address is the HTTP proxy, as "host:port".
	Address string
	// UserVariable and PasswordVariable name the environment variables for Basic
	// authentication, which is used when the first is set. Empty names mean the
	// constants of the same name.
	UserVariable, PasswordVariable string
	// Dial reaches the HTTP proxy. If nil, a plain dialer does.
	Dial DialFunc
}

// DialContext asks the HTTP proxy for a TCP connection to address, and needs its 200
// within 10 seconds.
func (t Tunnel) DialContext(ctx context.Context, _, address string) (net.Conn, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, dialTimeout, fmt.Errorf("no answer within %s", dialTimeout))
	defer cancel()
	conn, err := t.Dial.open(ctx, t.Address)
	if err != nil {
		return nil, fmt.Errorf("reaching the HTTP proxy: %w", socket.Anonymous(err))
	}
	stop := context.AfterFunc(ctx, func() { _ = conn.SetDeadline(time.Now()) })
	err = t.connect(conn, address)
	if !stop() {
		err = context.Cause(ctx)
	}
	if err != nil {
		_ = conn.Close()
		return nil, fmt.Errorf("HTTP CONNECT: %w", socket.Anonymous(err))
	}
	return conn, nil
}

func (t Tunnel) connect(conn net.Conn, address string) error {
	if strings.ContainsFunc(address, func(r rune) bool { return r <= ' ' }) {
		return errors.New("the destination holds a space or a control character")
	}
	request := &http.Request{Method: http.MethodConnect, URL: &url.URL{Opaque: address}, Host: address, Header: http.Header{}}
	userVariable := cmp.Or(t.UserVariable, UserVariable)
	passwordVariable := cmp.Or(t.PasswordVariable, PasswordVariable)
	if user := os.Getenv(userVariable); user != "" {
		credentials := user + ":" + os.Getenv(passwordVariable)
		request.Header.Set("Proxy-Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(credentials)))
	}
	if err := request.Write(conn); err != nil {
		return err
	}
	//nolint:bodyclose // what follows the head is the tunnel, which closing would drain
	response, err := http.ReadResponse(bufio.NewReader(byteReader{io.LimitReader(conn, maxResponseHead)}), request)
	switch {
	case err != nil: // its text would quote the peer's bytes
		return fmt.Errorf("the proxy sent no HTTP response head of at most %d KiB", maxResponseHead>>10)
	case response.StatusCode == http.StatusProxyAuthRequired:
		return fmt.Errorf("the proxy answered 407: check %s and %s", userVariable, passwordVariable)
	case response.StatusCode != http.StatusOK:
		return fmt.Errorf("the proxy answered %d", response.StatusCode)
	}
	return nil
}

// byteReader keeps a buffer from taking the server's greeting along with the head.
type byteReader struct{ io.Reader }

func (r byteReader) Read(p []byte) (int, error) { return r.Reader.Read(p[:min(len(p), 1)]) }
