package audit_test

import (
	"context"
	"fmt"
	"log"

	"github.com/tiptoe-crawler/tiptoe/audit"
	"github.com/tiptoe-crawler/tiptoe/store"
)

// An audit needs only the folder that crawler.Run has filled, and makes no request.
func ExampleRun() {
	crawl, err := store.Open("../store/testdata/format-1")
	if err != nil {
		log.Panic(err)
	}
	defer crawl.Close()
	result, err := audit.Run(context.Background(), crawl, 0, audit.Options{}) // 0 is the latest run
	if err != nil {
		log.Panic(err)
	}
	for _, f := range result.Findings {
		if f.Severity == audit.Error {
			fmt.Println(f.Check, f.Subject)
		}
	}
	// Output:
	// blocked-content http://site.localhost/robots.txt Disallow: /private/
	// broken-page http://site.localhost/gone
	// hreflang-target http://site.localhost/de.html
}
