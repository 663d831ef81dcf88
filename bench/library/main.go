// Library crawls and audits a site through tiptoe's packages, and prints how
// many pages it read back. Usage: library URL DIR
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
	if err := run(context.Background(), os.Args[1], os.Args[2]); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, url, dir string) error {
	if _, err := crawler.Run(ctx, crawler.Config{Targets: []string{url}, Dir: dir, NoThirdParty: true}); err != nil {
		return err
	}
	st, err := store.Open(dir)
	if err != nil {
		return err
	}
	defer st.Close()
	result, err := audit.Run(ctx, st, 0, audit.Options{})
	if err != nil {
		return err
	}
	pages := 0
	for _, err := range result.Pages() {
		if err != nil {
			return err
		}
		pages++
	}
	fmt.Println(pages)
	return nil
}
