package page

import "iter"

// A trackSet finds the track of a marker. Each marker is looked up after each frame, and a map
// for each of the few roles is several times faster than one map with the role in its key.
type trackSet []roleTracks

type roleTracks struct {
	role Role
	byID map[uint64]*track
}

func (s *trackSet) ofRole(role Role) map[uint64]*track {
	for _, tracks := range *s {
		if tracks.role == role {
			return tracks.byID
		}
	}
	byID := map[uint64]*track{}
	*s = append(*s, roleTracks{role, byID})
	return byID
}

func (s *trackSet) len() (n int) {
	for _, tracks := range *s {
		n += len(tracks.byID)
	}
	return n
}

func (s *trackSet) all() iter.Seq[*track] {
	return func(yield func(*track) bool) {
		for _, tracks := range *s {
			for _, t := range tracks.byID {
				if !yield(t) {
					return
				}
			}
		}
	}
}

// recentTracks is a cache in front of a trackSet, by the lowest bits of the id.
type recentTracks [256]*track

func (r *recentTracks) slot(id uint64) **track { return &r[id%uint64(len(r))] }
