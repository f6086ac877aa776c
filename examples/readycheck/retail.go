package main

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/maplewire/maplewire/maple"
	"github.com/maplewire/maplewire/maple/wow"
	"github.com/maplewire/maplewire/maple/wow/wowfold"
	"github.com/maplewire/maplewire/maple/wow/wowpacket"
)

// retailPackets are a ready check and a skull marker of 11.2, each with its opcode first.
var retailPackets = []string{
	"\x8E\x00\x36\x00" + "\x00" + "\x01\x80\x05\x6C" + "\x01\xA0\x1C\x04\x08" + "\xB8\x88\x00\x00\x00\x00\x00\x00",
	"\xCC\x00\x36\x00" + "\x00\x07" + "\x01\xA7\x01\x80\x3B\x0B\x04\x20" + "\x01\xA0\x1C\x04\x08",
}

// runRetail feeds plaintext packets to a session, because an 11.2 connection cannot be proxied. Its
// server packets have no exported types, so the ready check is answered on its event. No positions
// are decoded in 11.2, so the marker is reported and not followed.
func runRetail(out io.Writer) error {
	report := func(_ maple.Writer, _ maple.Message, marked *wowfold.RaidTargetChanged) error {
		_, err := fmt.Fprintf(out, "11.2 marker: skull=%t on a unit=%t\n",
			marked.Icon == wowpacket.Skull, marked.Target.IsUnit())
		return err
	}
	showAnswer := func(m maple.Message) error {
		_, err := fmt.Fprintf(out, "11.2 ready check: answered with % X\n", m.Bytes)
		return err
	}
	stages := maple.Chain(wow.Stages(), maple.On(answer[*wowfold.ReadyCheckStarted]), maple.On(report))
	s, err := maple.NewSession(context.Background(), stages.Then(nil),
		maple.Config{Info: maple.Info{Protocol: wowpacket.Retail}, Layer: maple.Decrypted, Output: showAnswer})
	if err != nil {
		return err
	}
	for _, packet := range retailPackets {
		err = errors.Join(err, s.FeedMessage(maple.Plaintext(maple.ServerToClient, []byte(packet))))
	}
	return s.Close(err)
}
