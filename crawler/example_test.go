package crawler_test

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"os"
	"testing/fstest"

	"github.com/tiptoe-crawler/tiptoe/crawler"
	"github.com/tiptoe-crawler/tiptoe/store"
)

// A Handler answers in place of the site, so this crawl opens no port.
func ExampleRun() {
	site := http.FileServerFS(fstest.MapFS{
		"index.html": {Data: []byte(`<a href="/teas.html">Teas</a> <a href="/cart">Cart</a>`)},
		"teas.html":  {Data: []byte(`<a href="/gone.html">Oolong</a>`)},
		"robots.txt": {Data: []byte("User-agent: *\nDisallow: /cart\n")},
	})
	dir, err := os.MkdirTemp("", "tiptoe-")
	if err != nil {
		log.Panic(err)
	}
	defer os.RemoveAll(dir)

	run, err := crawler.Run(context.Background(), crawler.Config{
		Targets: []string{"https://www.example.com"}, Handler: site, NoThirdParty: true, Dir: dir,
	})
	if err != nil {
		log.Panic(err)
	}
	crawl, err := store.Open(dir)
	if err != nil {
		log.Panic(err)
	}
	defer crawl.Close()
	for record, err := range crawl.RecordsByURL(run.Number) {
		if err != nil {
			log.Panic(err)
		}
		if record.Roles.IsPage() {
			fmt.Println(record.URL, record.State, record.Status)
		}
	}
	// Output:
	// https://www.example.com/ fetched 200
	// https://www.example.com/cart blocked 0
	// https://www.example.com/gone.html fetched 404
	// https://www.example.com/teas.html fetched 200
}
