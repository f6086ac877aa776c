package packet

import (
	"github.com/maplewire/maplewire/maple"
	"github.com/maplewire/maplewire/maple/category"
	"github.com/maplewire/maplewire/maple/wire"
)

func classicHeartbeatLayouts() []*wire.Layout {
	return []*wire.Layout{
		wire.Define(keepAlive(10, "heartbeat"), noBody[*Heartbeat]),
		wire.Define(keepAlive(23, "heartbeat_reply"), (*HeartbeatReply).classic),
		wire.Define(onField(426, "notification", category.Session, wire.Captured), noBody[*Notification]),
		wire.Define(onField(309, "notification_ack", category.Session, wire.Captured), noBody[*NotificationAck]),
	}
}

func gmsHeartbeatLayouts() []*wire.Layout {
	return []*wire.Layout{
		wire.Define(keepAlive(0x11, "ping"), noBody[*Heartbeat]),
		wire.Define(keepAlive(0x18, "pong"), noBody[*HeartbeatReply]),
	}
}

// keepAlive describes a packet that both kinds of connection have.
func keepAlive(opcode maple.Opcode, name string) wire.Spec {
	return wire.Spec{Opcode: opcode, Name: name, Category: category.Session, Status: wire.Live}
}

// Heartbeat is the server's probe, sent at any time on either kind of connection.
type Heartbeat struct{ wire.FromServer }

// HeartbeatReply is the client's answer to the oldest open [Heartbeat].
type HeartbeatReply struct {
	wire.FromClient
	value uint64
}

func (p *HeartbeatReply) classic(c *wire.Codec) { wire.Int(c.Private(), wire.U64, "value", &p.value) }

// Notification is an empty packet that a protocol 300 world server sends now and then, apart
// from the heartbeat.
type Notification struct{ wire.FromServer }

// NotificationAck is the client's answer to the oldest open [Notification].
type NotificationAck struct{ wire.FromClient }
