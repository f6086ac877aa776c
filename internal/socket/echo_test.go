package socket_test

import (
	"io"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/maplewire/maplewire/internal/loopback"
	"github.com/maplewire/maplewire/internal/socket"
	"github.com/maplewire/maplewire/maple"
)

func TestAServersOwnStagesSeeWhatItSendsBeforeTheClientDoes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		seen := make(chan string, 2)
		handler := maple.HandlerFunc(func(_ maple.Writer, m maple.Message) error {
			if m.Kind == maple.KindOpen && !m.Session.Trial() {
				m.Session.AfterFunc(time.Second, func(w maple.Writer) error { return say(w, []byte("go")) })
			}
			if m.Sent {
				synctest.Wait() // a slow stage: all else runs first
				seen <- "stage"
			}
			return nil
		})
		server, listener := new(socket.Server), loopback.ListenPipe()
		defer server.Close()
		go server.Serve(t.Context(), listener, socket.Config{Handler: handler}) //nolint:errcheck // Close ends it
		conn := listener.Dial()
		defer conn.Close()

		_, err := io.ReadFull(conn, make([]byte, 2))
		seen <- "client"
		assert.NoError(t, err)
		assert.Equal(t, []string{"stage", "client"}, []string{<-seen, <-seen})
	})
}
