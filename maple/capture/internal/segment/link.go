package segment

import (
	"fmt"

	"github.com/google/gopacket"
	"github.com/google/gopacket/layers"
)

// The link types, of which gopacket's cannot hold all.
const (
	linkNull     = 0
	linkEthernet = 1
	linkRawBSD   = 12
	linkRawOld   = 14
	linkRaw      = 101
	linkLoop     = 108
	linkCooked   = 113
	linkIPv4     = 228
	linkIPv6     = 229
	linkCookedV2 = 276
)

const oldQinQ layers.EthernetType = 0x9100

func (p *Parser) link(link uint16, b []byte) string {
	// behind decodes what follows a header of the given size, by the EtherType in it.
	behind := func(size, typeAt int) string {
		if len(b) < size {
			return Malformed
		}
		return p.network(layers.EthernetType(u16(b[typeAt:])), b[size:])
	}
	switch link {
	case linkEthernet:
		return p.frame(b)
	case linkNull, linkLoop: // the family's number differs between systems; the IP version does not
		return p.ip(b[min(4, len(b)):])
	case linkRaw, linkRawBSD, linkRawOld, linkIPv4, linkIPv6:
		return p.ip(b)
	case linkCooked:
		return behind(16, 14)
	case linkCookedV2:
		return behind(20, 0)
	default:
		return fmt.Sprint(UnknownLink, " ", link)
	}
}

func (p *Parser) frame(b []byte) string {
	if p.ethernet.DecodeFromBytes(b, gopacket.NilDecodeFeedback) != nil {
		return Malformed
	}
	return p.network(p.ethernet.EthernetType, p.ethernet.Payload)
}

func (p *Parser) network(kind layers.EthernetType, b []byte) string {
	const tagSize, pppoeSize = 4, 8
	if p.depth++; p.depth > maxNesting {
		return Malformed
	}
	switch kind {
	case layers.EthernetTypeIPv4, layers.EthernetTypeIPv6:
		return p.ip(b)
	case layers.EthernetTypeTransparentEthernetBridging:
		return p.frame(b)
	case layers.EthernetTypeDot1Q, layers.EthernetTypeQinQ, oldQinQ:
		if len(b) < tagSize {
			return Malformed
		}
		return p.network(layers.EthernetType(u16(b[2:])), b[tagSize:])
	case layers.EthernetTypeMPLSUnicast, layers.EthernetTypeMPLSMulticast, layers.EthernetTypePPP, layers.EthernetTypeERSPAN:
		return Tunnel
	case layers.EthernetTypePPPoESession:
		if len(b) >= pppoeSize && (layers.PPPType(u16(b[6:])) == layers.PPPTypeIPv4 || layers.PPPType(u16(b[6:])) == layers.PPPTypeIPv6) {
			return p.ip(b[pppoeSize:])
		}
	}
	return NotIP
}
