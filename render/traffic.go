package render

import (
	"maps"
	"regexp"
	"slices"
	"time"
)

const (
	// maxFetches is how many requests of one page reach the fetcher.
	maxFetches = 1000
	// maxRepeats is how often a page may ask a server the same thing, each
	// time after the last answer. It then gets that answer again, until after
	// maxReplays it counts as polling.
	maxRepeats, maxReplays = 5, 25
	// lostEvent is how long an event that should follow is waited for.
	lostEvent = 3 * time.Second
	// unreadBody is the same for the end of a response that a script asked
	// for, which never comes if the script does not read it.
	unreadBody = 200 * time.Millisecond
)

// cacheBuster matches a Unix time or a Math.random() as the value of a query.
var cacheBuster = regexp.MustCompile(`([?&=])(1[7-9]\d{8}(\d{3})?|0\.\d{8,})\b`)

// traffic knows what a page is waiting for.
type traffic struct {
	// fetching holds the requests that tiptoe has yet to answer, by their ID.
	fetching map[string]*exchange
	// open holds what Chrome has begun and not finished, by its ID: requests,
	// frames and workers.
	open map[string]wait
	// dropped holds the IDs that are not waited for again, even if the event
	// of their beginning comes late.
	dropped map[string]bool
	work    string // what the page's scripts last waited for

	asked   map[string]*question
	fetches int
	events  int       // counts every change
	last    time.Time // of the latest change
	gains   int       // counts the answers to new questions
}

type wait struct {
	url   string
	limit time.Duration // of silence, after which its end is not coming
}

// A question is a request that a page may make many times.
type question struct {
	underWay, rounds int
	last             Response // set in round maxRepeats
}

func newTraffic() traffic {
	return traffic{fetching: map[string]*exchange{}, open: map[string]wait{}, dropped: map[string]bool{}, asked: map[string]*question{}}
}

func (t *traffic) change() {
	t.events++
	t.last = time.Now()
}

// begin notes that id should end before the given time passes without a change.
func (t *traffic) begin(id, url string, within time.Duration) {
	if !t.dropped[id] {
		t.change()
		t.open[id] = wait{url, within}
	}
}

// expect sets a new limit for id, if it is still open.
func (t *traffic) expect(id string, within time.Duration) {
	if w, ok := t.open[id]; ok {
		t.begin(id, w.url, within)
	}
}

func (t *traffic) end(id string) {
	if _, ok := t.open[id]; ok {
		t.change()
		delete(t.open, id)
	}
}

// drop ends id for good.
func (t *traffic) drop(id string) {
	t.dropped[id] = true
	t.end(id)
}

// cancel stops fetching what the page no longer wants.
func (t *traffic) cancel(id string) {
	if x := t.fetching[id]; x != nil {
		x.cancel(errTakenBack)
	}
}

// question returns the record of earlier requests like req.
func (t *traffic) question(req Request) *question {
	key := req.Method + " " + cacheBuster.ReplaceAllString(req.URL, "$1") + " " + string(req.Body)
	if t.asked[key] == nil {
		t.asked[key] = new(question)
	}
	return t.asked[key]
}

func (t *traffic) idle() bool {
	if len(t.fetching) > 0 {
		return false
	}
	silence := time.Since(t.last)
	maps.DeleteFunc(t.open, func(_ string, w wait) bool { return w.limit < silence })
	return len(t.open) == 0
}

// pending lists what the page is waiting for.
func (t *traffic) pending() []string {
	var list []string
	for _, x := range t.fetching {
		list = append(list, x.req.URL)
	}
	for _, w := range t.open {
		if w.url != "" {
			list = append(list, w.url)
		}
	}
	if len(list) == 0 && t.work != "" {
		list = append(list, t.work)
	}
	slices.Sort(list)
	return slices.Compact(list)
}
