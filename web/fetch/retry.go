package fetch

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"strconv"
	"time"

	"github.com/tiptoe-crawler/tiptoe/web/urls"
	"github.com/tiptoe-crawler/tiptoe/web/visit"
)

const (
	maxAttempts = 4
	maxOutages  = 3 // sat out for one URL, lest that URL be what brings the host down
)

// persist is retry, but does not blame a URL for a host that is down or has shut
// the crawl out. It asks robots.txt, so that file must be known to work.
func (g *Gate) persist(ctx context.Context, req Request, robotsWorks bool) (*Response, error) {
	for outages := 0; ; outages++ {
		began := time.Now()
		res, err := g.retry(ctx, req)
		switch {
		case err != nil || req.Live || !req.isRetried():
			return res, err
		case g.isRefused(res) && g.Owns(req.URL):
			return res, g.checkWelcome(ctx, req.URL)
		case !res.inTrouble() || !robotsWorks || outages == maxOutages:
			return res, nil
		}
		if back, err := g.sitOutOutage(ctx, req.URL, began); !back {
			return res, err
		}
	}
}

// retry makes a request until it gets an answer that is about the URL, or has
// tried often enough.
func (g *Gate) retry(ctx context.Context, req Request) (*Response, error) {
	h := g.host(req.URL)
	for attempt := 1; ; attempt++ {
		res, err := g.send(ctx, h, req)
		switch {
		case errors.Is(err, errPaused) && g.Owns(req.URL):
			return nil, fmt.Errorf("%w: it is %w", ErrUnavailable, err)
		case errors.Is(err, errPaused):
			return refusal(visit.HostPaused, "its host is "+err.Error()), nil
		case err != nil:
			return nil, err
		}
		if g.tally(h, req, res, attempt); !req.isRetried() || attempt >= h.attempts(res) {
			return res, nil
		}
		if err := sleep(ctx, jitter(g.opts.Backoff<<(attempt-1))); err != nil {
			return nil, err
		}
		g.meter.add(func(l *visit.Load) { l.Retries++ })
	}
}

// attempts is how often a request with this result is worth making.
func (h *host) attempts(res *Response) int {
	h.mu.Lock()
	defer h.mu.Unlock()
	switch res.Status {
	case http.StatusTooManyRequests, http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout:
	case 0:
		if res.inTrouble() && (res.Cause == visit.Timeout || !h.answered) {
			return 2
		}
	default:
		if res.inTrouble() {
			return 2 // a 500 is seldom passing
		}
	}
	if !res.inTrouble() {
		return 1
	}
	return maxAttempts
}

// sitOutOutage reports whether the host of url has been down since the given
// time, and is back. One caller checks while the others wait.
func (g *Gate) sitOutOutage(ctx context.Context, url string, since time.Time) (bool, error) {
	h := g.host(url)
	done, err := h.check(ctx)
	if err != nil {
		return false, err
	}
	defer done()
	h.mu.Lock()
	suspect, answered, back := h.streak >= maxAttempts, h.answered, h.upAt.After(since)
	h.mu.Unlock()
	own, canary := g.Owns(url), robotsRequest(urls.Origin(url)+"/robots.txt")
	if w, page := g.witnessOf(h); page != nil && w.failed >= failedInARow {
		canary, suspect = *page, true
		h.update(func() { h.witness.failed = 0 })
	}
	if back || !suspect || !answered && g.origin(urls.Origin(url)).rules.Load().isUsers() {
		return back, nil // or it was not down, or never up
	}

	patience := g.opts.Patience
	if !own {
		patience /= 10
	}
	for began, wait := time.Now(), time.Duration(0); ; {
		res, err := g.send(ctx, h, canary)
		switch {
		case errors.Is(err, errPaused):
			return true, nil // the next attempt reports it
		case err != nil:
			return false, err
		case !res.inTrouble() && res.State == visit.Fetched:
			if wait > 0 {
				h.update(func() { h.upAt = time.Now() })
			}
			return wait > 0, nil
		case time.Since(began) > patience && own:
			return false, fmt.Errorf("%w: %s has been down for %v", ErrUnavailable, h.name, patience)
		case time.Since(began) > patience || h.isGone():
			h.update(func() { h.gone = true })
			return false, nil
		case wait == 0:
			g.notice(fmt.Sprintf("%s seems to be down; waiting up to %v for it to come back", h.name, patience))
		}
		wait = min(max(2*wait, g.opts.Backoff), 30*g.opts.Backoff)
		if err := sleep(ctx, jitter(wait)); err != nil {
			return false, err
		}
	}
}

func (r *ruleSet) isUsers() bool { return r == nil || r.file.StandIn }

func (h *host) isGone() bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.gone
}

// retryAfter reads the header in both its forms. A date is taken by the
// server's own clock. The result is not positive if no wait is asked for.
func retryAfter(header http.Header) time.Duration {
	value := header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(value, 10, 31); err == nil || errors.Is(err, strconv.ErrRange) {
		return time.Duration(seconds) * time.Second
	}
	until, err := http.ParseTime(value)
	if err != nil {
		return 0
	}
	if now, err := http.ParseTime(header.Get("Date")); err == nil {
		return until.Sub(now)
	}
	return time.Until(until)
}

func jitter(d time.Duration) time.Duration { return d + rand.N(d/2+1) }

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
