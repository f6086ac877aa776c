package page

import (
	"cmp"
	"math"
	"slices"

	"github.com/maplewire/maplewire/maple"
	"github.com/maplewire/maplewire/maple/redact"
	"github.com/maplewire/maplewire/maple/wire"
)

const (
	// markersPerFrame bounds the work for a frame: a scene with n times as many markers
	// is observed at every nth frame.
	markersPerFrame = 512

	// Estimates of the JSON, until the session closes and it is measured.
	pointSize, trackSize = 16, 64
)

// history keeps the changes from each scene to the next.
type history struct {
	visits []*visit
	series []*series
	size   int
	tracks int // made so far

	scene   Scene
	present trackSet
	recent  recentTracks
	gone    []*track // since the observation before the latest
	// observed is the row of the latest observation, and due that of the next.
	observed, due int
}

// A visit is one stay on a map.
type visit struct {
	Map    string   `json:"map"`
	North  bool     `json:"north"`
	From   int      `json:"from"`
	Tracks []*track `json:"tracks"`
}

// A track is the way of one marker.
type track struct {
	// Number tells a live page which track the points belong to.
	Number   int    `json:"number"`
	Role     Role   `json:"role"`
	Name     string `json:"name"`
	Template uint32 `json:"template,omitempty"`
	Label    string `json:"label,omitempty"`
	// Points are row, x and y. Until, if set, is the first row without the marker.
	Points [][3]float64 `json:"points"`
	Until  int          `json:"until,omitempty"`
	// Deaths are the rows at which it died. A player may die many times.
	Deaths []int `json:"deaths,omitempty"`

	id     uint64
	idKind string
	x, y   float64 // where it was last seen, before rounding
	seen   int
	taken  bool // a live page has all of it
}

// A series is the course of one stat.
type series struct {
	Name string `json:"name"`
	// Points are row, value and maximum, or the row alone from which it is unknown.
	Points [][]float64 `json:"points"`
}

func (h *history) observe(s *maple.Session, fill func(*maple.Session, *Scene), row int, view redact.View) {
	if row < h.due {
		return
	}
	h.scene = Scene{Markers: h.scene.Markers[:0], Stats: h.scene.Stats[:0]}
	fill(s, &h.scene)
	h.observed, h.due = row, row+1+len(h.scene.Markers)/markersPerFrame
	h.noteMarkers(row, view)
	h.noteStats(row)
}

func (h *history) noteMarkers(row int, view redact.View) {
	if len(h.visits) == 0 || h.visits[len(h.visits)-1].Map != h.scene.Map {
		h.visits = append(h.visits, &visit{Map: h.scene.Map, North: h.scene.North, From: row})
		h.present, h.recent = nil, recentTracks{}
		h.size += trackSize
	}
	h.gone = h.gone[:0]
	var arrivals []Marker
	missing := h.present.len()
	for i := range h.scene.Markers {
		m := &h.scene.Markers[i]
		if !isFinite(m.X + m.Y) {
			continue
		}
		t := h.find(m)
		if t == nil {
			arrivals = append(arrivals, *m)
			continue
		}
		if t.seen != row {
			missing--
		}
		t.seen = row
		if m.X != t.x || m.Y != t.y {
			h.move(t, row, m)
		}
	}
	if missing > 0 {
		h.noteDepartures(row)
	}
	h.noteArrivals(arrivals, row, view)
}

func (h *history) find(m *Marker) *track {
	slot := h.recent.slot(m.ID)
	if t := *slot; t == nil || t.id != m.ID || t.Role != m.Role {
		*slot = h.present.ofRole(m.Role)[m.ID]
	}
	return *slot
}

func (h *history) noteArrivals(arrivals []Marker, row int, view redact.View) {
	// Games keep their things in maps, and the page must come out the same each time.
	slices.SortFunc(arrivals, func(a, b Marker) int {
		return cmp.Or(cmp.Compare(a.Role, b.Role), cmp.Compare(a.ID, b.ID))
	})
	current := h.visits[len(h.visits)-1]
	for _, m := range slices.CompactFunc(arrivals, func(a, b Marker) bool { return a.Role == b.Role && a.ID == b.ID }) {
		t := &track{Role: m.Role, Template: m.Template, Label: m.Label, Name: nameOf(m, view), idKind: m.IDKind}
		t.Number, t.id, t.seen = h.tracks, m.ID, row
		h.tracks++
		current.Tracks, h.present.ofRole(m.Role)[m.ID] = append(current.Tracks, t), t
		h.size += trackSize + len(t.Label)
		h.move(t, row, &m)
	}
}

func (h *history) noteDepartures(row int) {
	for t := range h.present.all() {
		if t.seen != row {
			t.Until, t.taken = row, false
			h.gone = append(h.gone, t)
			delete(h.present.ofRole(t.Role), t.id)
			*h.recent.slot(t.id) = nil
		}
	}
}

// nameOf returns the search term for a marker: its kind, and its alias or its true id.
func nameOf(m Marker, view redact.View) string {
	name := view.Text(wire.Field{Type: wire.U64, Private: true, ID: m.IDKind, Number: m.ID})
	if view.Reveal && m.IDKind != "" {
		return m.IDKind + ":" + name
	}
	return name
}

// noteDeath marks a thing that is on the map, or that the frame at row has removed.
func (h *history) noteDeath(m Marker, row int) {
	for _, t := range append(slices.Collect(h.present.all()), h.gone...) {
		if t.id == m.ID && t.idKind == m.IDKind {
			t.Deaths, t.taken = append(t.Deaths, row), false
			h.size += pointSize
		}
	}
}

func (h *history) move(t *track, row int, m *Marker) {
	t.x, t.y = m.X, m.Y
	x, y := math.Round(m.X*100)/100, math.Round(m.Y*100)/100
	if n := len(t.Points); n == 0 || t.Points[n-1][1] != x || t.Points[n-1][2] != y {
		t.Points, t.taken = append(t.Points, [3]float64{float64(row), x, y}), false
		h.size += pointSize
	}
}

func (h *history) noteStats(row int) {
	stats := slices.DeleteFunc(h.scene.Stats, func(stat Stat) bool { return !isFinite(stat.Value + stat.Max) })
	for _, stat := range stats {
		if !slices.ContainsFunc(h.series, func(s *series) bool { return s.Name == stat.Name }) {
			h.series = append(h.series, &series{Name: stat.Name})
		}
	}
	for _, s := range h.series {
		point := []float64{float64(row), 0, 0}[:1]
		if i := slices.IndexFunc(stats, func(stat Stat) bool { return stat.Name == s.Name }); i >= 0 {
			point = append(point, stats[i].Value, stats[i].Max)
		}
		if n := len(s.Points); n == 0 || !slices.Equal(s.Points[n-1][1:], point[1:]) {
			s.Points = append(s.Points, slices.Clone(point))
			h.size += pointSize
		}
	}
}

// changedVisits returns the visits with only the tracks that have changed since forget.
func (h *history) changedVisits() (visits []*visit) {
	for _, v := range h.visits {
		changed := *v
		changed.Tracks = slices.DeleteFunc(slices.Clone(v.Tracks), func(t *track) bool { return t.taken })
		visits = append(visits, &changed)
	}
	return visits
}

// forget keeps only what the next observation is compared with.
func (h *history) forget() {
	for _, s := range h.series {
		s.Points = slices.Delete(s.Points, 0, len(s.Points)-1)
	}
	if len(h.visits) == 0 {
		return
	}
	h.visits = slices.Delete(h.visits, 0, len(h.visits)-1)
	current := h.visits[0]
	current.Tracks = slices.DeleteFunc(current.Tracks, func(t *track) bool {
		return t.Until != 0 && t.Until < h.observed // one that has only just left may still be reported dead
	})
	for _, t := range current.Tracks {
		t.Points, t.Deaths, t.taken = slices.Delete(t.Points, 0, len(t.Points)-1), nil, true
	}
}

func isFinite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }
