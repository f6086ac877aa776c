// Newgame teaches the core a made-up game, whose frames are a length byte and a plaintext.
//
//	go run ./examples/newgame
package main

import (
	"context"
	"log"
	"os"

	"github.com/maplewire/maplewire/maple"
	"github.com/maplewire/maplewire/maple/report"
	"github.com/maplewire/maplewire/maple/wire"
)

// Say is sent by a client to speak.
type Say struct {
	wire.FromClient
	Player uint16
	Text   string
}

var table = wire.NewTable(wire.Format{Name: "toy", OpcodeSize: [2]int{1, 1}, MaxSize: 255},
	wire.Define(wire.Spec{Opcode: 7, Name: "say"}, func(p *Say, c *wire.Codec) {
		wire.Int(c.ID("player"), wire.U16, "player_id", &p.Player)
		c.Text(wire.CStr, "text", &p.Text)
	}),
)

var stage = maple.Stage{Name: "toy.Split", Gives: maple.Decrypted, Inverse: func() func(maple.Direction, []byte) ([]byte, error) {
	return func(_ maple.Direction, b []byte) ([]byte, error) { return append([]byte{byte(len(b))}, b...), nil }
}}

var unframed maple.Local[[2][]byte]

func split(next maple.Handler) maple.Handler {
	return maple.HandlerFunc(func(w maple.Writer, m maple.Message) error {
		if m.Kind == maple.KindOpen {
			m.Session.Info.Protocol = "toy"
			return stage.Open(next, w, m)
		}
		if m.Kind != maple.KindData {
			return next.ServeMessage(w, m)
		}
		held := &unframed.Get(m.Session)[m.Dir]
		for *held = append(*held, m.Bytes...); len(*held) > 0 && len(*held) > int((*held)[0]); {
			end := 1 + int((*held)[0])
			frame := maple.Plaintext(m.Dir, (*held)[1:end:end])
			*held = (*held)[end:]
			if err := maple.ServeFrame(next, w, frame); err != nil {
				return err
			}
		}
		return nil
	})
}

var decode = wire.Decoder("toy.Decode", "toy.Split", func(*maple.Session) *wire.Table { return table })

func main() {
	h := maple.Chain(split, decode).Then(&report.Printer{Out: os.Stdout})
	s, err := maple.NewSession(context.Background(), h, maple.Config{})
	if err != nil {
		log.Fatal(err)
	}
	if err := s.Close(s.Feed(maple.ClientToServer, []byte("\x06\x07\x39\x30hi\x00"+"\x02\x09\xff"))); err != nil {
		log.Fatal(err)
	}
}
