package robots

import (
	"cmp"
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/tiptoe-crawler/tiptoe/web/bots"
	"github.com/tiptoe-crawler/tiptoe/web/urls"
)

// A Fix is a change to a robots.txt that frees blocked URLs.
type Fix struct {
	Lines   []string `json:"lines"`   // to add, such as "Allow: /assets/*.js$"
	Body    string   `json:"body"`    // the whole file with them, otherwise byte for byte as it was
	Diff    string   `json:"diff"`    // unified, with the file's own line endings; "" if nothing is added
	Unfreed []string `json:"unfreed"` // URLs that are still blocked
}

// Mend proposes Allow lines that let b fetch every URL in free and no blocked
// URL in keepBlocked. All the URLs belong to the file's origin.
//
// It uses as few lines as it prudently can. A line frees one file, one kind of
// file or one subfolder; never a whole disallowed area, nor what an unrelated
// rule blocks. Each stands above the rule that it overrides, and so in the
// group that b obeys.
func Mend(body []byte, b bots.Bot, free, keepBlocked []string) Fix {
	rules := Parse(body).For(b)
	targets := rules.blocked(pathsOf(free))
	keep := rules.blocked(pathsOf(keepBlocked))
	guards := rules.blocked(slices.Concat(pathsOf(keepBlocked), rules.bystanders(targets)))

	var fix Fix
	added := map[int][]string{}
	for _, c := range cover(candidates(targets), guards) {
		text := string(keyAllow) + ": " + c.pattern
		fix.Lines = append(fix.Lines, text)
		added[c.line()] = append(added[c.line()], text)
	}
	fix.Body, fix.Diff = insert(string(body), added)

	// The matcher has the last word. And past MaxSize, new lines would push old ones out.
	mended := Parse([]byte(fix.Body)).For(b)
	if len(fix.Body) > MaxSize || slices.ContainsFunc(keep, func(k *block) bool { return !mended.index.blocks(k.path) }) {
		fix, mended = Fix{Body: string(body)}, rules
	}
	for _, url := range free {
		if !mended.Check(url).Allowed {
			fix.Unfreed = append(fix.Unfreed, url)
		}
	}
	return fix
}

// A block is a path, with its query, and the rule that disallows it.
type block struct {
	path string
	rule *Rule
}

func pathsOf(list []string) []string {
	paths := make([]string, len(list))
	for i, url := range list {
		paths[i] = pathOf(url)
	}
	return paths
}

// blocked sorts paths and returns those that are disallowed.
func (r *Rules) blocked(paths []string) []*block {
	slices.Sort(paths)
	var blocks []*block
	for _, p := range slices.Compact(paths) {
		if rule := r.index.decide(p); rule != nil && !rule.Allow {
			blocks = append(blocks, &block{p, rule})
		}
	}
	return blocks
}

// bystanders makes up paths, some of them of the targets' kinds, that stand for
// the rules which block no target. A fix must leave those rules in force.
func (r *Rules) bystanders(targets []*block) []string {
	involved, endings := map[int]bool{}, map[string]bool{"": true}
	for _, t := range targets {
		involved[t.rule.Line] = true
		if ext := path.Ext(before(t.path, "?")); isStatic(ext) || isData(ext) {
			endings["~"+ext], endings["~"+ext+"?"] = true, true
		}
	}
	var paths []string
	for _, rule := range r.list {
		for ending := range endings {
			p := rule.example() + ending
			if won := r.index.decide(p); won != nil && !involved[won.Line] {
				paths = append(paths, p)
			}
		}
	}
	return paths
}

// freedBy yields those of the sorted blocks that "Allow: pattern" would free.
func freedBy(pattern string, blocks []*block) iter.Seq[*block] {
	patterns := []string{pattern}
	if folder, ok := (Rule{Allow: true, Pattern: pattern}).indexFolder(); ok {
		patterns = append(patterns, folder.Pattern)
	}
	return func(yield func(*block) bool) {
		for _, p := range patterns {
			prefix := before(strings.TrimSuffix(p, "$"), "*")
			i, _ := slices.BinarySearchFunc(blocks, prefix, func(b *block, s string) int { return strings.Compare(b.path, s) })
			for _, b := range blocks[i:] {
				if !strings.HasPrefix(b.path, prefix) {
					break
				}
				if len(p) >= len(b.rule.Pattern) && urls.Wildcard(p, b.path) && !yield(b) {
					return
				}
			}
		}
	}
}

// A candidate is an Allow pattern and the targets that it frees.
type candidate struct {
	pattern string
	rank    int // the lowest wins among those that free equally many
	frees   []*block
}

// line returns the line above which the candidate belongs.
func (c *candidate) line() int {
	return slices.MinFunc(c.frees, func(a, b *block) int { return a.rule.Line - b.rule.Line }).rule.Line
}

func (c *candidate) breaches(guards []*block) bool {
	for range freedBy(c.pattern, guards) {
		return true
	}
	return false
}

func candidates(targets []*block) []*candidate {
	var all []*candidate
	seen := map[string]bool{}
	for _, t := range targets {
		options := patternsFor(t)
		for rank, pattern := range options {
			if short := len(t.rule.Pattern) - len(pattern); short > 0 {
				pattern, rank = lengthen(pattern, short), rank+len(options)
			}
			if !seen[pattern] {
				seen[pattern] = true
				all = append(all, &candidate{pattern, rank, slices.Collect(freedBy(pattern, targets))})
			}
		}
	}
	return all
}

// cover chooses greedily: always the safe candidate that frees the most targets
// that are still blocked. As folders nest, that is seldom more than the fewest.
func cover(all []*candidate, guards []*block) []*candidate {
	byGain, most := map[int][]*candidate{}, 0
	for _, c := range all {
		byGain[len(c.frees)] = append(byGain[len(c.frees)], c)
		most = max(most, len(c.frees))
	}
	var chosen []*candidate
	freed := map[*block]int{} // by how many of the chosen
	for gain := most; gain > 0; gain-- {
		slices.SortStableFunc(byGain[gain], func(a, b *candidate) int { return a.rank - b.rank })
		for _, c := range byGain[gain] {
			if left := count(c.frees, freed, 0); left < gain {
				byGain[left] = append(byGain[left], c)
			} else if !c.breaches(guards) {
				chosen = append(chosen, c)
				for _, t := range c.frees {
					freed[t]++
				}
			}
		}
	}
	// Later choices can make an earlier one needless.
	chosen = slices.DeleteFunc(chosen, func(c *candidate) bool {
		if count(c.frees, freed, 1) > 0 {
			return false
		}
		for _, t := range c.frees {
			freed[t]--
		}
		return true
	})
	slices.SortFunc(chosen, func(a, b *candidate) int {
		return cmp.Or(a.line()-b.line(), strings.Compare(a.pattern, b.pattern))
	})
	return chosen
}

// count returns how many of blocks are freed exactly that many times.
func count(blocks []*block, freed map[*block]int, times int) int {
	n := 0
	for _, b := range blocks {
		if freed[b] == times {
			n++
		}
	}
	return n
}
