package site

import (
	"net/http"
	"slices"
	"testing"

	"github.com/tiptoe-crawler/tiptoe/audit"
	"github.com/tiptoe-crawler/tiptoe/crawler"
	"github.com/tiptoe-crawler/tiptoe/store"
)

// errorsOf crawls a handler under its production URL. No port is opened.
func errorsOf(t *testing.T, app http.Handler) []audit.Finding {
	cfg := crawler.Config{Targets: []string{"https://www.example.com"}, Handler: app, NoThirdParty: true, Dir: t.TempDir()}
	if _, err := crawler.Run(t.Context(), cfg); err != nil {
		t.Fatal(err)
	}
	crawl, err := store.Open(cfg.Dir)
	if err != nil {
		t.Fatal(err)
	}
	defer crawl.Close()
	result, err := audit.Run(t.Context(), crawl, 0, audit.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return slices.DeleteFunc(result.Findings, func(f audit.Finding) bool { return f.Severity != audit.Error })
}

func TestTheSiteIsFitForSearch(t *testing.T) {
	for _, f := range errorsOf(t, New("User-agent: *\nDisallow: /admin/\n")) {
		t.Errorf("%s: %s", f.Message, f.Fix)
	}
}

func TestABlockedScriptIsCaught(t *testing.T) {
	if found := errorsOf(t, New("User-agent: *\nDisallow: /static/\n")); len(found) != 1 || found[0].Count != 2 {
		t.Errorf("want one error on two pages, got %+v", found)
	}
}
