package crawler

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/tiptoe-crawler/tiptoe/web/page"
	"github.com/tiptoe-crawler/tiptoe/web/urls"
)

// The limits on families of URLs that only their pages give away. For those
// that a URL shows by itself, see urls.Trap.
const (
	// maxCopies is how many URLs may differ only in their query and show the same
	// text, or differ only in a session id.
	maxCopies = 20

	// A page that offers to add minFilters parameters to its own query is one of
	// filters. Its path may have maxCombinations URLs of that many parameters.
	minFilters      = 3
	maxCombinations = 2000

	// Past calendarDepth links, a calendar is followed only within these years of now.
	calendarDepth           = 10
	yearsBack, yearsForward = 30, 5
)

var (
	// date matches 2027-01, 2027/1, 20270131 and year=2027, and captures the year.
	date      = regexp.MustCompile(`(?i)(?:\D|^)((?:19|20)\d\d)(?:[-/][01]?\d|[01]\d[0-3]\d)(?:\D|$)|[?&;](?:y|yr|\w*year)=((?:19|20)\d\d)(?:\D|$)`)
	sessionID = regexp.MustCompile(`(?i)[?&;](?:\w*sess(?:ion)?_?id|sid|oscsid|zenid)=[\w.,-]{16,}`)
	digits    = regexp.MustCompile(`\d+`)
)

// A suspect is what one document shows of being in a trap.
type suspect struct {
	url, path, folder string // each begins with the origin
	tally             *tally

	isCopy, nests, filters bool
	calendar               string // the URL without its numbers, if it is deep and dated
}

func (s *scope) suspect(url string, depth int, facts *page.Facts) *suspect {
	path, _, _ := strings.Cut(url, "?")
	p := &suspect{url: url, path: path, folder: path[:strings.LastIndexByte(path, '/')+1], tally: &s.tally}
	if i := strings.IndexAny(url, "?;"); i >= 0 && len(facts.Links) > 0 {
		p.isCopy = s.tally.add(xxhash.Sum64String(url[:i])^facts.TextHash, 1) > maxCopies
		if bare := sessionID.ReplaceAllString(url, ""); bare != url { // whatever the text, which may show the time
			p.isCopy = s.tally.add(xxhash.Sum64String(bare), 1) > maxCopies || p.isCopy
		}
	}
	p.nests, p.filters = p.isNested(facts), p.hasFilters(facts)
	if depth >= calendarDepth && s.cfg.MaxDepth == nil && date.MatchString(urls.PathQuery(url)) {
		p.calendar = digits.ReplaceAllString(url, "")
	}
	return p
}

// below returns the folders by which url lies below the document's, or "".
func (p *suspect) below(url string) string {
	rest, ok := strings.CutPrefix(url, p.folder)
	if !ok {
		return ""
	}
	rest, _, _ = strings.Cut(rest, "?")
	return rest[:strings.LastIndexByte(rest, '/')+1]
}

// isNested reports whether the document's own folder ends in two of the steps
// down that it offers. Relative URLs on a catch-all route do that, and with
// several of them the paths multiply long before any one repeats.
func (p *suspect) isNested(facts *page.Facts) bool {
	if strings.Count(p.folder, "/") < len("///")+2 {
		return false
	}
	steps, hasWord := map[string]bool{}, false
	add := func(url string) {
		if step := p.below(url); step != "" {
			// Sharded folders and dates, such as 0a/ and 2020/, do nest.
			steps[step], hasWord = true, hasWord || len(step) > len("0a/") && strings.Trim(step, "0123456789/") != ""
		}
	}
	for _, link := range facts.Links {
		add(link.URL)
	}
	for _, res := range facts.Resources {
		add(res.URL)
	}
	for last := range steps {
		if above, ok := strings.CutSuffix(p.folder, "/"+last); ok && hasWord && len(steps) > 1 {
			for step := range steps {
				if strings.HasSuffix(above+"/", "/"+step) {
					return true
				}
			}
		}
	}
	return false
}

// hasFilters reports whether the page's links each add one more parameter to its
// query, in several ways. The values of a repeated parameter count as ways too.
func (p *suspect) hasFilters(facts *page.Facts) bool {
	own := p.pairs(p.url)
	if len(own) == 0 {
		return false
	}
	has, ways := map[string]bool{}, map[string]bool{}
	for _, pair := range own {
		name, _, _ := strings.Cut(pair, "=")
		has[pair], has[name] = true, true
	}
	for _, link := range facts.Links {
		pairs := p.pairs(link.URL)
		if len(pairs) != len(own)+1 {
			continue
		}
		var added []string
		for _, pair := range pairs {
			if !has[pair] {
				added = append(added, pair)
			}
		}
		if len(added) != 1 {
			continue
		}
		if name, _, _ := strings.Cut(added[0], "="); !has[name] {
			added[0] = name
		}
		ways[added[0]] = true
	}
	return len(ways) >= minFilters
}

// pairs returns the query of url, if url has the document's path.
func (p *suspect) pairs(url string) []string {
	if path, query, _ := strings.Cut(url, "?"); path == p.path && query != "" {
		return strings.FieldsFunc(query, func(r rune) bool { return r == '&' })
	}
	return nil
}

// isCombination reports whether a link counts towards maxCombinations.
func (p *suspect) isCombination(link string) bool {
	return p.filters && len(p.pairs(link)) >= minFilters
}

// combinations counts n more for the page's path, and returns the sum.
func (p *suspect) combinations(n int32) int32 { return p.tally.add(^xxhash.Sum64String(p.path), n) }

// ofResource marks a resource of the document that leads further into a trap.
func (p *suspect) ofResource(url string) mark {
	if p.nests && p.below(url) != "" {
		return "relative URLs nest it ever deeper in paths that the site answers alike"
	}
	return ""
}

// ofLink is ofResource for a link.
func (p *suspect) ofLink(url string) mark {
	switch {
	case p.isCopy && strings.ContainsAny(url, "?;"):
		return mark(fmt.Sprintf("it is linked from one of over %d copies of a page that differ only in their parameters", maxCopies))
	case p.isCombination(url) && p.combinations(0) >= maxCombinations:
		return mark(fmt.Sprintf("it is one of over %d combinations of filters on one path; a sitemap can name those that matter", maxCombinations))
	case p.calendar != "" && isFarOff(url) && digits.ReplaceAllString(url, "") == p.calendar:
		return mark(fmt.Sprintf("a calendar leads to it, over %d years ahead or %d back; --max-depth lifts that limit", yearsForward, yearsBack))
	}
	return p.ofResource(url)
}

func isFarOff(url string) bool {
	match := date.FindStringSubmatch(urls.PathQuery(url))
	if match == nil {
		return false
	}
	year, _ := strconv.Atoi(match[1] + match[2]) // one of them is four digits
	now := time.Now().Year()
	return year > now+yearsForward || year < now-yearsBack
}

// A tally counts by key, in bounded memory.
type tally struct {
	mu     sync.Mutex
	counts map[uint64]int32
}

func (t *tally) add(key uint64, n int32) int32 {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.counts == nil || len(t.counts) > 1<<20 {
		t.counts = map[uint64]int32{}
	}
	t.counts[key] += n
	return t.counts[key]
}
