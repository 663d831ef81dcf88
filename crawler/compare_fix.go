package crawler

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/tiptoe-crawler/tiptoe/store"
	"github.com/tiptoe-crawler/tiptoe/web/page"
	"github.com/tiptoe-crawler/tiptoe/web/robots"
	"github.com/tiptoe-crawler/tiptoe/web/urls"
	"github.com/tiptoe-crawler/tiptoe/web/visit"
)

// stray is the share of pixels by which two renders may differ just because
// their requests were answered in another order.
const stray = 0.01

// mend proposes a fix and renders under it. It leaves harmless lines alone,
// unless the page then proves to need them: of a file and its fallback, each
// is harmless by itself.
func (c *comparison) mend(ctx context.Context) error {
	costly := slices.DeleteFunc(slices.Clone(c.Blocks), func(b visit.Block) bool {
		return slices.ContainsFunc(c.Rules, func(r store.RuleCost) bool {
			return r.Cost.IsFree() && lineOf(b) == line{r.RobotsURL, r.Line}
		})
	})
	if err := c.tryFix(ctx, costly); err != nil || len(costly) == len(c.Blocks) {
		return err
	}
	if c.Fixed != nil && c.Fixed.IsZero() && c.Fixed.Pixels < stray {
		return nil
	}
	return c.tryFix(ctx, c.Blocks)
}

// tryFix frees blocks, and keeps that fix if it does better than the last one.
func (c *comparison) tryFix(ctx context.Context, blocks []visit.Block) error {
	fixes, err := c.fixes(ctx, blocks)
	if err != nil || len(fixes) == 0 {
		return err
	}
	name, mended := "mended", map[string]*robots.Rules{}
	for _, file := range slices.Sorted(maps.Keys(fixes)) {
		name += fmt.Sprint(" ", file, fixes[file].Lines)
		mended[file] = robots.Parse([]byte(fixes[file].Body)).For(c.run.bot)
	}
	res, cost, err := c.measure(ctx, name, func(b visit.Block) bool {
		return mended[b.RobotsURL] == nil || !mended[b.RobotsURL].Check(b.URL).Allowed
	})
	if err != nil || !improves(cost, c.Fixed) {
		return err
	}
	c.Fixes, c.Fixed = fixes, &cost
	c.FixedShot, err = c.run.store.PutScreenshot(res.Screenshot)
	return err
}

func improves(cost store.Cost, last *store.Cost) bool {
	return last == nil || cost.Words < last.Words || cost.Links < last.Links || len(cost.Tags) < len(last.Tags) || cost.Pixels < last.Pixels
}

// fixes mends those robots.txt files that the site's owner can edit.
func (c *comparison) fixes(ctx context.Context, blocks []visit.Block) (map[string]robots.Fix, error) {
	free := map[string][]string{}
	for _, b := range blocks {
		if c.run.info.OnDomain(b.RobotsURL) {
			free[b.RobotsURL] = append(free[b.RobotsURL], b.URL)
		}
	}
	fixes := map[string]robots.Fix{}
	for url, wanted := range free {
		file, err := c.run.gate.Robots(ctx, url)
		if err != nil {
			return nil, err
		}
		keep, err := c.pagesToKeep(file)
		if err != nil {
			return nil, err
		}
		wanted = slices.DeleteFunc(wanted, func(url string) bool { return keep[url] })
		if fix := robots.Mend(file.Body, c.run.bot, wanted, slices.Collect(maps.Keys(keep))); len(fix.Lines) > 0 {
			fixes[url] = fix
		}
	}
	return fixes, nil
}

// pagesToKeep returns the pages that a fix of file must not free: those that the
// run met, and those that only a visitor sees a link to. An image or a script
// is no page, though a link may lead to it.
func (c *comparison) pagesToKeep(file visit.RobotsFile) (map[string]bool, error) {
	keep, err := c.keep.under(file)
	if err != nil {
		return nil, err
	}
	for _, link := range page.Read(c.input(c.visitor)).Links {
		if urls.Origin(link.URL) == file.Origin {
			keep[link.URL] = true
		}
	}
	for _, load := range c.visitor.Loads {
		if load.Kind == page.Image || isStatic(load.Kind) {
			delete(keep, load.URL)
		}
	}
	return keep, nil
}

// blockedPages finds the run's blocked pages, once for each origin.
type blockedPages struct {
	run *run

	mu    sync.Mutex
	found map[string]map[string]bool
}

// under returns a new set of the pages that file blocks, asked for or not.
func (b *blockedPages) under(file visit.RobotsFile) (map[string]bool, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.found[file.Origin] == nil {
		pages, rules := map[string]bool{}, robots.Parse(file.Body).For(b.run.bot)
		for rec, err := range b.run.store.Records(b.run.number) {
			if err != nil {
				return nil, err
			}
			if rec.Roles.IsPage() && urls.Origin(rec.URL) == file.Origin && !rules.Check(rec.URL).Allowed {
				pages[rec.URL] = true
			}
		}
		b.found[file.Origin] = pages
	}
	return maps.Clone(b.found[file.Origin]), nil
}
