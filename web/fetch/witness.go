package fetch

import (
	"context"
	"fmt"
	"net/http"
	"strings"

	"github.com/tiptoe-crawler/tiptoe/web/urls"
	"github.com/tiptoe-crawler/tiptoe/web/visit"
)

// How many URLs fail, or are refused, with no good page between, before the
// witness is asked. Fewer are not worth a second request for a page.
const (
	failedInARow  = 4
	refusedInARow = 10
)

// A witness is the last page of a host that answered well. If it now fares like
// the URLs after it, the fault is not theirs. robots.txt cannot show that, since
// a front server often has it while the application is down or a login has expired.
type witness struct {
	url             string
	failed, refused int // URLs since then
	askAt           int // the value of refused at which to ask
}

// Witnesses returns what Memory.Witnesses takes.
func (g *Gate) Witnesses() []string {
	g.mu.Lock()
	defer g.mu.Unlock()
	var pages []string
	for _, h := range g.hosts {
		if h.mu.Lock(); h.witness.url != "" {
			pages = append(pages, h.witness.url)
		}
		h.mu.Unlock()
	}
	return pages
}

// tally takes in one attempt at a URL.
func (g *Gate) tally(h *host, req Request, res *Response, attempt int) {
	if req.Live || !req.isRetried() || isRobots(req.URL) || !g.Owns(req.URL) {
		return
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	switch w := &h.witness; {
	case res.inTrouble() && attempt == 1:
		w.failed++
	case res.Status == http.StatusUnauthorized && !g.opts.Credentials.IsZero():
		w.refused += refusedInARow // the site names the login itself, so ask at once
	case g.isRefused(res):
		w.refused++
	case res.Status == http.StatusOK && strings.Contains(res.Header.Get("Content-Type"), "html"),
		res.Status == http.StatusNotModified && req.Header.Get("Accept") == "":
		w.failed, w.refused, w.askAt = 0, 0, refusedInARow
		if req.Header.Get("Cookie") == "" { // or it might not answer so again
			w.url = req.URL
		}
	}
}

// isRefused reports whether res is what a site says to a visitor whom it has shut out.
func (g *Gate) isRefused(res *Response) bool {
	return res.Status == http.StatusUnauthorized || res.Status == http.StatusForbidden || res.Challenge != "" ||
		res.Location != "" && !visit.IsPermanent(res.Status) && !g.opts.Credentials.IsZero()
}

// witnessOf returns the host's witness, and a request for it if one may be made.
func (g *Gate) witnessOf(h *host) (witness, *Request) {
	h.mu.Lock()
	w := h.witness
	h.mu.Unlock()
	if w.url == "" {
		return w, nil
	}
	req := Request{URL: w.url, Limit: func(int, http.Header) int64 { return 0 }}
	if rules := g.origin(urls.Origin(w.url)).rules.Load(); rules == nil || g.forbid(req, rules, rules.block(w.url)) != nil {
		return w, nil
	}
	return w, &req
}

// checkWelcome returns ErrUnavailable if the host of url has shut the crawl out.
func (g *Gate) checkWelcome(ctx context.Context, url string) error {
	h := g.host(url)
	done, err := h.check(ctx)
	if err != nil {
		return err
	}
	defer done()
	w, req := g.witnessOf(h)
	if h.shutOut != nil || req == nil || w.refused < w.askAt {
		return h.shutOut
	}
	res, err := g.send(ctx, h, *req)
	if err != nil || !g.isRefused(res) {
		h.update(func() { h.witness.askAt = max(refusedInARow, 2*h.witness.refused) })
		return context.Cause(ctx)
	}
	why := "a firewall may have shut tiptoe out, so let it in, or wait and lower --rate"
	if !g.opts.Credentials.IsZero() && res.Challenge == "" {
		why = "the login may have expired, so renew it"
	}
	h.shutOut = fmt.Errorf("%w: %s answered well before, and now answers %d like the URLs after it; %s", ErrUnavailable, w.url, res.Status, why)
	return h.shutOut
}
