package crawler

import (
	"context"
	"net/http"
	"slices"
	"strings"

	"github.com/tiptoe-crawler/tiptoe/frontier"
	"github.com/tiptoe-crawler/tiptoe/store"
	"github.com/tiptoe-crawler/tiptoe/web/fetch"
	"github.com/tiptoe-crawler/tiptoe/web/page"
	"github.com/tiptoe-crawler/tiptoe/web/urls"
	"github.com/tiptoe-crawler/tiptoe/web/visit"
)

// A chain is one task: a URL and those of its redirects that can be followed on
// the spot, which keeps the cookies set on the way. Any other hop is queued.
type chain struct {
	*run

	task   frontier.Task
	isSeed bool
	sent   func()            // see fetch.Request
	jar    http.CookieJar    // nil until a hop sets a cookie
	asked  map[string]string // the cookies that each URL was last sent
	last   *answer
	done   frontier.Done
}

func (r *run) fetchTask(ctx context.Context, task frontier.Task) error {
	rec, err := r.store.Record(r.number, task.URL)
	if err != nil {
		return err
	}
	c := r.newChain(task, false)
	if err := c.follow(ctx, rec.Discovery); err != nil {
		return err
	}
	r.frontier.Finish(task, c.done)
	if task.Lane == frontier.Sitemaps { // so that few of these large changes are in memory
		return r.frontier.Await(ctx, task.URL)
	}
	return nil
}

func (r *run) newChain(task frontier.Task, isSeed bool) *chain {
	return &chain{run: r, task: task, isSeed: isSeed, asked: map[string]string{}}
}

// follow fills c.done, starting from the task's URL, which was met as at says.
func (c *chain) follow(ctx context.Context, at store.Discovery) error {
	for url := c.task.URL; ; {
		c.asked[url] = c.cookies(url)
		a, err := c.ask(ctx, url, at)
		if err != nil {
			return err
		}
		if c.last = a; c.isSeed {
			c.learnFromSeed(a)
		}
		c.keepCookies(a)
		c.record(a, at)
		if a.RedirectTo == "" {
			return nil
		}
		next, err := c.redirect(ctx, a, at)
		if err != nil {
			return err
		}
		c.done.Found = append(c.done.Found, next)
		if ok, err := c.mayGoOn(url, next); !ok {
			return err
		}
		url, at = next.URL, next.Discovery
	}
}

// record adds an answer, and what it names, to the chain's results.
func (c *chain) record(a *answer, at store.Discovery) {
	// SetAside changes only while the seeds are visited, one by one.
	a.RobotsTags = slices.DeleteFunc(slices.Clone(a.RobotsTags), func(tag string) bool {
		return slices.Contains(c.info.SetAside, tag)
	})
	found := c.scope.newFinds(a.url, at)
	found.all = append(c.done.Found, a.entries...) //nolint:gocritic // it goes back there below
	if a.facts != nil && !c.cfg.chainsOnly {
		found.addFacts(a.facts, page.ReadDirectives(c.bot.Tokens, a.facts.Robots, a.RobotsTags).Nofollow)
	}
	c.done.Found = found.all

	render := c.browser != nil && a.isPage && a.Status == http.StatusOK && (len(c.site.list) == 0 || at.Roles.Is(store.Seed))
	if cookies := c.cookiesForBrowser(a); render && len(cookies) > 0 {
		a.SetsCookie = true
		c.browser.cookies.Store(a.url, cookies)
	}
	v := a.Visit
	c.done.Results = append(c.done.Results, frontier.Result{
		URL: a.url, Update: func(rec *store.Record) { rec.Visit = v }, Render: render,
	})
	if c.task.Lane == frontier.Pages && a.RedirectTo == "" && (a.State == visit.Fetched || a.State == visit.Failed) {
		c.done.Pages++
	}
}

// redirect is the sighting of a redirect's target.
func (c *chain) redirect(ctx context.Context, a *answer, at store.Discovery) (frontier.Sighting, error) {
	at.Roles |= store.Redirected
	at.Via, at.Listing = a.url, nil
	at.Hops++
	next := c.scope.admit(a.RedirectTo, at, "")
	var err error
	if next.Settled != nil && next.Settled.Cause == visit.OffSite {
		// The bot would follow it there, if that site lets it.
		next.Settled.BlockedBy, err = c.gate.Verdict(ctx, next.URL)
	}
	return next, err
}

// mayGoOn reports whether to follow a redirect from url now, and if so holds its
// target's lease. Another host's URL waits its turn, lest that host stall this one.
func (c *chain) mayGoOn(url string, next frontier.Sighting) (bool, error) {
	if next.Settled != nil || !c.isSeed && c.jar == nil && urls.Host(url) != urls.Host(next.URL) {
		return false, nil
	}
	if sent, again := c.asked[next.URL]; again {
		return sent != c.cookies(next.URL), nil // with new cookies, this is no loop
	}
	_, claimed, err := c.frontier.Claim(next.URL)
	return claimed, err
}

func (c *chain) keepCookies(a *answer) {
	if a.RedirectTo == "" || len(a.setCookies) == 0 {
		return
	}
	if c.jar == nil {
		c.jar = fetch.NewJar()
	}
	set := http.Response{Header: http.Header{"Set-Cookie": a.setCookies}}
	c.jar.SetCookies(fetch.CookieURL(a.url), set.Cookies())
}

// cookies is the Cookie header for url.
func (c *chain) cookies(url string) string { return strings.Join(c.cookiePairs(url), "; ") }

func (c *chain) cookiePairs(url string) []string {
	if c.jar == nil {
		return nil
	}
	var pairs []string
	for _, cookie := range c.jar.Cookies(fetch.CookieURL(url)) {
		pairs = append(pairs, cookie.String())
	}
	return pairs
}

// cookiesForBrowser is the Set-Cookie lines that give a browser the cookies it
// would have on arriving at a page.
func (c *chain) cookiesForBrowser(a *answer) []string {
	lines := c.cookiePairs(a.url)
	for i := range lines {
		lines[i] += "; Path=/"
	}
	return append(lines, a.setCookies...)
}
