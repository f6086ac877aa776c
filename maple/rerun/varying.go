package rerun

import (
	"slices"
	"strings"

	"github.com/maplewire/maplewire/internal/lazyregexp"
	"github.com/maplewire/maplewire/maple"
	"github.com/maplewire/maplewire/maple/packet"
	"github.com/maplewire/maplewire/maple/proxy"
	"github.com/maplewire/maplewire/maple/wire"
)

// The reasons for which something is left out. They are the keys of the counts in a Report.
const (
	byUser      = "ignored"
	heartbeats  = "heartbeats"
	surrounding = "surroundings"
	clocks      = "clocks"
	ids         = "ids"
	addresses   = "addresses"
	load        = "load"
	chance      = "chance"
	renamed     = "names"
	sanitized   = "sanitized"
	login       = "login"
	notReached  = "not_reached"

	routineRequests = "routine_requests"
	earlyPickups    = "early_pickups"
)

// routineNames are the packets of isRoutine that have no Go type.
var routineNames = []string{"mob_aggro", "npc_action", "npc_action_shown"}

// isRoutine reports whether a frame belongs to an exchange that goes on whatever the player does: heartbeats,
// and the mobs and NPCs that a client moves for the server. Such requests are not played.
func isRoutine(m maple.Message) bool {
	switch m.Packet.(type) {
	case *packet.MobMove, *packet.MobMoveAck, *packet.MobMoved, *packet.NPCStateSubmit, *packet.NPCState:
		return true
	default:
		return isHeartbeat(m) || slices.Contains(routineNames, m.Name)
	}
}

func isHeartbeat(m maple.Message) bool {
	switch m.Packet.(type) {
	case *packet.Heartbeat, *packet.HeartbeatReply, *packet.Notification, *packet.NotificationAck:
		return true
	default:
		return false
	}
}

// varyingPacket returns why a server's packet is left out by default, or "".
func varyingPacket(frame *seen, connection string) string {
	switch {
	case isHeartbeat(frame.Message):
		return heartbeats
	case isRoutine(frame.Message) || connection != packet.Login && isSurrounding(frame):
		return surrounding
	default:
		return ""
	}
}

// isSurrounding reports whether a packet is about something on the map that the client has not dealt with.
func isSurrounding(frame *seen) bool {
	subject := frame.subject()
	switch p := frame.Packet.(type) {
	case *packet.FieldSnapshot:
		return false
	case *packet.MobEnter, *packet.MobControl, *packet.DropSpawn, *packet.ReactorSpawn:
		return true
	case *packet.NPCControl:
		return true // it goes to the player who came first
	case *packet.MobLeave:
		return subject == nil || subject.hidden || !subject.named
	case *packet.DropRemove:
		return subject == nil || p.Reason == packet.DropExpired || !subject.named
	}
	if subject == nil || subject.named {
		return false
	}
	return slices.Contains([]string{kindPlayer, kindMob, kindDrop, kindReactor}, subject.kind)
}

var (
	clockName  = lazyregexp.New(`(^|_)(time|ticks?)(_left|_[0-9]+)?$|_at$`)
	expiryName = lazyregexp.New(`(^|_)(expires|expiration)(_|$)`)
	seedName   = lazyregexp.New(`(^|[._])seeds?(\.|$)`)
)

// varyingField returns why a field is left out by default, or "". It goes by the field's type and
// name, so that it holds for layout files too. path has no list indexes.
func varyingField(p maple.Packet, path string, recorded, live leaf) string {
	name := path[strings.LastIndex(path, ".")+1:]
	_, isHandoff := p.(proxy.Handoff)
	_, isWorld := p.(*packet.WorldRecord)
	switch {
	case recorded.Type == wire.TypeIPv4 || isHandoff && name == "port":
		return addresses
	case isWorld && (name == "load" || name == "population"):
		return load
	case !recorded.Type.IsInteger():
		return ""
	case expiryName().MatchString(name):
		if isDate(recorded) && isDate(live) {
			return clocks
		}
	case clockName().MatchString(name):
		return clocks
	case seedName().MatchString(path):
		return chance
	case recorded.thing != nil && live.thing != nil:
		if recorded.thing.twin == nil && live.thing.twin == nil {
			return ids
		}
	case recorded.Private && recorded.Number != 0 && live.Number != 0:
		if strings.HasSuffix(name, "serial") || strings.HasSuffix(name, "_id") {
			return ids
		}
	}
	return ""
}

// isDate is false for the values that mean "never".
func isDate(l leaf) bool {
	at := packet.FileTime(l.Number)
	return at > 0 && at != packet.Permanent && at != packet.ZeroTime
}

// isBlanked reports whether a value is what sanitizing leaves of a private one.
func isBlanked(f wire.Field) bool {
	if !f.Private || f.ID != "" {
		return false
	}
	nonZero := func(b byte) bool { return b != 0 }
	return strings.Trim(f.Text, "x") == "" && f.Number <= 1 && !slices.ContainsFunc(f.Bytes, nonZero)
}
