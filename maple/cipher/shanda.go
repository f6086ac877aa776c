package cipher

import "encoding/binary"

// Shanda is defined byte by byte, but all that one byte hands to the next is an
// XOR. So each pass here treats a uint64 as eight lanes of one byte.
const (
	lanes    = 0x0101010101010101
	laneTops = 0x80 * lanes
	laneRamp = 0x0706050403020100
)

func addLanes(a, b uint64) uint64 { return (a&^laneTops + b&^laneTops) ^ (a^b)&laneTops }
func subLanes(a, b uint64) uint64 { return ((a | laneTops) - b&^laneTops) ^ (a^^b)&laneTops }

// rotateLanes rotates each lane left by n.
func rotateLanes(x uint64, n uint) uint64 {
	low := (1<<n - 1) * uint64(lanes)
	return x<<n&^low | x>>(8-n)&low
}

// rotateEach rotates each lane left by the count in the same lane of counts.
func rotateEach(x, counts uint64) uint64 {
	x ^= (x ^ rotateLanes(x, 1)) & (counts & lanes * 0xff)
	x ^= (x ^ rotateLanes(x, 2)) & (counts >> 1 & lanes * 0xff)
	return x ^ (x^rotateLanes(x, 4))&(counts>>2&lanes*0xff)
}

// shandaWords is a payload as words. The last bytes, if they do not fill a word,
// are worked on in tail.
type shandaWords struct {
	whole []byte
	tail  [8]byte
	size  int
}

func (p *shandaWords) at(i int) *[8]byte {
	if i < len(p.whole) {
		return (*[8]byte)(p.whole[i:])
	}
	return &p.tail
}

// last returns the offset of the last word, and a mask of its lanes in use.
func (p *shandaWords) last() (offset int, used uint64) {
	offset = (p.size - 1) &^ 7
	return offset, ^uint64(0) >> (8 * (offset + 8 - p.size))
}

func shanda(b []byte, encrypt bool) {
	if len(b) == 0 {
		return
	}
	p := shandaWords{whole: b[:len(b)&^7], size: len(b)}
	copy(p.tail[:], b[len(p.whole):])
	for range 3 {
		if encrypt {
			p.forward()
			p.backward()
		} else {
			p.undoBackward()
			p.undoForward()
		}
	}
	copy(b[len(p.whole):], p.tail[:])
}

func (p *shandaWords) forward() {
	left := subLanes(uint64(byte(p.size))*lanes, laneRamp)
	rightward := subLanes(0, left)
	var carry uint64
	for i := 0; i < p.size; i += 8 {
		word := p.at(i)[:]
		c := addLanes(rotateLanes(binary.LittleEndian.Uint64(word), 3), left)
		c ^= c << 8
		c ^= c << 16
		c ^= c<<32 ^ carry
		binary.LittleEndian.PutUint64(word, addLanes(^rotateEach(c, rightward), 0x48*lanes))
		carry, left = c>>56*lanes, subLanes(left, 8*lanes)
	}
}

func (p *shandaWords) backward() {
	var carry uint64
	for i, used := p.last(); i >= 0; i, used = i-8, ^uint64(0) {
		word := p.at(i)[:]
		c := addLanes(rotateLanes(binary.LittleEndian.Uint64(word), 4), positions(i)) & used
		c ^= c >> 8
		c ^= c >> 16
		c ^= c>>32 ^ carry
		binary.LittleEndian.PutUint64(word, rotateLanes(c^0x13*lanes, 5))
		carry = c & 0xff * lanes
	}
}

func (p *shandaWords) undoBackward() {
	var carry uint64
	for i, used := p.last(); i >= 0; i, used = i-8, ^uint64(0) {
		word := p.at(i)[:]
		t := (rotateLanes(binary.LittleEndian.Uint64(word), 3) ^ 0x13*lanes) & used
		binary.LittleEndian.PutUint64(word, rotateLanes(subLanes(t^t>>8^carry, positions(i)), 4))
		carry = t << 56
	}
}

func (p *shandaWords) undoForward() {
	first := subLanes(uint64(byte(p.size))*lanes, laneRamp)
	left := first
	var carry uint64
	for i := 0; i < p.size; i += 8 {
		word := p.at(i)[:]
		t := rotateEach(^subLanes(binary.LittleEndian.Uint64(word), 0x48*lanes), first)
		binary.LittleEndian.PutUint64(word, rotateLanes(subLanes(t^t<<8^carry, left), 5))
		carry, left = t>>56, subLanes(left, 8*lanes)
	}
}

// positions numbers the lanes of the word at offset i, from i+1. Only the top
// lane can overflow, and its carry falls off the word.
func positions(i int) uint64 { return uint64(byte(i))*lanes + laneRamp + lanes }
