// Crawl audits a site through the library, and prints its errors.
//
//	go run ./examples/crawl examples/shop
package main

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/tiptoe-crawler/tiptoe/audit"
	"github.com/tiptoe-crawler/tiptoe/crawler"
	"github.com/tiptoe-crawler/tiptoe/store"
)

func main() {
	if err := run(context.Background(), os.Args[1:]); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, targets []string) error {
	const dir = "tiptoe-example"
	if _, err := crawler.Run(ctx, crawler.Config{Targets: targets, Dir: dir}); err != nil {
		return err
	}
	crawl, err := store.Open(dir)
	if err != nil {
		return err
	}
	defer crawl.Close()
	result, err := audit.Run(ctx, crawl, 0, audit.Options{})
	if err != nil {
		return err
	}
	for _, f := range result.Findings {
		if f.Severity == audit.Error {
			fmt.Printf("%s: %q\n", f.Check, f.Message)
		}
	}
	return nil
}
