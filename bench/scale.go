package main

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tiptoe-crawler/tiptoe/internal/english"
	"github.com/tiptoe-crawler/tiptoe/store"
)

// phases holds each run's peaks of anonymous memory before and after the crawl
// ended, and how long the crawl took.
type phases struct{ crawl, audit, seconds []float64 }

func (p *phases) add(u usage, run *store.Run) {
	p.crawl = append(p.crawl, u.peakBetween(anon, u.start, run.Finished))
	p.audit = append(p.audit, u.peakBetween(anon, run.Finished, u.end()))
	p.seconds = append(p.seconds, run.Finished.Sub(u.start).Seconds())
}

func (p *phases) String() string {
	return fmt.Sprintf("crawl %.1f s and %.0f MB, audit %.0f MB", median(p.seconds), median(p.crawl), median(p.audit))
}

func (b *bench) crawlInPhases(ctx context.Context, site string) (result, *phases, error) {
	srv, err := b.serve(ctx, site)
	if err != nil {
		return result{}, nil, err
	}
	defer srv.stop()
	p, ph := b.tiptoe(srv), &phases{}
	p.check = func(u usage, _ []hit) error {
		return b.withCrawl(func(_ *store.Store, run *store.Run) error { ph.add(u, run); return nil })
	}
	r := b.race(ctx, srv, b.runs, p)[0]
	return r, ph, r.err
}

func (b *bench) million(ctx context.Context) error {
	small, ph, err := b.crawlInPhases(ctx, "tenth")
	if err != nil {
		return err
	}
	row{work: "Pages with 50 links each", program: "tiptoe", result: small, outcome: small.pace() + "; " + ph.String()}.print()
	large, ph, err := b.crawlInPhases(ctx, "million")
	if err != nil {
		return err
	}
	share := float64(large.pages) / large.wall() / (float64(small.pages) / small.wall())
	row{"Ten times as many", "tiptoe", large, fmt.Sprintf("%s (%.0f%%); %s", large.pace(), 100*share, ph),
		"70%; crawl 300 MB, audit 600 MB", share >= 0.7 && median(ph.crawl) <= 300 && median(ph.audit) <= 600}.print()
	return nil
}

func (b *bench) sitemaps(ctx context.Context) error {
	srv, err := b.serve(ctx, "sitemaps")
	if err != nil {
		return err
	}
	defer srv.stop()
	files := b.sites()["sitemaps"].sitemaps
	p, ph := b.tiptoe(srv, "--max-pages", "10"), &phases{}
	p.check = func(u usage, _ []hit) error {
		return b.withCrawl(func(st *store.Store, run *store.Run) error {
			ph.add(u, run)
			for file := range files {
				last := fmt.Sprintf("%sp/%d.html", srv.url, (file+1)*urlsPerSitemap)
				if record, err := st.Record(run.Number, last); err != nil {
					return err
				} else if record == nil {
					return fmt.Errorf("the crawl lacks the last URL of sitemap %d", file)
				}
			}
			return nil
		})
	}
	r := b.race(ctx, srv, 1, p)[0]
	row{fmt.Sprintf("%s URLs in %d sitemaps, run once", english.Number(files*urlsPerSitemap), files), "tiptoe", r,
		ph.String(), "crawl 500 MB", median(ph.crawl) <= 500}.print()
	return nil
}

// chrome counts memory as level if the last two fifths of the run peak at most
// a tenth above the two before them.
func (b *bench) chrome(ctx context.Context) error {
	srv, err := b.serve(ctx, "chrome")
	if err != nil {
		return err
	}
	defer srv.stop()
	r := b.race(ctx, srv, 1, b.rendering(srv, shopLate))[0]
	if !r.counts() {
		return r.err
	}
	u := r.runs[0]
	fifth := u.end().Sub(u.start) / 5
	var peaks []float64
	for i := range time.Duration(5) {
		peaks = append(peaks, u.peakBetween(children, u.start.Add(i*fifth), u.start.Add((i+1)*fifth)))
	}
	row{"Chrome's memory over time, run once", "tiptoe", r,
		fmt.Sprintf("%s; peak in each fifth: %s MB", r.pace(), strings.Trim(fmt.Sprintf("%.0f", peaks), "[]")),
		"levels off", slices.Max(peaks[3:]) <= 1.1*slices.Max(peaks[1:3])}.print()
	return nil
}
