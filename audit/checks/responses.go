package checks

import "github.com/tiptoe-crawler/tiptoe/audit/site"

func responseChecks() []*Check {
	return []*Check{{
		Name: "broken-page", Severity: Error,
		Title: "A page answers with an error, or not at all",
		Doc:   "A start page or a linked page of the site answers 4xx or 5xx, or gives no answer. Search engines drop it.",
		Fix:   "Restore the page, redirect it to its successor, or correct the links.",
		Link: func(p *Pass, pg *site.Page, l site.Link) {
			if end := l.To.End(); end.Own && end.IsBroken() {
				p.ReportLink(end, pg, l).Say("%s: %s", end.URL, end.Verdict)
			}
		},
	}}
}
