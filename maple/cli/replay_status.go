package cli

import (
	"encoding/json"
	"maps"
	"slices"
	"time"

	"github.com/maplewire/maplewire/maple"
	"github.com/maplewire/maplewire/maple/admin"
	"github.com/maplewire/maplewire/maple/policy"
	"github.com/maplewire/maplewire/maple/redact"
	"github.com/maplewire/maplewire/maple/replay"
)

// addScriptStatus gives each entry of the script's status a section under "protocol".
func (s *replaySetup) addScriptStatus(script *replay.Script) {
	for key := range script.Status() {
		s.status[key] = admin.SectionOf(func() replay.EditStatus { return script.Status()[key] })
	}
}

// withSettings returns the section of a policy: its counts, and its settings.
func withSettings(settings keys, counts func() policy.Status) admin.Section {
	return admin.SectionOf(func() keys {
		var members map[string]json.RawMessage
		text, _ := redact.JSON(redact.View{}, counts()) // a status is always a JSON object
		_ = json.Unmarshal(text, &members)
		section := keys{"settings": settings}
		for name, value := range members {
			section[name] = value
		}
		return section
	})
}

// policySettings returns the options and the game data by which a policy decides.
func (f *policyFlags) policySettings(s *replaySetup, name string) keys {
	data := s.gameData()
	return map[string]keys{
		"item_use":         {"allow_last_item": f.wider.lastItem, "potion_effects": data.PotionEffects},
		"item_pickup":      {"pickup_effects": data.PickupEffects},
		"item_acquisition": {"item_offers": f.wider.offerKeys()},
		"inventory_move":   {"allow_any_inventory": f.wider.anyInventory},
		"mob_health":       {"mob_max_hp": data.MobMaxHP, "exp_rate": f.wider.experienceRate},
		"mob_movement":     {"mob_ack_values": data.MobAckValues},
	}[name]
}

func (f *widerFlags) offerKeys() (offers []keys) {
	for _, o := range f.offers {
		offers = append(offers, keys{"selection": o.Selection, "item_id": o.ItemID, "quantity": o.Quantity})
	}
	return offers
}

// settings is the "config" of the status. It has no paths, addresses or bytes.
func (f *replayFlags) settings(s *replaySetup, script *replay.Script) keys {
	o, source := script.Options(), "transcript"
	if f.source.pcap != "" {
		source = "pcap"
	}
	replyDelays := map[maple.Opcode][]float64{}
	for opcode, replies := range o.Replies {
		for _, reply := range replies {
			replyDelays[opcode] = append(replyDelays[opcode], reply.Delay.Seconds())
		}
	}
	var gaps []float64
	for _, gap := range f.options.GapDelays {
		gaps = append(gaps, gap.Seconds())
	}
	settings := keys{
		"source": source, "strict": !o.Loose, "timing_scale": o.TimingScale, "validate_login_state": f.validateLogin,
		"http_packet_injection_enabled": f.listener.injection, "capture_enabled": f.listener.transcriptDir != "",
		"post_transcript_gap_delays_seconds": gaps, "rewrite_channel_transition_world": o.RewriteTransitionWorld,
		"client_opcode_reply_delays_seconds": replyDelays, "queue_client_opcode_replies": o.QueueReplies,
	}
	for key, d := range map[string]time.Duration{
		"initial_delay": o.InitialDelay, "hold_open": o.HoldOpen, "read_timeout": o.ReadTimeout,
		"post_transcript_start_delay": o.StartDelay, "post_transcript_frame_delay": o.FrameDelay,
	} {
		settings[key+"_seconds"] = d.Seconds()
	}
	maps.Copy(settings, f.edits.settings())
	for _, part := range f.parts {
		maps.Copy(settings, part.settings(s))
	}
	maps.Copy(settings, scriptKeys(script))
	return settings
}

func (f *editFlags) settings() keys {
	arguments := keys{}
	settings := keys{"edit_arguments": arguments}
	for _, name := range f.order {
		settings[snakeCase(name)] = f.has(name)
		if texts := f.texts[name]; texts != nil && name != "rewrite-handoff" {
			arguments[snakeCase(name)] = texts
		}
	}
	return settings
}

func (f *policyFlags) settings(s *replaySetup) keys {
	settings := keys{
		snakeCase(heartbeatFlag): time.Duration(f.heartbeat).Seconds(),
		"allow_last_item":        f.wider.lastItem,
		"allow_any_inventory":    f.wider.anyInventory,
		"exp_rate":               f.wider.experienceRate,
		"item_offers":            f.wider.offerKeys(),
		"item_pickup_evidence":   f.pickupEvidence.settings(s),
		"mob_movement_evidence":  f.mobEvidence.settings(s),
	}
	for _, p := range f.own.catalog() {
		settings[snakeCase(flagOf(p))] = s.switchedOn(flagOf(p))
	}
	return settings
}

func (f *evidenceFlags) settings(s *replaySetup) keys {
	switch given := s.cmd.Flags().Changed; {
	case given(f.transcriptFlag):
		return keys{"source": "transcript"}
	case given(f.streamFlag):
		return keys{"source": "pcap", "tcp_stream": f.stream}
	default:
		return keys{"source": "replayed"}
	}
}

func (f *mobMoveFlags) settings(*replaySetup) keys {
	if len(f.emissions) == 0 {
		return nil
	}
	o := &f.options
	settings := keys{
		snakeCase(f.emissions[0]): f.moves[0],
		snakeCase(queueFlag):      f.moves[1:],
		snakeCase(stepDelayFlag):  o.StepDelay.Seconds(),
		snakeCase(triggerFlag):    f.trigger,
		snakeCase(radiusFlag):     f.radius,
		snakeCase(cooldownFlag):   o.Cooldown.Seconds(),
		snakeCase(budgetFlag):     o.Budget,
	}
	if o.Relative.Count > 0 {
		settings[snakeCase(relativeFlag)] = o.Relative
	}
	return settings
}

// scriptKeys are in both the status and the transcript. An empty list is not null.
func scriptKeys(script *replay.Script) keys {
	return keys{
		"dropped_server_frame_indices": append([]int{}, script.Dropped()...),
		"server_frame_patch_indices":   append([]int{}, script.Patched()...),
		"client_reply_opcodes":         append([]maple.Opcode{}, slices.Sorted(maps.Keys(script.Options().Replies))...),
	}
}
