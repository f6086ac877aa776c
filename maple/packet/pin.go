package packet

import (
	"encoding/binary"

	"github.com/maplewire/maplewire/maple/wire"
)

func gmsPINLayouts() []*wire.Layout {
	return []*wire.Layout{
		wire.Define(named("after_login", wire.Live), (*PINRequest).gms),
		wire.Define(named("pin_operation", wire.Live), (*PINResult).gms),
		wire.Define(named("register_pin", wire.Live), (*RegisterPIN).gms),
		wire.Define(named("register_pin_result", wire.Live), (*PINRegistered).gms),
		wire.Define(named("pic_result", wire.Live), (*PICRefused).gms),
	}
}

// PINRequest is a step of a v83 client's PIN dialog. The server answers with a [PINResult].
type PINRequest struct {
	wire.FromClient
	// Mode is 1 to log in, 2 to change the PIN and 0 to cancel. Step is 1 to open the dialog, and 0 to
	// enter the PIN.
	Mode, Step uint8
	PIN        string

	noStep bool
	unread []byte // a PIN in any other form than one string
}

func (p *PINRequest) gms(c *wire.Codec) {
	wire.Int(c, wire.U8, "mode", &p.Mode)
	if present(c, &p.noStep, true, len(c.Unread()) > 0) {
		wire.Int(c, wire.U8, "step", &p.Step)
	}
	rest := c.Unread()
	isString := len(rest) > 2 && int(binary.LittleEndian.Uint16(rest)) == len(rest)-2
	hasPIN := p.PIN != ""
	if !c.When(&hasPIN, isString) {
		c.Rest("pin", &p.unread)
		return
	}
	c.Text(wire.Str, "pin", &p.PIN)
}

// PINResult is a v83 server's answer to a [PINRequest].
type PINResult struct {
	wire.FromServer
	// Mode is 0 for accepted, 1 to register a PIN, 2 for a wrong one and 4 to enter it.
	Mode uint8
}

func (p *PINResult) gms(c *wire.Codec) { wire.Int(c, wire.U8, "mode", &p.Mode) }

// RegisterPIN is how a v83 client sets the account's PIN. The server answers with [PINRegistered].
type RegisterPIN struct {
	wire.FromClient
	// Cancelled says that the player backed out, and then there is no PIN.
	Cancelled bool
	PIN       string
}

func (p *RegisterPIN) gms(c *wire.Codec) {
	confirmed := !p.Cancelled
	c.Flag("confirmed", &confirmed)
	store(c, &p.Cancelled, !confirmed)
	if confirmed {
		c.Text(wire.Str, "pin", &p.PIN)
	}
}

// PINRegistered is a v83 server's answer to [RegisterPIN]. The client must then log in again.
type PINRegistered struct {
	wire.FromServer
	// Result is 0 for a success.
	Result uint8
}

func (p *PINRegistered) gms(c *wire.Codec) { wire.Int(c, wire.U8, "result", &p.Result) }

// PICRefused is a v83 server's answer to a [SelectCharacter] whose PIC is wrong.
type PICRefused struct {
	wire.FromServer
	result uint8
}

func (p *PICRefused) gms(c *wire.Codec) { wire.Int(c, wire.U8, "result", &p.result) }
