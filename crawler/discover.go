package crawler

import (
	"strings"

	"github.com/tiptoe-crawler/tiptoe/frontier"
	"github.com/tiptoe-crawler/tiptoe/store"
	"github.com/tiptoe-crawler/tiptoe/web/page"
	"github.com/tiptoe-crawler/tiptoe/web/visit"
)

// A mark is what a document holds against a URL that it names. Any but these is
// the reason why the URL is a trap.
type mark string

const (
	markNofollow mark = "nofollow"
	markLogOut   mark = "log out"
)

func (m mark) isTrap() bool { return m != "" && m != markNofollow && m != markLogOut }

// finds gathers the sightings made in one document.
type finds struct {
	scope *scope
	via   string
	from  store.Discovery // how the document itself was met
	all   []frontier.Sighting
}

func (s *scope) newFinds(via string, from store.Discovery) *finds {
	return &finds{scope: s, via: via, from: from}
}

// add records a meeting with url, unless the frontier knows of one just like it.
func (f *finds) add(url string, at store.Discovery, mark mark) {
	var buf [64]byte
	way := append(append(append(buf[:0], byte(at.Roles)), at.Kind...), mark...)
	if f.scope.isTooDeep(at.Depth) || at.Hops > visit.MaxRedirects {
		way = append(way, '!')
	}
	if f.scope.filter.IsNew(url, string(way)) {
		at.Via = f.via
		// The URL may share its memory with the whole of a stored page's facts.
		f.all = append(f.all, f.scope.admit(strings.Clone(url), at, mark))
	}
}

func (f *finds) addResource(url string, kind page.Kind) { f.add(url, f.resource(kind), "") }

// resource is how a resource of the document is met.
func (f *finds) resource(kind page.Kind) store.Discovery {
	at := store.Discovery{Roles: store.Resource, Kind: kind, Via: f.via, Depth: f.from.Depth}
	if !f.from.Roles.IsPage() {
		at.Hops = f.from.Hops + 1
	}
	return at
}

// addTarget adds a page that the document names other than by a link.
func (f *finds) addTarget(url string) {
	if url != "" && url != f.via {
		f.add(url, store.Discovery{Roles: store.Linked, Depth: f.from.Depth + 1}, "")
	}
}

// addFacts adds all that a document names. Under nofollow its links are only noted.
func (f *finds) addFacts(facts *page.Facts, nofollow bool) {
	suspect := f.scope.suspect(f.via, f.from.Depth, facts)
	for _, res := range facts.Resources {
		f.add(res.URL, f.resource(res.Kind), suspect.ofResource(res.URL))
	}
	for _, link := range facts.Links {
		var mark mark
		switch {
		case f.scope.logOut != nil && len(link.Text) < 20 && f.scope.logOut.MatchString(link.Text):
			mark = markLogOut
		case nofollow || link.Nofollow:
			mark = markNofollow
		default:
			mark = suspect.ofLink(link.URL)
		}
		known := len(f.all)
		f.add(link.URL, store.Discovery{Roles: store.Linked, Depth: f.from.Depth + 1}, mark)
		if mark == "" && len(f.all) > known && suspect.isCombination(link.URL) {
			suspect.combinations(1)
		}
	}
	f.addTarget(facts.Refresh.URL)
	for _, c := range facts.Canonicals {
		f.addTarget(c.URL)
	}
	for _, a := range facts.Alternates {
		f.addTarget(a.URL)
	}
}
