package maple

import (
	"fmt"
	"strings"
)

// Direction says whether bytes go from the client to the server or back. Its two values
// index a [2]T.
type Direction uint8

// The two directions.
const (
	ClientToServer Direction = iota
	ServerToClient
)

// String returns "client_to_server" or "server_to_client".
func (d Direction) String() string { return nameOf(d, directionNames...) }

// Sender returns "client" or "server".
func (d Direction) Sender() string { return nameOf(d, senderNames...) }

var (
	directionNames = []string{"client_to_server", "server_to_client"}
	senderNames    = []string{"client", "server"}
)

// Reverse returns the other direction.
func (d Direction) Reverse() Direction { return d ^ 1 }

// MarshalText returns the same as String.
func (d Direction) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// UnmarshalText accepts the direction's name, its sender or the sender's
// initial, in any letter case.
func (d *Direction) UnmarshalText(text []byte) error {
	switch strings.ToLower(string(text)) {
	case "client_to_server", "client", "c":
		*d = ClientToServer
	case "server_to_client", "server", "s":
		*d = ServerToClient
	default:
		return fmt.Errorf("unknown direction %.40q: want client_to_server or server_to_client", text)
	}
	return nil
}
