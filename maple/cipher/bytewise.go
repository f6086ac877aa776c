package cipher

func swapNibbles(x byte) byte { return x<<4 | x>>4 }
func swapPairs(x byte) byte   { return x&0x55<<1 | x>>1&0x55 }

func encryptKMS(b []byte, iv IV) {
	state := iv.word()
	for i, plain := range b {
		b[i] = swapPairs(swapNibbles(plain)) ^ shuffle[byte(state)]
		state = mix(state, plain)
	}
}

func decryptKMS(b []byte, iv IV) {
	state := iv.word()
	for i := range b {
		b[i] = swapNibbles(swapPairs(b[i] ^ shuffle[byte(state)]))
		state = mix(state, b[i])
	}
}

// swapAndXOR is the early Korean cipher. With the nibbles of x swapped, it is its
// own inverse.
func swapAndXOR(b []byte, x byte) {
	for i := range b {
		b[i] = swapNibbles(b[i]) ^ x
	}
}

func addToEach(b []byte, x byte) {
	for i := range b {
		b[i] += x
	}
}
