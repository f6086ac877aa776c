package cipher_test

import (
	"fmt"
	"log"

	"github.com/maplewire/maplewire/maple"
	"github.com/maplewire/maplewire/maple/cipher"
)

func Example() {
	profile, err := cipher.Lookup("gms83")
	if err != nil {
		log.Fatal(err)
	}
	iv := cipher.IV{0x46, 0x72, 0x7a, 0x60}
	frame, _ := profile.Stream(maple.ClientToServer, iv).Seal(nil, []byte{0x23, 0})
	plaintext, err := profile.Stream(maple.ClientToServer, iv).Open(nil, frame)
	fmt.Printf("% x\n% x %v\n", frame, plaintext, err)
	// Output:
	// 29 60 2b 60 03 a2
	// 23 00 <nil>
}

func ExampleRecoverIV() {
	profile, _ := cipher.Lookup("gms83")
	stream := profile.Stream(maple.ServerToClient, cipher.IV{1, 2, 3, 4})
	frames := make([][]byte, 4)
	for i := range frames {
		frames[i], _ = stream.Seal(nil, []byte{0x11, 0})
	}
	fmt.Println(cipher.RecoverIV(profile, maple.ServerToClient, frames...))
	// Output: [1 2 3 4] true
}
