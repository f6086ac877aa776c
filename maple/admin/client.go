package admin

import (
	"bytes"
	"context"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"

	"github.com/maplewire/maplewire/internal/lazyregexp"
	"github.com/maplewire/maplewire/internal/localweb"
)

// DefaultURL is where the maple command injects unless it is told otherwise.
const DefaultURL = "http://127.0.0.1:12858/api/v1/server-packets"

const maxReply = 16 << 20

var injectionPath = lazyregexp.New(`^/api/v1(/sessions/\d+)?/server-packets$`)

// direct takes no proxy from the environment and follows no redirect, so packets and
// the token stay on this machine.
var direct = &http.Client{
	Transport:     &http.Transport{DisableKeepAlives: true},
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

// A Client calls an [API] on this machine. A refusal is an [*Error].
type Client struct {
	// Token is sent as the bearer token, if it is set.
	Token string

	url url.URL
}

// NewClient returns a client that injects at rawURL: plain http to a loopback host, with
// the path of [DefaultURL] or /api/v1/sessions/{id}/server-packets, and nothing else.
func NewClient(rawURL string) (*Client, error) {
	u, err := url.Parse(rawURL)
	switch {
	case err != nil || u.Scheme != "http":
		return nil, errors.New("the API's URL must be like " + DefaultURL)
	case !localweb.IsLoopback(u.Hostname()):
		return nil, errors.New("the API's URL must name localhost or a numeric loopback address")
	case u.User != nil || u.RawQuery != "" || u.ForceQuery || u.Fragment != "":
		return nil, errors.New("the API's URL must have no credentials, query or fragment")
	case !injectionPath().MatchString(u.Path):
		return nil, errors.New(
			"the API's URL must have the path /api/v1/server-packets or /api/v1/sessions/ID/server-packets")
	}
	return &Client{url: *u}, nil
}

// Inject sends plaintext, an opcode and its body, to the game client. It checks that the
// receipt has the same opcode and length.
func (c *Client) Inject(ctx context.Context, plaintext []byte) (Receipt, error) {
	if len(plaintext) < 2 || len(plaintext) > maxPacket {
		return Receipt{}, fmt.Errorf("a packet has 2 to %d bytes, not %d", maxPacket, len(plaintext))
	}
	body := fmt.Appendf(nil, `{%q:%q}`, hexKey, hex.EncodeToString(plaintext))
	receipt, err := call[Receipt](ctx, c, http.MethodPost, c.url.Path, body)
	matches := receipt.Opcode == opcodeOf(plaintext) && receipt.PlaintextLength == len(plaintext)
	if err == nil && (!receipt.Accepted || !matches) {
		err = fmt.Errorf("the API's receipt is not for opcode %d with %d bytes", opcodeOf(plaintext), len(plaintext))
	}
	return receipt, err
}

// Sessions returns the open sessions, the oldest first.
func (c *Client) Sessions(ctx context.Context) ([]Session, error) {
	list, err := call[sessionList](ctx, c, http.MethodGet, "/api/v1/sessions", nil)
	return list.Sessions, err
}

func call[T any](ctx context.Context, c *Client, method, path string, body []byte) (T, error) {
	var result T
	target := c.url
	target.Path = path
	request, err := http.NewRequestWithContext(ctx, method, target.String(), bytes.NewReader(body))
	if err != nil {
		return result, err
	}
	request.Header.Set("Content-Type", "application/json")
	if c.Token != "" {
		request.Header.Set("Authorization", "Bearer "+c.Token)
	}
	response, err := direct.Do(request)
	if err != nil {
		return result, err
	}
	defer response.Body.Close()
	decoder := json.NewDecoder(io.LimitReader(response.Body, maxReply))
	if response.StatusCode != http.StatusOK {
		refusal := &Error{Status: response.StatusCode}
		_ = decoder.Decode(refusal) // a reply from another kind of server keeps only its status
		return result, refusal
	}
	if err := decoder.Decode(&result); err != nil {
		return result, fmt.Errorf("reading the API's reply: %w", err)
	}
	return result, nil
}
