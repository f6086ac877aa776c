package retail

import "github.com/maplewire/maplewire/maple/wire"

// Chat is a line for the player to read.
type Chat struct {
	wire.FromServer
	// Type is 1 to 7 for say, party, raid, guild, officer, yell and whisper.
	Type                   uint8
	Language               uint32
	Sender, Target         GUID
	SenderName, TargetName string
	// Prefix names the add-on, for the traffic of add-ons.
	Prefix, Channel, Text string

	guild, account     GUID
	realms             [2]uint32
	achievement, spell uint32
	tag                uint16
	displayTime        float32
	options            [2]bool
	textID             *uint32
	channelGUID        *GUID
}

func (p *Chat) layout(c codec) {
	c.u8("type", &p.Type)
	c.u32("language", &p.Language)
	c.guid("sender", &p.Sender)
	c.guid("guild", &p.guild)
	c.guid("account", &p.account)
	c.guid("target", &p.Target)
	wire.Int(c.ID("realm"), wire.U32, "target_realm", &p.realms[0])
	wire.Int(c.ID("realm"), wire.U32, "sender_realm", &p.realms[1])
	c.u32("achievement", &p.achievement)
	wire.Int(c.Codec, wire.U16, "tag", &p.tag)
	c.F32("display_time", &p.displayTime)
	c.u32("spell", &p.spell)
	var sender, target, prefix, channel, text wire.TextLength
	c.BitFields(func() {
		sender = c.BitLength(11, "sender_name_length")
		target = c.BitLength(11, "target_name_length")
		prefix = c.BitLength(5, "prefix_length")
		channel = c.BitLength(7, "channel_length")
		text = c.BitLength(12, "text_length")
		c.bits(p.options[:], "hidden", "fake_name")
		announce(c, "has_text_id", &p.textID)
		announce(c, "has_channel", &p.channelGUID)
	})
	c.SizedText(sender, "sender_name", &p.SenderName)
	c.SizedText(target, "target_name", &p.TargetName)
	c.SizedText(prefix, "prefix", &p.Prefix)
	c.SizedText(channel, "channel", &p.Channel)
	c.SizedText(text, "text", &p.Text)
	announcedInt(c, wire.U32, "text_id", p.textID)
	c.announcedGUID("channel_guid", p.channelGUID)
}
