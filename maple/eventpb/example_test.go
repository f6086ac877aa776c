package eventpb_test

import (
	"bytes"
	"context"
	"fmt"
	"log"

	"github.com/maplewire/maplewire/maple"
	"github.com/maplewire/maplewire/maple/eventpb"
)

func ExampleRead() {
	var stream bytes.Buffer
	s, err := maple.NewSession(context.Background(), &eventpb.Writer{Out: &stream}, maple.Config{})
	if err != nil {
		log.Fatal(err)
	}
	if err := s.Close(s.FeedMessage(maple.Message{Kind: maple.KindGap, Event: &maple.Gap{Bytes: 120}})); err != nil {
		log.Fatal(err)
	}

	for record, err := range eventpb.Read(&stream) {
		event := record.GetEvent()
		fmt.Println(event.GetKind(), event.GetDetails().GetObject().GetFields()["bytes"].GetInteger(), err)
	}
	// Output: gap 120 <nil>
}
