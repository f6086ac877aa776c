package admin_test

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"

	"github.com/maplewire/maplewire/maple"
	"github.com/maplewire/maplewire/maple/admin"
)

func ExampleAPI() {
	api := admin.New(admin.Config{})
	session, err := maple.NewSession(context.Background(), api.Track().Then(nil), maple.Config{})
	if err != nil {
		log.Fatal(err)
	}
	defer session.Close(nil)

	for _, path := range []string{"/healthz", "/api/v1/sessions/1"} {
		reply := httptest.NewRecorder()
		api.ServeHTTP(reply, httptest.NewRequest(http.MethodGet, "http://localhost"+path, nil))
		fmt.Println(reply.Code, reply.Body)
	}
	// Output:
	// 200 {"ok":true}
	// 404 {"error":"not_found"}
}
