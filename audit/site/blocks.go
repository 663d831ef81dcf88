package site

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/tiptoe-crawler/tiptoe/store"
	"github.com/tiptoe-crawler/tiptoe/web/robots"
	"github.com/tiptoe-crawler/tiptoe/web/urls"
	"github.com/tiptoe-crawler/tiptoe/web/visit"
)

// Block is one robots.txt line and the resources that it keeps from the bot.
type Block struct {
	Rule
	Own       bool    // the file is on the site's own domain
	Resources []*Node // each is blocked itself, or redirects to a URL that is
	Blank     []ID    // the pages that it leaves blank, sorted
	// Cost is the most that a compared page loses to this line, or nil if that
	// was not measured. Sample is the comparison that showed it.
	Cost   *store.Cost
	Sample *store.Comparison
}

// UsersOf returns the pages that load a blocked resource, sorted.
func (s *Site) UsersOf(resource *Node) []ID { return s.blocked[resource] }

func (s *Site) groupBlocks() {
	byRule := map[Rule]*Block{}
	for _, n := range slices.SortedFunc(maps.Keys(s.blocked), func(a, b *Node) int { return cmp.Compare(a.ID, b.ID) }) {
		slices.Sort(s.blocked[n])
		rule := n.BlockedHop().Rule
		if byRule[rule] == nil {
			byRule[rule] = &Block{Rule: rule, Own: s.OnDomain(rule.RobotsURL), Blank: slices.Sorted(slices.Values(s.blanked[rule]))}
			s.Blocks = append(s.Blocks, byRule[rule])
		}
		byRule[rule].Resources = append(byRule[rule].Resources, n)
	}
	for i := range s.Run.Comparisons {
		c := &s.Run.Comparisons[i]
		for _, b := range s.Blocks {
			if cost := c.CostOf(b.RobotsURL, b.Line); cost != nil && (b.Cost == nil || CompareCost(cost, b.Cost) > 0) {
				b.Cost, b.Sample = cost, c
			}
		}
	}
}

// CompareCost orders costs from the least. One that was not measured (nil) lies
// between those that lose content and those that lose none.
func CompareCost(a, b *store.Cost) int {
	weigh := func(c *store.Cost) float64 {
		switch {
		case c == nil:
			return 0
		case c.IsZero():
			return c.Pixels - 2
		}
		share := func(part, whole int) float64 { return float64(part) / float64(max(whole, 1)) }
		return share(c.Words, c.TotalWords) + (share(c.Links, c.TotalLinks)+share(len(c.Tags), 4))/2 + c.Pixels/100
	}
	return cmp.Compare(weigh(a), weigh(b))
}

// OnDomain reports whether a URL shares a registrable domain with the site.
// Another port of this machine is another site.
func (s *Site) OnDomain(url string) bool {
	return s.Run.Owns(url) || !urls.IsLocal(url) &&
		slices.ContainsFunc(s.Run.Origins, func(origin string) bool { return urls.SameSite(origin, url) })
}

// Mend returns the change to a robots.txt that frees the resources of these of
// its lines, and no known blocked page. It is nil if there is nothing to free.
func (s *Site) Mend(blocks ...*Block) *robots.Fix {
	robotsURL, lines := blocks[0].RobotsURL, map[int]bool{}
	at := slices.IndexFunc(s.Robots, func(r *Robots) bool { return r.URL() == robotsURL })
	var free, keep []string
	for _, b := range blocks {
		lines[b.Line] = true
		for _, n := range b.Resources {
			// What the start page's own rule blocks is freed by lifting that rule.
			if hop := n.BlockedHop(); !s.Shuts(b.Rule) && !hop.IsPage() && !urls.IsAnalytics(hop.URL) {
				free = append(free, hop.URL)
			}
		}
	}
	if at < 0 || len(free) == 0 {
		return nil
	}
	// A visitor's render shows what the freed scripts would go on to load.
	isFreed := func(b visit.Block) bool { return b.RobotsURL == robotsURL && lines[b.Line] }
	for _, c := range s.Run.Comparisons {
		if !slices.ContainsFunc(c.Blocks, isFreed) {
			continue
		}
		for _, b := range c.Blocks {
			if n := s.Find(b.URL); b.RobotsURL == robotsURL && !urls.IsAnalytics(b.URL) && (n == nil || lines[b.Line] && !n.IsPage()) {
				free = append(free, b.URL)
			}
		}
	}
	slices.Sort(free)
	free = slices.Compact(free)
	for _, n := range s.Nodes {
		if _, freed := slices.BinarySearch(free, n.URL); n.Rule.RobotsURL == robotsURL && n.Roles.IsPage() && !freed {
			keep = append(keep, n.URL)
		}
	}
	return new(robots.Mend(s.Robots[at].Body, s.Bot, free, keep))
}

// Shuts reports whether a rule blocks the start page, or all but that. Whatever
// else it blocks has that same cause.
func (s *Site) Shuts(rule Rule) bool { return rule.Line > 0 && rule == s.shut }

func (s *Site) findShut() (shut Rule) {
	if hop := s.Start.BlockedHop(); hop != nil {
		return hop.Rule
	}
	for _, n := range s.Nodes {
		if !n.IsPage() || n.Roles.Is(store.Seed) {
			continue
		}
		if _, pattern, _ := strings.Cut(n.Rule.Text, ":"); strings.TrimRight(strings.TrimSpace(pattern), "*") != "/" {
			return Rule{}
		}
		shut = n.Rule
	}
	return shut
}
