package crawler_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tiptoe-crawler/tiptoe/crawler"
	"github.com/tiptoe-crawler/tiptoe/internal/sitetest"
	"github.com/tiptoe-crawler/tiptoe/web/visit"
)

// family crawls a site on which html makes every page below /t/, and returns the
// reasons of its traps.
func family(f *fixture, start string, html func(*http.Request) string) (reasons string) {
	var requests atomic.Int32
	f.Page("/", sitetest.Links(start))
	f.Handle("/t/*", func(w http.ResponseWriter, r *http.Request) {
		if requests.Add(1) < 4000 { // so that a fault fails the test and does not hang it
			sitetest.Write(w, 200, html(r))
		}
	})
	distinct := map[string]bool{}
	for _, rec := range f.crawl(crawler.Config{Connections: 8}).records {
		if rec.Cause == visit.Trap && !distinct[rec.Reason] {
			distinct[rec.Reason], reasons = true, reasons+rec.Reason+"\n"
		}
	}
	return reasons
}

func months(start time.Time, steps ...int) (links []string) {
	for _, step := range steps {
		links = append(links, start.AddDate(0, step, 0).Format("/t/2006/01"))
	}
	return links
}

func TestFamiliesThatMultiplyEnd(t *testing.T) {
	for name, c := range map[string]struct {
		start, reason string
		most          int
		html          func(*http.Request) string
	}{
		"relative links": {"/t/", "relative URLs", 13, func(r *http.Request) string {
			return r.URL.Path + sitetest.Links("about/", "de/", "shop/all/")
		}},
		"relative resources": {"/t/", "relative URLs", 13, func(*http.Request) string {
			return `<script src=js/a.js></script><link rel=stylesheet href=css/a.css><img src=img/a.png>`
		}},
		"session ids in the path": {"/t/a", "copies", 200, func(*http.Request) string {
			id := fmt.Sprint(";jsessionid=", time.Now().UnixNano())
			return sitetest.Links("/t/a"+id, "/t/b"+id)
		}},
		"session ids on pages that show the time": {"/t/a", "copies", 200, func(*http.Request) string {
			id := fmt.Sprint("?PHPSESSID=", time.Now().UnixNano())
			return id + sitetest.Links("/t/a"+id, "/t/b"+id)
		}},
		"calendar": {months(time.Now(), 0)[0], "calendar", 500, func(r *http.Request) string {
			month, _ := time.Parse("/t/2006/01", r.URL.Path)
			return sitetest.Links(months(month, -12, -1, 1, 12)...)
		}},
		"filters": {"/t/?q=x", "filters", 2200, func(r *http.Request) (html string) {
			for name := range strings.FieldsSeq("a b c d e f g h") {
				if !r.URL.Query().Has(name) {
					html += sitetest.Links(r.RequestURI + "&amp;" + name + "=1")
				}
			}
			return html + r.RequestURI
		}},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			if reasons := family(f, c.start, c.html); !strings.Contains(reasons, c.reason) || len(f.Hits("/t/")) > c.most {
				t.Errorf("%d requests, and the traps are: %s", len(f.Hits("/t/")), reasons)
			}
		})
	}
}

func TestLargeFamiliesThatEndAreNoTraps(t *testing.T) {
	for name, c := range map[string]struct {
		start string
		pages int
		html  func(*http.Request) string
	}{
		"sharded folders": {"/t/", 15, func(r *http.Request) string {
			if strings.Count(r.URL.Path, "/") > 4 {
				return ""
			}
			return sitetest.Links("0a/", "ff/")
		}},
		"a forum on one path": {"/t/?f=1&amp;t=0", 2101, func(r *http.Request) (html string) {
			for page := 0; page < 2100 && !r.URL.Query().Has("start"); page++ {
				html += sitetest.Links(fmt.Sprint(r.RequestURI, "&amp;start=", page))
			}
			return html
		}},
		"an old archive with an index": {"/t/", 41, func(r *http.Request) string {
			first := time.Date(1950, 1, 1, 0, 0, 0, 0, time.UTC)
			steps := make([]int, 40)
			for i := range steps {
				steps[i] = i
			}
			return sitetest.Links(months(first, steps...)...) + r.URL.Path
		}},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			if reasons := family(f, c.start, c.html); reasons != "" || len(f.Hits("/t/")) != c.pages {
				t.Errorf("%d requests, and the traps are: %s", len(f.Hits("/t/")), reasons)
			}
		})
	}
}
