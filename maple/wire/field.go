package wire

import (
	"encoding/hex"
	"iter"
	"net/netip"
	"strconv"
)

// A Field is one named part of a packet, with its unredacted value.
type Field struct {
	// Name is empty for an element of a list.
	Name string
	// Offset counts from the start of the opcode; below a field of [TypeZlib], from
	// the start of the inflated bytes.
	Offset, Length int
	Type           Type
	wide           bool // a Packed that has two mask bytes

	// Private says that the value must not be shown unless the user asks.
	Private bool
	// ID names the kind of thing that a private number identifies, such as "mob".
	ID string

	// Number is the value of an integer or a bool. Signed ones are sign-extended.
	Number uint64
	Float  float64
	Text   string
	// Label is the name that the layout gives to the value, such as "invite", or the names of its
	// bits with "|" between them. It is as private as the value.
	Label string
	// Bytes is the value of a byte run or an address.
	Bytes []byte
	// Fields is the content of a nested field.
	Fields []Field
}

// Value returns the value as text, even if it is private: a number in decimal,
// bytes in hex, text unquoted, and nothing for a nested field.
func (f Field) Value() string {
	if f.Type.IsText() {
		return f.Text
	}
	var room [32]byte
	return string(f.AppendValue(room[:0]))
}

// AppendValue appends what [Field.Value] returns.
func (f *Field) AppendValue(b []byte) []byte {
	switch t := f.Type; {
	case t.IsSigned():
		return strconv.AppendInt(b, int64(f.Number), 10)
	case t.IsInteger():
		return strconv.AppendUint(b, f.Number, 10)
	case t == TypeBool:
		return strconv.AppendBool(b, f.Number != 0)
	case t == TypeF32:
		return strconv.AppendFloat(b, f.Float, 'g', -1, 32)
	case t == TypeF64:
		return strconv.AppendFloat(b, f.Float, 'g', -1, 64)
	case t == TypeIPv4:
		addr, _ := netip.AddrFromSlice(f.Bytes)
		return append(b, addr.String()...)
	case t == TypeBytes:
		return hex.AppendEncode(b, f.Bytes)
	default:
		return append(b, f.Text...)
	}
}

// Leaves yields the fields that hold a value, in wire order, each with its path,
// such as "path.steps[2].x".
func Leaves(fields []Field) iter.Seq2[string, Field] {
	return func(yield func(string, Field) bool) { walk("", false, fields, yield) }
}

func walk(parent string, indexed bool, fields []Field, yield func(string, Field) bool) bool {
	for i, f := range fields {
		path := f.Name
		if indexed {
			path = parent + "[" + strconv.Itoa(i) + "]"
		} else if parent != "" {
			path = parent + "." + f.Name
		}
		if f.Type.IsNested() {
			if !walk(path, f.Type == TypeList, f.Fields, yield) {
				return false
			}
		} else if !yield(path, f) {
			return false
		}
	}
	return true
}
