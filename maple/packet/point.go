package packet

import "github.com/maplewire/maplewire/maple/wire"

// A Point is a place on a map in pixels, or a velocity. Y grows downward. Packets
// hold each coordinate in 16 bits, and encoding refuses one that does not fit.
type Point struct {
	X int `json:"x"`
	Y int `json:"y"`
}

// Add returns p moved by q.
func (p Point) Add(q Point) Point { return Point{p.X + q.X, p.Y + q.Y} }

// Sub returns the offset of p from q.
func (p Point) Sub(q Point) Point { return Point{p.X - q.X, p.Y - q.Y} }

// pair is two i16 fields with the given names.
func (p *Point) pair(c *wire.Codec, x, y string) {
	wire.Int(c, wire.I16, x, &p.X)
	wire.Int(c, wire.I16, y, &p.Y)
}
