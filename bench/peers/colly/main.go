// Colly follows a site's links with colly, and keeps nothing. Usage: colly THREADS URL
package main

import (
	"log"
	"net/http"
	"net/url"
	"os"
	"runtime/debug"
	"strconv"
	"strings"
	"sync"

	"github.com/gocolly/colly/v2"
)

func main() {
	threads, err := strconv.Atoi(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	start, err := url.Parse(os.Args[2])
	if err != nil {
		log.Fatal(err)
	}
	debug.SetGCPercent(400) // as tiptoe does, trade memory for time
	c := colly.NewCollector(colly.Async(), colly.AllowedDomains(start.Hostname()), colly.MaxBodySize(0))
	c.WithTransport(&http.Transport{MaxIdleConnsPerHost: threads})
	c.DisableCookies()
	if err := c.Limit(&colly.LimitRule{DomainGlob: "*", Parallelism: threads}); err != nil {
		log.Fatal(err)
	}
	// colly takes each fragment for a new page, and its own test for a known URL is slow.
	var seen sync.Map
	c.OnHTML("a[href]", func(e *colly.HTMLElement) {
		href, _, _ := strings.Cut(e.Attr("href"), "#")
		if href == "" {
			return
		}
		link := e.Request.AbsoluteURL(href)
		if _, known := seen.LoadOrStore(link, true); !known && strings.HasPrefix(link, "http://"+start.Host+"/") {
			_ = c.Visit(link) // the server's log shows what was fetched
		}
	})
	if err := c.Visit(start.String()); err != nil {
		log.Fatal(err)
	}
	c.Wait()
}
