package main

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

// urlsPerSitemap is the most that the protocol allows.
const urlsPerSitemap = 50_000

// A site is generated from each page's number. Page 0 is "/", and page n is "/p/n.html".
type site struct {
	pages, links, words int // links and words are per page

	query    int // bytes of query string in each link
	rules    int // in robots.txt
	sitemaps int // under one index
	latency  time.Duration
	gzip     bool // answer only with gzip
	http2    bool // answer only over https with HTTP/2
	shop     bool // the React shop, with this many pages

	edition atomic.Int64 // a new one changes every tenth page
	onPage  atomic.Pointer[func()]
	bodies  [][]byte // made beforehand where that is costly
	buffers sync.Pool
}

func (b *bench) sites() map[string]*site {
	linked := func(pages int) *site { return &site{pages: b.scaled(pages), links: 50, words: 200} }
	return map[string]*site{
		"million":  linked(1_000_000),
		"tenth":    linked(100_000),
		"large":    linked(50_000),
		"usual":    linked(5_000),
		"rate":     {pages: 200, links: 20, words: 200, latency: 100 * time.Millisecond},
		"sitemaps": {pages: 1, words: 200, sitemaps: b.scaled(400)},
		"chrome":   {pages: b.scaled(5_000), shop: true},
		"tiny":     {pages: b.scaled(50_000), links: 3, words: 5},
		"huge":     {pages: b.scaled(20), links: 20_000, words: 1_000_000},
		"http2":    {pages: b.scaled(10_000), links: 50, words: 2_000, http2: true},
		"gzip":     {pages: b.scaled(10_000), links: 50, words: 2_000, gzip: true},
		"queries":  {pages: b.scaled(5_000), links: 20, words: 200, query: 1_000},
		"rules":    {pages: b.scaled(10_000), links: 50, words: 200, rules: 5_000},
	}
}

func (s *site) prepare() {
	s.buffers.New = func() any { return new([]byte) }
	if s.words < 1_000 {
		return
	}
	zip, _ := gzip.NewWriterLevel(nil, gzip.BestSpeed)
	for n := range s.pages {
		body := s.appendPage(nil, n)
		if s.gzip {
			var packed bytes.Buffer
			zip.Reset(&packed)
			_, _ = zip.Write(body) // a buffer takes all
			zip.Close()
			body = packed.Bytes()
		}
		s.bodies = append(s.bodies, body)
	}
}

// serve answers a request, and returns the status.
func (s *site) serve(w http.ResponseWriter, r *http.Request) int {
	time.Sleep(s.latency)
	buffer := s.buffers.Get().(*[]byte)
	defer s.buffers.Put(buffer)
	path, origin := r.URL.Path, "http://"+r.Host
	n, isPage := numbered(path, "/p/", ".html", s.pages)
	file, isSitemap := numbered(path, "/sitemaps/", ".xml", s.sitemaps)
	switch {
	case s.http2 && r.ProtoMajor != 2, s.gzip && isPage && !strings.Contains(r.Header.Get("Accept-Encoding"), "gzip"):
		return empty(w, http.StatusNotAcceptable)
	case path == "/robots.txt":
		return send(w, "text/plain", s.robots())
	case s.shop:
		return s.serveShop(w, path)
	case path == "/sitemap.xml" && s.sitemaps > 0:
		return send(w, "application/xml", appendSitemap(nil, "sitemapindex", "sitemap", origin+"/sitemaps/", ".xml", 0, s.sitemaps))
	case isSitemap:
		*buffer = appendSitemap((*buffer)[:0], "urlset", "url", origin+"/p/", ".html", 1+file*urlsPerSitemap, urlsPerSitemap)
		return send(w, "application/xml", *buffer)
	case path != "/" && !isPage:
		return empty(w, http.StatusNotFound)
	}
	if f := s.onPage.Load(); f != nil {
		(*f)()
	}
	tag := `"` + strconv.Itoa(s.editionOf(n)) + `"`
	w.Header().Set("ETag", tag)
	if r.Header.Get("If-None-Match") == tag {
		return empty(w, http.StatusNotModified)
	}
	if s.gzip {
		w.Header().Set("Content-Encoding", "gzip")
	}
	if s.bodies != nil {
		return send(w, htmlType, s.bodies[n])
	}
	*buffer = s.appendPage((*buffer)[:0], n)
	return send(w, htmlType, *buffer)
}

const htmlType = "text/html; charset=utf-8"

func send(w http.ResponseWriter, contentType string, body []byte) int {
	w.Header().Set("Content-Type", contentType)
	w.Header().Set("Content-Length", strconv.Itoa(len(body)))
	_, _ = w.Write(body) // a client may hang up
	return http.StatusOK
}

func empty(w http.ResponseWriter, status int) int {
	w.WriteHeader(status)
	return status
}

// numbered reads the number in a path, which must be below limit.
func numbered(path, prefix, suffix string, limit int) (int, bool) {
	digits, ok := strings.CutPrefix(path, prefix)
	if !ok {
		return 0, false
	}
	n, err := strconv.Atoi(strings.TrimSuffix(digits, suffix))
	return n, err == nil && n >= 0 && n < limit
}

func (s *site) editionOf(n int) int {
	if n%10 != 1 {
		return 0
	}
	return int(s.edition.Load())
}

// appendPage writes a page whose text is its own. Its first links form a tree
// that reaches every page. A fifth of the rest are the same on every page, and
// the others lead anywhere.
func (s *site) appendPage(page []byte, n int) []byte {
	random := rand.NewPCG(uint64(n), uint64(s.editionOf(n)))
	page = fmt.Appendf(page, `<!DOCTYPE html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">`+
		`<title>Page %[1]d of the generated site</title><meta name="description" content="All about subject %[1]d."><h1>Page %[1]d</h1>`, n)
	branches := min(s.links, 10)
	for i := range s.links {
		to := int(random.Uint64() % uint64(s.pages))
		if i < branches {
			to = (n*branches + 1 + i) % s.pages
		} else if i%5 == 0 {
			to = i % s.pages
		}
		page = s.appendLink(page, to)
	}
	const letters = "etaoinshrdlucmfw"
	for i := range s.words {
		if i%50 == 0 {
			page = append(page, "\n<p>"...)
		}
		for bits, left := random.Uint64(), 3+i%6; left > 0; bits, left = bits>>4, left-1 {
			page = append(page, letters[bits%16])
		}
		page = append(page, ' ')
	}
	return append(page, "</html>"...)
}

func (s *site) appendLink(page []byte, to int) []byte {
	if to == 0 {
		return append(page, `<a href="/">Home</a> `...)
	}
	page = append(strconv.AppendInt(append(page, `<a href="/p/`...), int64(to), 10), ".html"...)
	if s.query > 0 {
		page = append(append(page, "?view=list&filter="...), strings.Repeat("blue-", s.query/5)...)
	}
	return append(strconv.AppendInt(append(page, `">Page `...), int64(to), 10), "</a> "...)
}

// robots has rules that share a start with the pages' paths, but block none. A
// third have wildcards.
func (s *site) robots() []byte {
	text := []byte("User-agent: *\nDisallow: /private/\n")
	for i := range s.rules {
		text = fmt.Appendf(text, []string{"Disallow: /p/%d/edit\n", "Disallow: /archive-%d/\n", "Disallow: /*session%d=\n"}[i%3], i)
	}
	return text
}

func appendSitemap(xml []byte, root, entry, prefix, suffix string, first, count int) []byte {
	xml = fmt.Appendf(xml, `<?xml version="1.0" encoding="UTF-8"?><%s xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">`, root)
	before, after := "<"+entry+"><loc>"+prefix, suffix+"</loc></"+entry+">\n"
	for n := range count {
		xml = append(strconv.AppendInt(append(xml, before...), int64(first+n), 10), after...)
	}
	return fmt.Appendf(xml, "</%s>", root)
}

// serveShop serves the built shop's shell and assets with generated products.
func (s *site) serveShop(w http.ResponseWriter, path string) int {
	if id, ok := numbered(path, "/api/", ".json", s.pages); ok {
		var related []string
		for i := range 12 {
			related = append(related, fmt.Sprintf(`{"id":%[1]d,"name":"Product %[1]d","price":9}`, (id*12+i)%(s.pages-1)+1))
		}
		return send(w, "application/json", fmt.Appendf(nil, `{"name":"Product %[1]d","text":%[2]q,"related":[%[3]s],"reviews":["Review 5 of product %[1]d"]}`,
			id, strings.Repeat(fmt.Sprintf("All about product %d. ", id), 30), strings.Join(related, ",")))
	}
	var file, contentType string
	_, isProduct := numbered(path, "/product/", "/", s.pages)
	switch {
	case isProduct || path == "/":
		file, contentType = "/index.html", htmlType
	case path == "/assets/app.js":
		file, contentType = path, "text/javascript"
	case path == "/assets/app.css":
		file, contentType = path, "text/css"
	case strings.HasPrefix(path, "/img/"):
		file, contentType = "/img/1.svg", "image/svg+xml"
	}
	body, err := os.ReadFile(shopFiles + file)
	if err != nil {
		return empty(w, http.StatusNotFound)
	}
	return send(w, contentType, body)
}
