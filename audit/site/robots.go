package site

import (
	"cmp"
	"slices"

	"github.com/tiptoe-crawler/tiptoe/web/robots"
	"github.com/tiptoe-crawler/tiptoe/web/visit"
)

// Robots is a robots.txt that the run went by, tallied over the run's URLs.
type Robots struct {
	visit.RobotsFile
	*Tally
	File *robots.File
	Own  bool
}

func (s *Site) loadRobots() error {
	files, err := s.Store.Robots(s.Run.Number)
	for _, f := range files {
		parsed := robots.Parse(f.Body)
		s.Robots = append(s.Robots, &Robots{f, NewTally(parsed.For(s.Bot)), parsed, s.Run.Owns(f.Origin)})
	}
	return err
}

// Tally counts what each rule of a robots.txt does to a set of URLs.
type Tally struct {
	Rules   *robots.Rules
	Decides map[int]int // URLs, by line

	length map[int]int   // of the pattern, by line
	idle   []robots.Rule // matched nothing yet; shortest first
}

// NewTally starts a tally of no URLs.
func NewTally(rules *robots.Rules) *Tally {
	t := &Tally{Rules: rules, Decides: map[int]int{}, length: map[int]int{}, idle: slices.Clone(rules.List())}
	slices.SortStableFunc(t.idle, func(a, b robots.Rule) int { return cmp.Compare(len(a.Pattern), len(b.Pattern)) })
	for _, rule := range t.idle {
		t.length[rule.Line] = len(rule.Pattern)
	}
	return t
}

// Add counts a URL, and returns the verdict on it.
func (t *Tally) Add(url string) robots.Verdict {
	v := t.Rules.Check(url)
	if v.Line == 0 {
		return v
	}
	t.Decides[v.Line]++
	// The longest match decides, so no longer rule needs trying.
	for i := 0; i < len(t.idle) && len(t.idle[i].Pattern) <= t.length[v.Line]; i++ {
		if t.idle[i].Line == v.Line || t.idle[i].Matches(url) {
			t.idle = slices.Delete(t.idle, i, i+1)
			i--
		}
	}
	return v
}

// Idle returns the rules that matched no URL, in the file's order.
func (t *Tally) Idle() []robots.Rule {
	return slices.SortedFunc(slices.Values(t.idle), func(a, b robots.Rule) int { return cmp.Compare(a.Line, b.Line) })
}
