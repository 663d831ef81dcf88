package crawler

import (
	"strings"
	"sync"

	"github.com/cespare/xxhash/v2"

	"github.com/tiptoe-crawler/tiptoe/frontier"
	"github.com/tiptoe-crawler/tiptoe/store"
	"github.com/tiptoe-crawler/tiptoe/web/page"
	"github.com/tiptoe-crawler/tiptoe/web/visit"
)

// maxCopies is how many URLs may differ only in their query and show the same
// text before they count as a trap, such as session ids make.
const maxCopies = 20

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
func (f *finds) add(url string, at store.Discovery, mark visit.Cause) {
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
	for _, res := range facts.Resources {
		f.addResource(res.URL, res.Kind)
	}
	isCopy := f.scope.copies.count(f.via, facts) > maxCopies
	for _, link := range facts.Links {
		var mark visit.Cause
		switch {
		case f.scope.logOut != nil && len(link.Text) < 20 && f.scope.logOut.MatchString(link.Text):
			mark = visit.LogOut
		case nofollow || link.Nofollow:
			mark = visit.Nofollow
		case isCopy && strings.Contains(link.URL, "?"):
			mark = visit.Trap
		}
		f.add(link.URL, store.Discovery{Roles: store.Linked, Depth: f.from.Depth + 1}, mark)
	}
	f.addTarget(facts.Refresh.URL)
	for _, c := range facts.Canonicals {
		f.addTarget(c.URL)
	}
	for _, a := range facts.Alternates {
		f.addTarget(a.URL)
	}
}

// copies counts the pages that have one path and one text.
type copies struct {
	mu   sync.Mutex
	seen map[uint64]int32
}

func (c *copies) count(url string, facts *page.Facts) int32 {
	path, _, hasQuery := strings.Cut(url, "?")
	if !hasQuery || len(facts.Links) == 0 {
		return 0
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.seen == nil || len(c.seen) > 1<<20 {
		c.seen = map[uint64]int32{}
	}
	key := xxhash.Sum64String(path) ^ facts.TextHash
	c.seen[key]++
	return c.seen[key]
}
