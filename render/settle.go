package render

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"
)

// Spans of the page's own clock, in milliseconds.
const (
	// lookAhead is how far timers run after the page last gained something:
	// five seconds, and some room for the short timers around a long one.
	lookAhead = 5500
	// clockLimit ends a page that gains something for ever.
	clockLimit = 15000
	// stride is the least that the clock moves at once, so that an animation
	// does not cost a round trip for each of its frames.
	stride = 100
)

// A report is a realm's account of itself, or the sum of several.
type report struct {
	Next int    `json:"next"` // the time until the next timer; 0 if there is none
	Size int    `json:"size"` // the amount of content
	Busy string `json:"busy"` // what it is waiting for, other than timers and requests
}

func (r *report) add(o report) {
	if r.Next == 0 || (o.Next != 0 && o.Next < r.Next) {
		r.Next = o.Next
	}
	r.Size += o.Size
	r.Busy = max(r.Busy, o.Busy)
}

// settle returns when the page has nothing more to show.
//
// The page's timers run on a clock that only this loop moves. Whenever no
// request and no other work is under way, it moves the clock to the next
// timer. So a timer costs no real time, and never beats a slow server.
func (v *visit) settle(ctx context.Context) error {
	var now, span, calm, size, gains int
	horizon := lookAhead
	for {
		before, err := v.awaitNetwork(ctx)
		if err != nil || before.redirected {
			return err
		}
		r, err := v.step(ctx, before.realms, span)
		if err != nil {
			return err
		}
		now, span = now+span, 0

		after := v.observe(r.Busy)
		if r.Size > size || after.gains > gains {
			size, gains = max(size, r.Size), after.gains
			horizon = min(now+lookAhead, clockLimit)
		}
		if r.Busy != "" || after.events != before.events {
			calm = 0
			continue
		}
		// A message between realms may be on its way. It arrives in the next
		// round, and its answer in the round after.
		if calm++; len(after.realms) > 0 && calm < 3 {
			continue
		}
		if r.Next == 0 || now+r.Next > horizon {
			return nil
		}
		span, calm = max(r.Next, stride), 0
	}
}

// A glance is the state of a visit at one moment.
type glance struct {
	events, gains int
	redirected    bool
	realms        []realm // all but the main document
}

func (v *visit) glance() glance {
	return glance{v.traffic.events, v.traffic.gains, v.rendering.Redirect != "", slices.Collect(maps.Keys(v.realms))}
}

// observe notes what the page is busy with, and takes a glance.
func (v *visit) observe(busy string) glance {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.traffic.work = busy
	return v.glance()
}

// awaitNetwork waits until nothing is loading or the page has redirected.
func (v *visit) awaitNetwork(ctx context.Context) (glance, error) {
	recheck := time.NewTicker(50 * time.Millisecond) // waits expire without an event
	defer recheck.Stop()
	for {
		v.mu.Lock()
		g, idle := v.glance(), v.traffic.idle()
		v.mu.Unlock()
		if idle || g.redirected {
			return g, nil
		}
		select {
		case <-v.changed:
		case <-recheck.C:
		case <-ctx.Done():
			return g, ctx.Err()
		}
	}
}

// step moves every realm's clock by span, and adds up their reports.
func (v *visit) step(ctx context.Context, others []realm, span int) (report, error) {
	method := fmt.Sprintf("step(%d)", span)
	reports := make([]report, len(others))
	var g errgroup.Group
	for i, r := range others {
		g.Go(func() error {
			reports[i], _ = evaluate[report](ctx, r, method) // frames and workers may end at any time
			return nil
		})
	}
	sum, err := evaluate[report](ctx, v.main(), method)
	err = errors.Join(err, g.Wait())
	for _, r := range reports {
		sum.add(r)
	}
	return sum, err
}
