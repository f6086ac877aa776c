package packet

import "time"

// A FileTime counts ticks of 100 ns since 1601. Servers count in their local time.
type FileTime int64

// The times that stand for no time.
const (
	ZeroTime  FileTime = 94354848000000000  // 1900-01-01: not set
	Permanent FileTime = 150842304000000000 // 2079-01-01: never
)

const (
	ticksPerSecond    = 10_000_000
	secondsBefore1970 = 11_644_473_600
)

// FileTimeOf returns t as a server whose clock is in UTC would send it.
func FileTimeOf(t time.Time) FileTime {
	return FileTime((t.Unix()+secondsBefore1970)*ticksPerSecond + int64(t.Nanosecond()/100))
}

// Time returns what the server's clock showed, as if that were in UTC.
func (t FileTime) Time() time.Time {
	return time.Unix(int64(t/ticksPerSecond-secondsBefore1970), int64(t%ticksPerSecond*100)).UTC()
}
