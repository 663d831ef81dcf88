package report

import (
	"cmp"
	"strings"

	"github.com/tiptoe-crawler/tiptoe/audit"
	"github.com/tiptoe-crawler/tiptoe/audit/site"
	"github.com/tiptoe-crawler/tiptoe/internal/english"
	"github.com/tiptoe-crawler/tiptoe/report/shell"
	"github.com/tiptoe-crawler/tiptoe/web/visit"
)

func (r *Report) overview(album *album, leftOut []string) shell.View {
	v, s := r.verdict(), r.Summary
	parts := []any{shell.Verdict(tone(v.worst), v.headline, v.counts, ".")}
	for _, text := range r.caveats() {
		parts = append(parts, shell.Notice(shell.Warning, text))
	}
	for _, text := range leftOut {
		parts = append(parts, shell.Notice(shell.Note, text))
	}
	parts = append(parts, r.tiles(v), album.worstBlock(), r.fixFirst(),
		shell.Columns(
			chart("Can it be indexed?", s.Indexability, "indexing", indexingTone),
			chart("Status", s.Status, "status", statusTone),
			chart("Clicks from the start page", s.Depth, "depth", nil),
			chart("Response time", trimEmpty(s.ResponseTime), "", nil)),
		shell.Columns(r.prominent(), r.about()))
	return shell.View{ID: "overview", Label: "Overview", Parts: parts}
}

func (r *Report) tiles(v verdict) shell.Part {
	alarm := func(label string, n int, tone shell.Tone, view string) shell.Figure {
		if n == 0 {
			tone = shell.Neutral
		}
		return shell.Figure{Label: label, Value: n, Tone: tone, View: view}
	}
	s := r.Summary
	return shell.Tiles(
		shell.Figure{Label: "Pages", Value: r.pageCount(), View: "pages"},
		shell.Figure{Label: "Indexable", Value: s.Indexable, View: "pages?indexing=Indexable"},
		alarm("Errors", v.errors, shell.Error, "check?severity=error"),
		alarm("Warnings", v.warnings, shell.Warning, "check?severity=warning"),
		shell.Figure{Label: "Blocked resources", Value: r.blockedCount(), View: "blocked"})
}

func (r *Report) fixFirst() any {
	groups := r.groups(needsWork)
	if len(groups) == 0 {
		return nil
	}
	var items []any
	for _, g := range first(groups, overviewChecks) {
		items = append(items, shell.Entry(badge(g.Severity), address("check", "name", g.Name), g.Title,
			english.Count(len(g.findings), "finding"), shell.P(shell.Muted(r.example(g.findings[0])))))
	}
	if rest := len(groups) - overviewChecks; rest > 0 {
		items = append(items, shell.Link("findings", english.Count(rest, "more kind")+" of finding →"))
	}
	return shell.Section("Fix these first", shell.List(items...))
}

// chart's bars lead to the pages that the named filter keeps, if there is one.
func chart(title string, counts []audit.Count, filter string, toneOf func(label string) shell.Tone) any {
	if len(counts) == 0 {
		return nil
	}
	bars := make([]shell.Figure, len(counts))
	for i, c := range counts {
		bars[i] = shell.Figure{Label: c.Label, Value: c.Pages}
		if filter != "" {
			bars[i].View = address("pages", filter, c.Label)
		}
		if toneOf != nil {
			bars[i].Tone = toneOf(c.Label)
		}
	}
	return shell.Section(title, shell.Bars(bars...))
}

// trimEmpty drops the empty bars at a chart's end, but for one that shows the scale.
func trimEmpty(counts []audit.Count) []audit.Count {
	for len(counts) > 3 && counts[len(counts)-1].Pages+counts[len(counts)-2].Pages == 0 {
		counts = counts[:len(counts)-1]
	}
	return counts
}

func indexingTone(label string) shell.Tone {
	for _, v := range []site.Verdict{site.Unknown, site.Blocked, site.Noindex, site.Redirects, site.Alternate} {
		if label == v.String() {
			return shell.Note // often intended
		}
	}
	switch label {
	case site.Indexable.String():
		return shell.Good
	case site.Duplicate.String(), site.Soft404.String():
		return shell.Warning
	}
	return shell.Error
}

func statusTone(label string) shell.Tone {
	switch {
	case label[0] == '2':
		return shell.Good
	case label[0] == '4', label[0] == '5', label == string(visit.Failed):
		return shell.Error
	}
	return shell.Note
}

func (r *Report) prominent() any {
	const shown = 10
	var rows [][]any
	for _, p := range first(r.Summary.Prominent, shown) {
		rows = append(rows, []any{shell.URL(p.URL), p.LinksIn, 100 * p.Rank})
	}
	if rows == nil {
		return nil
	}
	return shell.Section("Most prominent pages", shell.Table("prominent", []shell.Column{
		{Label: "Page", Wide: true}, {Label: "Links in", Numeric: true}, {Label: "PageRank %", Numeric: true, Digits: 2},
	}, rows))
}

func (r *Report) about() shell.Part {
	run, s := r.Run, r.Run.Settings
	return shell.Section("This crawl", shell.Facts(
		"Start", s.Seeds[0], "Preferred origin", r.Origin, "Read from", cmp.Or(s.From, s.Folder),
		"Bot", s.Bot, "Rendered by", cmp.Or(run.Browser, "not rendered; --render runs scripts"), "robots.txt", shell.Code("--robots "+s.Robots),
		"Included", strings.Join(s.Include, " "), "Excluded", strings.Join(s.Exclude, " "),
		"Run", run.Number, "Started", shell.Time(run.Started), "Took", duration(run.Elapsed), "Load", r.load()))
}
