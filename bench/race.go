package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"

	"github.com/tiptoe-crawler/tiptoe/store"
)

// A program is one entrant in a race.
type program struct {
	name   string
	argv   []string
	target float64                  // how many times as fast tiptoe should be; 0 for no target
	allow  int                      // an exit code besides 0 that is no failure
	keep   bool                     // start from the folder that the last program left
	check  func(usage, []hit) error // a further condition for a run to count
}

// out is the folder in which a program saves its work.
func (b *bench) out() string { return b.path("out") }

func (b *bench) tiptoe(srv *server, flags ...string) program {
	argv := []string{b.path("tiptoe"), "crawl", srv.url, "--fail-on", "never", "--dir", b.out()}
	return program{name: "tiptoe", argv: slices.Concat(argv, srv.tiptoeFlags(), flags)}
}

// wget2 stays on the start page's host unless it is told otherwise.
func (b *bench) wget2(srv *server, target float64, flags ...string) program {
	argv := []string{"wget2", "--no-config", "-q", "-r", "--level=0", "--max-threads=" + b.best(8), "-P", b.out(), srv.url}
	if srv.ca != "" {
		argv = append(argv, "--ca-certificate="+srv.ca, "--no-ocsp", "--no-hsts", "--no-hpkp", "--no-tls-resume")
	}
	const someLinkBroken = 8
	return program{name: "wget2", argv: append(argv, flags...), target: target, allow: someLinkBroken}
}

// best is the number of tabs or threads with which a peer did best, unless -workers tries another.
func (b *bench) best(workers int) string {
	if b.workers > 0 {
		workers = b.workers
	}
	return strconv.Itoa(workers)
}

// race runs the programs in turn, round after round, and returns a result for
// each. A run counts if it fetched the same pages as the first.
func (b *bench) race(ctx context.Context, srv *server, runs int, programs ...program) []result {
	results := make([]result, len(programs))
	var first []string
	for range runs {
		for i, p := range programs {
			if b.skips(p.name) || results[i].err != nil || ctx.Err() != nil {
				continue
			}
			u, hits, err := b.visit(ctx, srv, p)
			pages := pagesOf(hits)
			if err == nil && first == nil {
				first = pages
			}
			err = cmp.Or(err, srv.wholeSite(pages), samePages(pages, first))
			log.Printf("  %s: %.2f s, %.2f s of CPU, %d pages in %d requests", p.name, u.wall, u.cpu, len(pages), len(hits))
			b.record(&results[i], u, err)
			results[i].pages = len(pages)
		}
	}
	return results
}

func (b *bench) record(r *result, u usage, err error) {
	if r.runs = append(r.runs, u); err != nil {
		r.err, b.failed = err, true
	}
}

// visit runs a program once, and returns the requests that the server saw.
func (b *bench) visit(ctx context.Context, srv *server, p program) (usage, []hit, error) {
	if !p.keep {
		if err := os.RemoveAll(b.out()); err != nil {
			return usage{}, nil, err
		}
	}
	if err := os.Truncate(srv.log, 0); err != nil {
		return usage{}, nil, err
	}
	u, runErr := b.measure(ctx, p.argv...)
	hits, err := srv.takeHits()
	if err = errors.Join(allowing(p.allow, runErr), err); err == nil && p.check != nil {
		err = p.check(u, hits)
	}
	return u, hits, err
}

// allowing drops the error of a program that ended with that exit code.
func allowing(code int, err error) error {
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == code {
		return nil
	}
	return err
}

// wholeSite checks the number of pages, where that is known.
func (s *server) wholeSite(pages []string) error {
	if len(pages) == 0 || s.pages > 0 && len(pages) != s.pages {
		return fmt.Errorf("it fetched %d pages, which is not the whole site", len(pages))
	}
	return nil
}

func samePages(got, first []string) error {
	for _, page := range slices.Concat(got, first) {
		_, inGot := slices.BinarySearch(got, page)
		if _, inFirst := slices.BinarySearch(first, page); inGot != inFirst {
			return fmt.Errorf("it fetched %d pages and the first run %d; only one fetched %.80s", len(got), len(first), page)
		}
	}
	return nil
}

// withCrawl opens the last run of the crawl that tiptoe left.
func (b *bench) withCrawl(use func(*store.Store, *store.Run) error) error {
	st, err := store.Open(b.out())
	if err != nil {
		return err
	}
	defer st.Close()
	run, err := st.Run(0)
	if err != nil {
		return err
	}
	return use(st, run)
}

// storedDOMs checks that tiptoe stored each page with its late content.
func (b *bench) storedDOMs(late string) func(usage, []hit) error {
	return func(_ usage, hits []hit) error {
		return b.withCrawl(func(st *store.Store, run *store.Run) error {
			complete := 0
			for record, err := range st.Records(run.Number) {
				if err != nil {
					return err
				}
				html, err := st.Bytes(record.Render.HTML)
				if err != nil {
					return err
				}
				if strings.Contains(string(html), late) {
					complete++
				}
			}
			return allComplete(complete, hits)
		})
	}
}

// printedDOMs checks that a program printed each page with its late content.
func (b *bench) printedDOMs(late string) func(usage, []hit) error {
	return func(_ usage, hits []hit) error {
		file, err := os.Open(b.path("stdout"))
		if err != nil {
			return err
		}
		defer file.Close()
		complete := 0
		for pages := json.NewDecoder(file); ; {
			var page struct {
				HTML string `json:"rendered_html"`
			}
			if err := pages.Decode(&page); errors.Is(err, io.EOF) {
				return allComplete(complete, hits)
			} else if err != nil {
				return err
			}
			if strings.Contains(page.HTML, late) {
				complete++
			}
		}
	}
}

func allComplete(complete int, hits []hit) error {
	if pages := len(pagesOf(hits)); complete < pages {
		return fmt.Errorf("%d of %d pages lack their late content", pages-complete, pages)
	}
	return nil
}
