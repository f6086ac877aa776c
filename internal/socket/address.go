package socket

import (
	"errors"
	"net"
	"net/netip"
)

// Anonymous returns the cause of a network error without the addresses and host
// names that package net puts around it.
func Anonymous(err error) error {
	if dns, ok := errors.AsType[*net.DNSError](err); ok {
		return errors.New("looking up the host: " + dns.Err)
	}
	if address, ok := errors.AsType[*net.AddrError](err); ok {
		return errors.New(address.Err)
	}
	if op, ok := errors.AsType[*net.OpError](err); ok {
		return Anonymous(op.Err)
	}
	return err
}

// AddrPort returns the IP address and port of a, or zero if it has none.
func AddrPort(a net.Addr) netip.AddrPort {
	tcp, _ := a.(*net.TCPAddr)
	endpoint := tcp.AddrPort()
	return netip.AddrPortFrom(endpoint.Addr().Unmap(), endpoint.Port())
}
