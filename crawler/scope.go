package crawler

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/tiptoe-crawler/tiptoe/frontier"
	"github.com/tiptoe-crawler/tiptoe/store"
	"github.com/tiptoe-crawler/tiptoe/web/fetch"
	"github.com/tiptoe-crawler/tiptoe/web/urls"
	"github.com/tiptoe-crawler/tiptoe/web/visit"
)

// maxDepth ends endless families of pages that no other sign gives away, such
// as a calendar's.
const maxDepth = 1000

// A scope decides, from a URL and the way it was met, whether to ask for it.
type scope struct {
	cfg              *Config
	site             *site
	origins          []string
	own              map[string]bool
	include, exclude []urls.Pattern
	reaches          func(url string) bool // under --no-third-party
	logOut           *regexp.Regexp        // nil without credentials
	filter           *frontier.Filter
	tally            tally
}

func newScope(cfg *Config, site *site) (*scope, error) {
	s := &scope{cfg: cfg, site: site, own: map[string]bool{}}
	for _, origin := range site.origins {
		s.widen(origin)
	}
	if !site.credentials.IsZero() {
		s.logOut = regexp.MustCompile(`(?i)(^|[^a-z])(log|sign)[-_ ]?(out|off)($|[^a-z])`)
	}
	var err error
	if s.include, err = compile("--include", cfg.Include); err != nil {
		return nil, err
	}
	s.exclude, err = compile("--exclude", cfg.Exclude)
	return s, err
}

func compile(flag string, sources []string) ([]urls.Pattern, error) {
	patterns := make([]urls.Pattern, len(sources))
	for i, source := range sources {
		var err error
		if patterns[i], err = urls.Compile(source); err != nil {
			return nil, fmt.Errorf("%s: %w", flag, err)
		}
	}
	return patterns, nil
}

// widen adds an origin. URLs that were turned away deserve another look.
func (s *scope) widen(origin string) {
	s.origins, s.own[origin], s.filter = append(s.origins, origin), true, frontier.NewFilter()
}

func (s *scope) owns(url string) bool { return s.own[urls.Origin(url)] }

// isSubject reports whether a URL is read as a page: the site's own are, and
// wherever the URLs of a list end up.
func (s *scope) isSubject(url string, roles store.Role) bool {
	return s.owns(url) || len(s.site.list) > 0 && roles.Is(store.Seed)
}

// unlinkedDepth is the depth of a page that is known of without a link to it.
// Under --max-depth, only a link can show it to be near enough.
func (s *scope) unlinkedDepth() int {
	if s.cfg.MaxDepth != nil {
		return *s.cfg.MaxDepth + 1
	}
	return 1
}

func (s *scope) isTooDeep(depth int) bool {
	if s.cfg.MaxDepth != nil {
		return depth > *s.cfg.MaxDepth
	}
	return depth > maxDepth
}

// admit gives a sighting its lane, or settles it.
func (s *scope) admit(url string, at store.Discovery, mark mark) frontier.Sighting {
	sighting := frontier.Sighting{URL: url, Discovery: at, Lane: frontier.Resources}
	cause, reason := s.refuseAny(url, at, mark)
	switch {
	case cause != "":
	case at.Roles.IsSitemap():
		sighting.Lane = frontier.Sitemaps
		cause, reason = s.refuseSitemap(url)
	case at.Roles.Is(store.Resource) && mark.isTrap():
		cause, reason = visit.Trap, string(mark)
	case at.Roles.Is(store.Resource):
	case s.isSubject(url, at.Roles):
		sighting.Lane = frontier.Pages
		cause, reason = s.refusePage(url, at, mark)
	case !s.cfg.External || !at.Roles.Is(store.Linked):
		cause, reason = visit.OffSite, "on another site; --external checks outbound links"
	}
	if cause == "" && s.cfg.NoThirdParty && !s.reaches(url) {
		cause, reason = visit.ThirdParty, fetch.ThirdPartyReason
	}
	if cause != "" {
		sighting.Settled = &store.Visit{State: cause.State(), Cause: cause, Reason: reason}
	}
	return sighting
}

func (s *scope) refuseAny(url string, at store.Discovery, mark mark) (visit.Cause, string) {
	switch {
	case at.Hops > visit.MaxRedirects && at.Roles.Is(store.Redirected):
		return visit.TooManyRedirects, fmt.Sprintf("more than %d redirects lead here", visit.MaxRedirects)
	case at.Hops > visit.MaxRedirects:
		return visit.Trap, fmt.Sprintf("more than %d imports, frames or sitemap indexes in a row lead here", visit.MaxRedirects)
	case at.Roles == store.Seed:
		return "", ""
	case s.logOut != nil && s.owns(url) && !isStatic(at.Kind) && (mark == markLogOut || s.logOut.MatchString(urls.PathQuery(url))):
		return visit.LogOut, "it looks like a log-out link, which would end the session"
	case at.Roles.Is(store.Resource) && isCollector(url):
		return visit.SideEffect, "an analytics collector, which would count a visit"
	}
	if pattern := matching(s.exclude, url); pattern != "" {
		return visit.Excluded, "it matches --exclude " + pattern
	}
	return "", ""
}

func (s *scope) refuseSitemap(url string) (visit.Cause, string) {
	origin := urls.Origin(url)
	if s.own[origin] || slices.ContainsFunc(s.origins, func(own string) bool { return urls.AreTwins(own, origin) }) ||
		slices.ContainsFunc(s.site.sitemaps, func(named string) bool { return urls.Origin(named) == origin }) {
		return "", ""
	}
	return visit.OffSite, "a sitemap on another site; name it with --sitemap to have it read"
}

func (s *scope) refusePage(url string, at store.Discovery, mark mark) (visit.Cause, string) {
	switch {
	case at.Roles.Is(store.Seed):
		return "", ""
	case len(s.site.list) > 0:
		return visit.NotListed, "not in the list"
	case len(s.include) > 0 && matching(s.include, url) == "":
		return visit.Excluded, "it matches no --include"
	case mark == markNofollow:
		return visit.Nofollow, "only nofollow links lead to it"
	case mark.isTrap():
		return visit.Trap, string(mark)
	case s.isTooDeep(at.Depth) && s.cfg.MaxDepth == nil:
		return visit.Trap, fmt.Sprintf("it is more than %d links deep; raise that limit with --max-depth", maxDepth)
	case s.isTooDeep(at.Depth):
		return visit.TooDeep, fmt.Sprintf("no path of links within --max-depth %d leads to it", *s.cfg.MaxDepth)
	}
	if why := urls.Trap(url); why != "" && !at.Roles.Is(store.Listed) {
		return visit.Trap, why
	}
	return "", ""
}

// matching returns the first pattern that selects url, or "".
func matching(patterns []urls.Pattern, url string) string {
	for _, p := range patterns {
		if p.Match(url) {
			return p.String()
		}
	}
	return ""
}
