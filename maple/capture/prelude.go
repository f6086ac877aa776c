package capture

import (
	"bytes"
	"encoding/binary"
	"slices"

	"github.com/maplewire/maplewire/internal/lazyregexp"
	"github.com/maplewire/maplewire/maple"
)

const behindPrelude = ", behind a prelude"

// A prelude counts the bytes that a client and a proxy exchange before the game's traffic.
type prelude struct{ client, server int }

var (
	proxyLine       = lazyregexp.New(`^PROXY [ -~]{1,100}\r\n`)
	connectRequests = lazyregexp.New(`(?s)^(?:CONNECT .*?\r?\n\r?\n)+`)
	// Demands for a password may come before the reply that opens the tunnel.
	connectReplies = lazyregexp.New(`(?s)^(?:HTTP/1\.. 407.*?)??HTTP/1\.. 2\d\d.*?\r?\n\r?\n`)
)

// measurePrelude finds a PROXY header, a whole SOCKS or HTTP CONNECT exchange, or both, at
// the start of what the two sides sent.
func measurePrelude(client, server []byte) prelude {
	header := proxyHeaderSize(client)
	client = client[header:]
	client, server = client[:min(len(client), maxPrelude)], server[:min(len(server), maxPrelude)]
	for _, measure := range []func(client, server []byte) prelude{measureSOCKS5, measureSOCKS4, measureConnect} {
		if p := measure(client, server); p.server > 0 && p.server <= len(server) && p.client <= len(client) {
			return prelude{header + p.client, p.server}
		}
	}
	return prelude{client: header}
}

// proxyHeaderSize returns the length of the header of HAProxy's PROXY protocol, version 1
// or 2, that b starts with, or else 0.
func proxyHeaderSize(b []byte) int {
	const signature, fixedSize = "\r\n\r\n\x00\r\nQUIT\n", 16
	if len(b) >= fixedSize && bytes.HasPrefix(b, []byte(signature)) {
		if size := fixedSize + int(binary.BigEndian.Uint16(b[fixedSize-2:])); size <= len(b) {
			return size
		}
	}
	return len(proxyLine().Find(b))
}

func measureConnect(client, server []byte) prelude {
	if requests := connectRequests().Find(client); requests != nil {
		return prelude{len(requests), len(connectReplies().Find(server))}
	}
	return prelude{}
}

func measureSOCKS4(client, server []byte) prelude {
	const fixedSize = 8
	if len(client) <= fixedSize || !bytes.HasPrefix(client, []byte{4, 1}) || !bytes.HasPrefix(server, []byte{0, 0x5A}) {
		return prelude{}
	}
	size := fixedSize + bytes.IndexByte(client[fixedSize:], 0) + 1 // the user's name
	if hasHostName := bytes.HasPrefix(client[4:], []byte{0, 0, 0}); hasHostName {
		size += bytes.IndexByte(client[size:], 0) + 1
	}
	return prelude{size, fixedSize}
}

// measureSOCKS5 returns counts that exceed the input if the exchange is not complete yet.
func measureSOCKS5(client, server []byte) prelude {
	const version, withPassword = 5, 2
	if len(client) < 2 || len(server) < 2 || client[0] != version || server[0] != version {
		return prelude{}
	}
	p := prelude{client: skipCounted(client, 1), server: 2} // the methods, and the choice among them
	if server[1] == withPassword {
		p = prelude{skipCounted(client, skipCounted(client, p.client+1)), p.server + 2}
	}
	return prelude{skipSOCKS5Address(client, p.client), skipSOCKS5Address(server, p.server)}
}

// skipCounted returns the end of the string whose length is the byte at offset.
func skipCounted(b []byte, offset int) int {
	if offset >= len(b) {
		return offset + 1
	}
	return offset + 1 + int(b[offset])
}

// skipSOCKS5Address returns the end of the request or reply at offset.
func skipSOCKS5Address(b []byte, offset int) int {
	const ipv4, ipv6, portSize = 1, 4, 2
	switch address := offset + 4; {
	case address > len(b) || b[address-1] == ipv4:
		return address + 4 + portSize
	case b[address-1] == ipv6:
		return address + 16 + portSize
	default:
		return skipCounted(b, address) + portSize
	}
}

// dropPrelude removes a prelude from the buffered inputs. dir is the server's direction.
func (c *connection) dropPrelude(dir maple.Direction, p prelude) {
	c.mayGetProxyHeader = c.search.total[dir.Reverse()] == 0
	if p == (prelude{}) {
		return
	}
	var left [2]int
	left[dir], left[dir.Reverse()] = p.server, p.client
	for i := range c.waiting {
		in := &c.waiting[i]
		n := min(left[in.dir], len(in.data))
		in.data, left[in.dir] = in.data[n:], left[in.dir]-n
	}
	c.waiting = slices.DeleteFunc(c.waiting, func(in input) bool {
		return in.kind == maple.KindData && len(in.data) == 0
	})
	c.search.remark = behindPrelude
}

// dropUnknownPrelude removes everything that both sides sent before the byte at offset in dir.
func (c *connection) dropUnknownPrelude(dir maple.Direction, offset int) {
	at, within := c.greetingInput(dir, offset)
	c.waiting = c.waiting[at:]
	c.waiting[0].data, c.search.remark = c.waiting[0].data[within:], behindPrelude
}

// dropLateProxyHeader removes a PROXY header from the client's first bytes. The header comes after the
// greeting if the server greets at once.
func (c *connection) dropLateProxyHeader(in *input) {
	if c.mayGetProxyHeader && in.dir == maple.ClientToServer {
		c.mayGetProxyHeader, in.data = false, in.data[proxyHeaderSize(in.data):]
	}
}
