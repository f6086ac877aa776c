package page

// Pretend brings a page near its limits without the memory that this would take.
func (p *Page) Pretend(frames, size int64) {
	p.frames.Store(frames)
	p.size.Store(size)
}
