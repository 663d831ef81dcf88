package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"

	"github.com/tiptoe-crawler/tiptoe/render"
)

// What only a script adds to a page.
const (
	shopLate   = "Review 5 of product"
	pythonLate = "background-color: rgb(204, 204, 204)" // of the button that folds the sidebar
)

// compare races tiptoe and its peers on one site, and prints their rows.
func (b *bench) compare(ctx context.Context, site, work string, enter func(*server) []program) error {
	srv, err := b.serve(ctx, site)
	if err != nil {
		return err
	}
	defer srv.stop()
	programs := enter(srv)
	printRace(work, programs, b.race(ctx, srv, b.runs, programs...))
	return nil
}

func (b *bench) jdk(ctx context.Context) error {
	return b.compare(ctx, "jdk", "Crawl the JDK docs", func(srv *server) []program {
		return []program{
			b.tiptoe(srv),
			b.wget2(srv, 1),
			{name: "spider-rs", argv: []string{"node", "peers/spider.js", srv.url}, target: 3},
			{name: "colly", argv: []string{b.path("colly"), b.best(4), srv.url}, target: 10},
		}
	})
}

func (b *bench) recrawl(ctx context.Context) error {
	srv, err := b.serve(ctx, "jdk")
	if err != nil {
		return err
	}
	defer srv.stop()
	again := b.tiptoe(srv)
	again.keep = true
	again.check = func(_ usage, hits []hit) error {
		all := len(pagesOf(hits))
		if unchanged := len(pagesOf(slices.DeleteFunc(slices.Clone(hits), func(h hit) bool { return h.status != http.StatusNotModified }))); unchanged < all {
			return fmt.Errorf("only %d of %d pages got a 304", unchanged, all)
		}
		return nil
	}
	results := b.race(ctx, srv, b.runs, b.tiptoe(srv), again)
	if results[0].err != nil {
		return results[0].err
	}
	share := results[1].wall() / results[0].wall()
	row{"Crawl them again, unchanged", "tiptoe", results[1],
		fmt.Sprintf("%.2f of the first run's %.2f s", share, results[0].wall()), "a third", share <= 1.0/3}.print()
	return nil
}

// rendering is tiptoe with --render.
func (b *bench) rendering(srv *server, late string) program {
	p := b.tiptoe(srv, "--render")
	p.check = b.storedDOMs(late)
	return p
}

// browser is a peer that drives the Chrome that tiptoe finds.
func (b *bench) browser(name string, target float64, late string, args ...string) program {
	chrome, _ := render.Find("") // prepare has seen one
	return program{name: name, argv: append([]string{"node", "peers/" + name + ".js", chrome}, args...), target: target, check: b.printedDOMs(late)}
}

func (b *bench) react(ctx context.Context) error {
	return b.compare(ctx, "react", "Render a React shop", func(srv *server) []program {
		return []program{
			b.rendering(srv, shopLate),
			b.browser("puppeteer", 2, shopLate, b.best(32), srv.url),
			b.browser("crawlee", 4, shopLate, b.best(12), srv.url),
		}
	})
}

func (b *bench) python(ctx context.Context) error {
	return b.compare(ctx, "python", "Render the Python docs", func(srv *server) []program {
		return []program{b.rendering(srv, pythonLate), b.browser("puppeteer", 2, pythonLate, b.best(24), srv.url)}
	})
}

func (b *bench) inspect(ctx context.Context) error {
	return b.compare(ctx, "react", "Inspect one page", func(srv *server) []program {
		srv.pages = 1
		argv := append([]string{b.path("tiptoe"), "inspect", srv.url, "--fail-on", "never", "--format", "json", "--dir", b.out()}, srv.tiptoeFlags()...)
		peer := b.browser("screenshot", 1, shopLate, srv.url, b.path("shot.png"))
		peer.name = "puppeteer"
		return []program{{name: "tiptoe", argv: argv, check: b.printedDOMs(shopLate)}, peer}
	})
}

func (b *bench) shapes(ctx context.Context) (err error) {
	for _, shape := range []struct {
		site, work string
		wget2      []string
	}{
		{"tiny", "Many tiny pages", nil},
		{"huge", "Pages of 7 MB", nil},
		{"http2", "https with HTTP/2", nil},
		{"gzip", "Compressed answers", nil},
		{"queries", "Query strings of 1,000 bytes", []string{"--cut-file-get-vars"}}, // or the names are too long for files
		{"rules", "A robots.txt of 5,000 rules", nil},
	} {
		if !b.skips(shape.site) {
			err = errors.Join(err, b.compare(ctx, shape.site, shape.work, func(srv *server) []program {
				return []program{b.tiptoe(srv), b.wget2(srv, 0, shape.wget2...)}
			}))
		}
	}
	return err
}

// rate judges by the times at which the server saw requests arrive.
func (b *bench) rate(ctx context.Context) error {
	const allowed, connections = 20, 4
	srv, err := b.serve(ctx, "rate")
	if err != nil {
		return err
	}
	defer srv.stop()
	var rates []float64
	var inSecond, atOnce int
	p := b.tiptoe(srv, "--rate", fmt.Sprint(allowed), "--connections", fmt.Sprint(connections))
	p.check = func(_ usage, hits []hit) error {
		if len(hits) > 1 {
			rates = append(rates, float64(len(hits)-1)/(hits[len(hits)-1].start-hits[0].start))
		}
		inSecond = max(inSecond, mostOverlapping(hits, func(h hit) float64 { return h.start + 1 }))
		atOnce = max(atOnce, mostOverlapping(hits, func(h hit) float64 { return h.end }))
		return nil
	}
	r := b.race(ctx, srv, b.runs, p)[0]
	share := median(rates) / allowed
	row{"100 ms latency, `--rate 20 --connections 4`", "tiptoe", r,
		fmt.Sprintf("%.1f%% of the rate; at most %d in any second, %d at once", 100*share, inSecond, atOnce),
		"95%, never over", share >= 0.95 && inSecond <= allowed && atOnce <= connections}.print()
	return nil
}

// mostOverlapping counts the most hits that have arrived and not yet reached their end.
func mostOverlapping(hits []hit, end func(hit) float64) (most int) {
	var open []hit
	for _, h := range hits {
		open = append(slices.DeleteFunc(open, func(o hit) bool { return end(o) <= h.start }), h)
		most = max(most, len(open))
	}
	return most
}
