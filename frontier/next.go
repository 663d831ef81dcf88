package frontier

import "slices"

// NextFetch waits for a URL to fetch. It reports false once the run has no
// more work of any kind, or has stopped.
func (f *Frontier) NextFetch() (Task, bool) { return f.next(f.findFetch) }

// NextRender is NextFetch for pages to render.
func (f *Frontier) NextRender() (Task, bool) { return f.next(f.findRender) }

// next wakes nobody when it succeeds. Work appears in two ways only: a commit,
// which wakes everybody, and a freed slot, whose worker comes straight here.
func (f *Frontier) next(find func() (*host, Lane)) (Task, bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for !f.stopped {
		if h, lane := find(); h != nil {
			task := f.queues.begin(h, lane)
			f.leases[task.URL] = nil
			if lane == Pages {
				f.pages++
			}
			return task, true
		}
		if len(f.leases) == 0 && f.isDry() {
			f.descend()
			continue
		}
		if f.queues.active == 0 {
			f.writer.Hurry() // everybody waits for it
		}
		if !f.stopped {
			f.wake.Wait()
		}
	}
	return Task{}, false
}

func (f *Frontier) isDry() bool {
	fetch, _ := f.findFetch()
	render, _ := f.findRender()
	return fetch == nil && render == nil
}

// descend opens the next level, or ends the run if there is none.
func (f *Frontier) descend() {
	if f.opts.ByLevel && f.queues.length[Pages] > 0 && f.hasBudget() {
		f.queues.level++
		f.wake.Broadcast()
	} else {
		f.dry = true
		f.stop()
	}
}

func (f *Frontier) hasBudget() bool { return f.opts.MaxPages == 0 || f.pages < f.opts.MaxPages }

func (f *Frontier) findRender() (*host, Lane) {
	if f.hasReady(f.queues.renders, Renders) {
		return f.queues.renders, Renders
	}
	return nil, 0
}

func (f *Frontier) findFetch() (*host, Lane) {
	q := &f.queues
	if h, lane := f.findAmong(&q.own); h != nil || q.outsideActive >= OutsideSlots {
		return h, lane
	}
	return f.findAmong(&q.outside)
}

// findAmong also drops the hosts that have nothing queued.
func (f *Frontier) findAmong(hosts *[]*host) (*host, Lane) {
	for i := 0; i < len(*hosts); i++ {
		h := (*hosts)[i]
		if h.isEmpty() {
			*hosts, h.listed = slices.Delete(*hosts, i, i+1), false
			i--
		} else if lane := f.findLane(h); lane != 0 {
			return h, lane
		}
	}
	return nil, 0
}

func (f *Frontier) findLane(h *host) Lane {
	switch {
	case h.active >= h.slots:
		return 0
	case h.reading < sitemapSlots && f.hasReady(h, Sitemaps):
		return Sitemaps
	case f.hasReady(h, Resources):
		return Resources
	case h.lanes[Sitemaps].length > 0, !f.hasBudget(), f.queues.length[Renders] > f.opts.Backlog:
		return 0
	case !f.hasReady(h, Pages):
		return 0
	case f.opts.ByLevel && h.lanes[Pages].ready[0].rank > rank(f.queues.level, 0):
		return 0
	}
	return Pages
}

// hasReady reports whether the head of a lane is a URL that can be leased. It
// reads more of the lane from disk if need be.
func (f *Frontier) hasReady(h *host, lane Lane) bool {
	q := &h.lanes[lane]
	for len(q.ready) > 0 && f.isLeased(q.ready[0].url) {
		q.ready = q.ready[1:]
	}
	if len(q.ready) == 0 && q.length > 0 && !q.drained {
		if err := f.store.ViewQueues(f.run, q.refill(h.name, lane, f.isLeased)); err != nil {
			f.stop()
			f.opts.Failed(err)
		}
	}
	return len(q.ready) > 0
}

func (f *Frontier) isLeased(url string) bool {
	_, leased := f.leases[url]
	return leased
}
