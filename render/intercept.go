package render

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"

	"github.com/tiptoe-crawler/tiptoe/web/page"
	"github.com/tiptoe-crawler/tiptoe/web/urls"
)

// An exchange is a request that Chrome has paused.
type exchange struct {
	*fetch.EventRequestPaused
	req Request
	id  string // the request's ID in network events
}

// intercept decides on a paused request. It runs under the visit's lock, and
// leaves all that blocks to other goroutines.
func (v *visit) intercept(e *fetch.EventRequestPaused) {
	req, err := requestOf(e)
	x := exchange{e, req, cmp.Or(string(e.NetworkID), string(e.RequestID))}
	navigates := req.Kind == page.Frame && v.isMain(e.FrameID)
	switch {
	case navigates && !v.served:
		v.served = true
		v.traffic.begin(v.url, "", lostEvent)
		go v.tab.try(v.tab.fulfil(x, pageResponse(v.job)))
	case v.over && !navigates:
		v.tainted = true // an answer, even a refusal, would run scripts
	case navigates || !v.served || err != nil || isFavicon(x):
		v.traffic.drop(x.id)
		go v.tab.try(v.tab.refuse(x))
	default:
		v.traffic.events++
		v.traffic.fetching[string(e.RequestID)] = req.URL
		v.answering.Go(func() { v.answer(x) })
	}
}

func requestOf(e *fetch.EventRequestPaused) (Request, error) {
	url, err := urls.Parse(e.Request.URL)
	req := Request{Method: e.Request.Method, URL: url, Kind: kindOf(e.ResourceType), Header: http.Header{}}
	for name, value := range e.Request.Headers {
		req.Header.Set(name, fmt.Sprint(value))
	}
	for _, part := range e.Request.PostDataEntries {
		req.Body = append(req.Body, part.Bytes...)
	}
	return req, err
}

// isFavicon reports whether a full browser wants an icon for its tab.
func isFavicon(x exchange) bool {
	return x.req.Kind == page.Other && strings.HasPrefix(x.req.Header.Get("Accept"), "image/") && !isPrefetch(x)
}

func isPrefetch(x exchange) bool {
	return x.ResourceType == network.ResourceTypePrefetch || x.req.Header.Get("Sec-Purpose") != ""
}

// answer gives a request its answer, or holds it: the page is then left
// waiting, as a slow server would leave it, but the render does not wait.
func (v *visit) answer(x exchange) {
	var load *page.Load
	reply := v.tab.refuse(x)
	if x.req.Kind != page.Frame || !v.submitsForm(x) {
		v.update(func() { load = v.ledger.hop(x.id, x.req) })
		res, held := v.respond(x)
		if v.loading.Err() != nil {
			return
		}
		v.update(func() { v.record(x, load, res) })
		if reply = v.tab.reply(x, res); held {
			reply = nil
		}
	}
	v.update(func() {
		delete(v.traffic.fetching, string(x.RequestID))
		v.traffic.events++
		v.traffic.expect(x.id, lostEvent)
		if reply == nil {
			v.tainted = true
			v.traffic.drop(x.id)
		}
	})
	if reply != nil {
		go v.tab.try(reply)
	}
}

// record enters a response in the ledger.
func (v *visit) record(x exchange, load *page.Load, res Response) {
	setOutcome(load, res)
	// A CORS preflight that is not made stops the request that it stands for.
	if method := x.req.Header.Get("Access-Control-Request-Method"); method != "" {
		load.Method, load.Kind = method, page.Data
		if res.Outcome == page.Loaded {
			delete(v.ledger.requests, x.id)
		}
	}
}

// submitsForm reports whether a frame's request comes from a form.
func (v *visit) submitsForm(x exchange) (submits bool) {
	if x.req.Method != http.MethodGet {
		return true
	}
	// The event that says so comes from another process than the request. It
	// has arrived once that process has answered a call.
	_, _ = evaluate[any](v.loading, v.main(), "step")
	v.update(func() { submits = v.forms[x.FrameID] })
	return submits
}

// respond finds the response to a request, and whether to hold it back.
func (v *visit) respond(x exchange) (res Response, held bool) {
	switch kind := x.req.Kind; {
	case x.ResourceType == network.ResourceTypePing:
		return Response{Outcome: page.NotSent, Reason: "beacon or ping"}, false
	case x.ResourceType == network.ResourceTypeCSPViolationReport:
		return Response{Outcome: page.NotSent, Reason: "CSP report"}, false
	case isPrefetch(x):
		return Response{Outcome: page.NotSent, Reason: "prefetch"}, false
	case x.ResourceType == network.ResourceTypeManifest:
		return Response{Outcome: page.NotSent, Reason: "web app manifest"}, false
	case kind == page.Media, !v.job.Screenshot && (kind == page.Image || kind == page.Font):
		return Response{Outcome: page.Noted, Reason: "not needed for rendering"}, false
	}

	var q *question
	v.update(func() { q, res = v.admit(x.req) })
	if q == nil {
		return res, x.req.Kind == page.Data
	}
	defer v.update(func() {
		if q.underWay--; q.rounds == 1 {
			v.traffic.gains++
		}
	})
	return v.fetch(x.req)
}

// admit counts a request against the page's limits. It returns the request's
// question, or else the response that refuses it.
func (v *visit) admit(req Request) (*question, Response) {
	if v.traffic.fetches >= maxFetches {
		v.rendering.Truncated = true
		return nil, Response{Outcome: page.Withheld, Reason: fmt.Sprintf("the page made more than %d requests", maxFetches)}
	}
	q := v.traffic.question(req)
	if q.underWay == 0 {
		if q.rounds >= maxRepeats && req.Kind == page.Data && req.Method != http.MethodOptions {
			return nil, Response{Outcome: page.NotSent, Reason: "polling"}
		}
		q.rounds++
	}
	q.underWay++
	v.traffic.fetches++
	return q, Response{}
}

// fetch asks the fetcher. The page's time stands still until the request is
// sent. From then on a script's request has a quarter of that time, after
// which it is taken for a long poll and held.
func (v *visit) fetch(req Request) (res Response, held bool) {
	ctx, cancel := context.WithCancel(v.loading)
	defer cancel()
	patience := v.timeout / 4
	longPoll := time.AfterFunc(patience, cancel)
	longPoll.Stop()
	defer longPoll.Stop()

	v.timer.pause()
	resume := sync.OnceFunc(v.timer.resume)
	defer resume()
	res = v.fetcher.Fetch(ctx, req, func() {
		resume()
		if req.Kind == page.Data {
			longPoll.Reset(patience)
		}
	})
	if res.Outcome != page.Loaded && ctx.Err() != nil {
		return Response{Outcome: page.Failed, Reason: fmt.Sprintf("no answer within %v", patience)}, true
	}
	return res, false
}
