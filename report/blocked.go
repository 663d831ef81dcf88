package report

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tiptoe-crawler/tiptoe/audit"
	"github.com/tiptoe-crawler/tiptoe/audit/site"
	"github.com/tiptoe-crawler/tiptoe/report/shell"
	"github.com/tiptoe-crawler/tiptoe/report/term"
	"github.com/tiptoe-crawler/tiptoe/store"
)

const (
	maxShotPairs = 12   // the costliest comparisons have screenshots
	maxHostRows  = 2000 // the resources view has the rest
)

func (r *Report) blockedCount() (n int) {
	for _, host := range r.Blocked {
		n += len(host.Resources)
	}
	return n
}

func (r *Report) blockedView() shell.View {
	view := shell.View{ID: "blocked", Label: "Blocked", Count: r.blockedCount()}
	add := func(part any) { view.Parts = append(view.Parts, part) }
	if len(r.Blocked) == 0 {
		add(shell.Notice(shell.Good, "No robots.txt keeps a resource from "+r.Run.Settings.Bot+"."))
	}
	if !r.Run.Settings.Render {
		add(shell.Notice(shell.Note, "Crawl with --render to find also the resources that scripts load."))
	}
	if r.unmeasured() {
		add(shell.Notice(shell.Note, compareHint))
	}
	for i, host := range r.Blocked {
		add(hostSection(fmt.Sprint("blocked", i+1), host))
	}
	for i, c := range r.comparisons() {
		add(r.comparison(c, i < maxShotPairs))
	}
	return view
}

func hostSection(name string, host audit.BlockedHost) shell.Part {
	columns := []shell.Column{{Label: "Resource", Wide: true}, {Label: "Type", Minor: true}, {Label: "Blocked by", Wide: true}, {Label: "Pages", Numeric: true}}
	measured := slices.ContainsFunc(host.Resources, func(res audit.BlockedResource) bool { return res.Loss != nil })
	if measured {
		columns = append(columns, shell.Column{Label: "Cost to a sample page"})
	}
	var rows [][]any
	for _, res := range host.Resources[:min(len(host.Resources), maxHostRows)] {
		rule := []any{shell.Muted(fmt.Sprintf("line %d ", res.BlockedBy.Line)), shell.Code(res.BlockedBy.Rule)}
		rows = append(rows, []any{resourceLink(res.URL), res.Type, rule, res.Pages, lossBadge(res.Loss)})
	}
	content := []any{
		shell.P(shell.Muted(host.RobotsURL, " keeps ", term.Count(len(host.Resources), "resource"), " from ", term.Count(host.Pages, "page"), ". ", host.Editor)),
		shell.Table(name, columns, rows),
	}
	if len(host.Resources) > maxHostRows {
		content = append(content, shell.P("These are the first ", maxHostRows, ". ", shell.Link("resources?status=blocked", "See all.")))
	}
	if fix := host.Fix; fix != nil && fix.Diff != "" {
		content = append(content, shell.Diff("The fix: add "+term.Count(len(fix.Lines), "line")+" to robots.txt", fix.Diff, fix.Body))
	}
	if fix := host.Fix; fix != nil && len(fix.Unfreed) > 0 {
		content = append(content, shell.Notice(shell.Warning, "No line safely frees ", term.Count(len(fix.Unfreed), "resource"), ", such as ", shell.URL(fix.Unfreed[0]), "."))
	}
	owner := shell.Badge(shell.Note, "third party")
	if host.Own {
		owner = shell.Badge(shell.Note, "yours")
	}
	return shell.Section([]any{owner, " ", host.Origin}, content...)
}

// resourceLink leads to the pages that load a resource, on whichever host it is.
func resourceLink(url string) shell.Part { return shell.Part{Kind: "known", Args: []any{url}} }

func lossBadge(c *store.Cost) shell.Part {
	if c == nil {
		return shell.Muted("not measured")
	}
	return shell.Badge(tone(lossSeverity(c)), Loss(c))
}

// comparisons has the costliest first.
func (r *Report) comparisons() []store.Comparison {
	return slices.SortedStableFunc(slices.Values(r.Run.Comparisons), func(a, b store.Comparison) int { return site.CompareCost(&b.Loss, &a.Loss) })
}

// worstBlock is the comparison for the overview, if any page loses content.
func (r *Report) worstBlock() any {
	for _, c := range r.comparisons() {
		if c.Error == "" && len(c.Withheld) == 0 && !c.Loss.IsZero() {
			return shell.Section([]any{"What robots.txt costs ", shell.URL(c.URL)}, shell.Beside(
				shell.Shots(r.shots(c)[:2]...), r.lossFacts(c), shell.P(shell.Link("blocked", "All blocked resources, and the fix →"))))
		}
	}
	return nil
}

func (r *Report) comparison(c store.Comparison, withShots bool) shell.Part {
	title := []any{"Bot and visitor: ", shell.URL(c.URL)}
	if c.Error != "" {
		return shell.Section(title, shell.Notice(shell.Warning, "The page could not be compared: ", c.Error))
	}
	var shots, caveat any
	if withShots {
		shots = shell.Shots(r.shots(c)...)
	}
	if len(c.Withheld) > 0 {
		caveat = shell.Notice(shell.Warning, "This is inconclusive, as tiptoe itself withheld ", strings.Join(c.Withheld, ", "), ".")
	}
	return shell.Section(title, caveat, shell.Beside(shots, r.lossFacts(c)))
}

func (r *Report) shots(c store.Comparison) []shell.Shot {
	png := func(name string) []byte {
		data, _ := r.Store().Screenshot(name) // a picture that is gone is no reason to have no report
		return data
	}
	return []shell.Shot{
		{Label: r.Run.Settings.Bot, Tone: tone(lossSeverity(&c.Loss)), PNG: png(c.BotShot)},
		{Label: "a visitor", PNG: png(c.VisitorShot)},
		{Label: "with the fix", PNG: png(c.FixedShot)},
	}
}

func (r *Report) lossFacts(c store.Comparison) shell.Part {
	var fixed, pixels, quote any
	if c.Fixed != nil {
		fixed = lossBadge(c.Fixed)
	}
	if !c.Loss.IsZero() {
		pixels = fmt.Sprintf("%d%% differ", percent(c.Loss.Pixels))
	}
	if len(c.Loss.Text) > 0 {
		quote = "“" + clip(c.Loss.Text[0], 160) + "”"
	}
	rules := map[int]any{}
	for _, b := range c.Blocks {
		rules[b.Line] = shell.P(shell.Muted(fmt.Sprintf("line %d ", b.Line)), shell.Code(b.Rule))
	}
	var lines []any
	for _, n := range slices.Sorted(maps.Keys(rules)) {
		lines = append(lines, rules[n])
	}
	return shell.Facts("The bot", lossBadge(&c.Loss), "Pixels", pixels, "Missing text", quote, "Blocked by", lines,
		"With the fix", fixed, "Sample of", term.Count(c.Pages, "page")+" with these blocks")
}

func (r *Report) robotsView() shell.View {
	view := shell.View{ID: "robots", Label: "robots.txt"}
	var others []any
	for i, file := range r.Robots {
		if section := r.robotsSection(fmt.Sprint("robots", i+1), file); file.Own {
			view.Parts = append(view.Parts, section)
		} else {
			others = append(others, section)
		}
	}
	if len(others) > 0 {
		view.Parts = append(view.Parts, shell.Fold(term.Count(len(others), "file")+" of other hosts, with only the lines that decide something", others...))
	}
	if len(r.Robots) == 0 {
		view.Parts = []any{shell.Notice(shell.Note, "The run read no robots.txt.")}
	}
	return view
}

func (r *Report) robotsSection(name string, file audit.RobotsFile) shell.Part {
	content := []any{shell.P(shell.Muted(r.robotsStatus(file), " Read ", shell.Time(file.Time.Time), "."))}
	for _, p := range file.Problems {
		if file.Own {
			content = append(content, shell.Notice(shell.Warning, strings.TrimPrefix(fmt.Sprintf("Line %d: ", p.Line), "Line 0: "), p.Message, " ", shell.Muted(p.Fix)))
		}
	}
	var rows [][]any
	for _, line := range file.Lines {
		if strings.TrimSpace(line.Text) != "" && (file.Own || line.Decides > 0) {
			rows = append(rows, robotsRow(line))
		}
	}
	if rows != nil {
		content = append(content, shell.Table(name, []shell.Column{
			{Label: "Line"}, {Label: "Text", Wide: true}, {Label: "Effect"}, {Label: "URLs decided", Numeric: true},
		}, rows))
	}
	return shell.Section(file.URL, content...)
}

func (r *Report) robotsStatus(file audit.RobotsFile) string {
	group := "No group applies to " + r.Run.Settings.Bot + ", so it may fetch everything."
	if file.Group != "" {
		group = fmt.Sprintf("%s obeys the group “User-agent: %s”.", r.Run.Settings.Bot, file.Group)
	}
	switch {
	case file.Reason != "":
		return string(file.Reason) + "."
	case file.StandIn:
		return "This is your --robots-file, in place of the site's. " + group
	case file.Status/100 != 2:
		return fmt.Sprintf("It answers %d, so bots may fetch everything.", file.Status)
	}
	return group
}

func robotsRow(line audit.RobotsLine) []any {
	text := shell.Code(clip(line.Text, screenText))
	switch {
	case !line.Applies:
		return []any{line.Number, shell.Muted(text), nil, nil}
	case line.Decides == 0:
		return []any{line.Number, text, shell.Badge(shell.Note, "idle"), 0}
	case line.Allow:
		return []any{line.Number, text, shell.Badge(shell.Good, "allows"), line.Decides}
	}
	return []any{line.Number, text, shell.Badge(shell.Warning, "blocks"), line.Decides}
}
