package frontier_test

import (
	"fmt"
	"testing"

	"github.com/tiptoe-crawler/tiptoe/frontier"
)

func TestFilterPassesEveryNewSightingAndFewRepeats(t *testing.T) {
	const urls = 100_000 // several times its first size
	f, repeats := frontier.NewFilter(), 0
	for i := range urls {
		if url := fmt.Sprint("http://a.test/", i); !f.IsNew(url, "link") || !f.IsNew(url, "script") {
			t.Fatalf("%s was dropped", url)
		}
	}
	for i := range urls {
		if f.IsNew(fmt.Sprint("http://a.test/", i), "link") {
			repeats++
		}
	}
	if repeats > urls/50 {
		t.Errorf("%d repeats passed", repeats)
	}
}
