package fold

import (
	"maps"
	"time"

	"github.com/maplewire/maplewire/maple"
	"github.com/maplewire/maplewire/maple/layout"
	"github.com/maplewire/maplewire/maple/packet"
)

// FrameTotals sums up the frames of a world connection.
type FrameTotals struct {
	FramesByOpcode OpcodeCounts `json:"frames_by_opcode"`
	// NeutralRecords and PeriodicRecords are protocol 300's client records whose role is
	// not known: 307 and 310, and 308 and 311.
	NeutralRecords  map[maple.Opcode]RecordLengths   `json:"client_neutral_records"`
	PeriodicRecords map[maple.Opcode]RecordIntervals `json:"client_periodic_records"`
}

// OpcodeCounts counts a session's frames by opcode.
type OpcodeCounts struct {
	FromClient map[maple.Opcode]int `json:"client_to_server"`
	FromServer map[maple.Opcode]int `json:"server_to_client"`
}

// RecordLengths counts the packets of one opcode.
type RecordLengths struct {
	Count int `json:"count"`
	// Lengths counts them by their length, opcode included.
	Lengths map[int]int `json:"lengths"`
}

// RecordIntervals counts the packets of one opcode, and sums up the times between them.
type RecordIntervals struct {
	Count int             `json:"count"`
	Last  Maybe[Interval] `json:"last_interval_ms"`
	Min   Maybe[Interval] `json:"min_interval_ms"`
	Max   Maybe[Interval] `json:"max_interval_ms"`
	Mean  Maybe[Interval] `json:"mean_interval_ms"`

	first, latest time.Time
}

func (t *FrameTotals) addToTotals(m *maple.Message) {
	if m.Coverage == maple.Invalid && m.Name == "" { // it is too short to have an opcode
		return
	}
	if m.Dir == maple.ServerToClient {
		increment(&t.FramesByOpcode.FromServer, m.Opcode)
		return
	}
	increment(&t.FramesByOpcode.FromClient, m.Opcode)
	if _, isRecord := m.Packet.(*layout.Record); !isRecord || !packet.RulesOf(m.Session).RecordsAreEvents {
		return
	}
	switch m.Name {
	case "record_307", "text_310":
		store(&t.NeutralRecords, m.Opcode, t.NeutralRecords[m.Opcode].with(len(m.Bytes)))
	case "periodic_308", "periodic_311":
		store(&t.PeriodicRecords, m.Opcode, t.PeriodicRecords[m.Opcode].with(m.Time))
	}
}

func increment[K comparable](counts *map[K]int, key K) {
	if *counts == nil {
		*counts = map[K]int{}
	}
	(*counts)[key]++
}

func (r RecordLengths) with(length int) RecordLengths {
	r.Count++
	increment(&r.Lengths, length)
	return r
}

func (r RecordIntervals) with(now time.Time) RecordIntervals {
	if r.Count == 0 {
		return RecordIntervals{Count: 1, first: now, latest: now}
	}
	last := Interval(now.Sub(r.latest))
	if !r.Min.Known || last < r.Min.Value {
		r.Min = known(last)
	}
	r.Last, r.Max = known(last), known(max(last, r.Max.Value))
	r.Mean = known(Interval(now.Sub(r.first)) / Interval(r.Count))
	r.Count++
	r.latest = now
	return r
}

func (t *FrameTotals) cloneTotals() FrameTotals {
	c := FrameTotals{
		FramesByOpcode:  OpcodeCounts{maps.Clone(t.FramesByOpcode.FromClient), maps.Clone(t.FramesByOpcode.FromServer)},
		PeriodicRecords: maps.Clone(t.PeriodicRecords),
	}
	for opcode, r := range t.NeutralRecords {
		store(&c.NeutralRecords, opcode, RecordLengths{r.Count, maps.Clone(r.Lengths)})
	}
	return c
}
