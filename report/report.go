// Package report shows the result of an audit: on a terminal, as one HTML file,
// and as Markdown, JUnit and JSON for CI.
package report

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/tiptoe-crawler/tiptoe/audit"
	"github.com/tiptoe-crawler/tiptoe/botlog"
	"github.com/tiptoe-crawler/tiptoe/report/rows"
	"github.com/tiptoe-crawler/tiptoe/report/shell"
	"github.com/tiptoe-crawler/tiptoe/report/term"
	"github.com/tiptoe-crawler/tiptoe/store"
	"github.com/tiptoe-crawler/tiptoe/web/page"
	"github.com/tiptoe-crawler/tiptoe/web/traffic"
	"github.com/tiptoe-crawler/tiptoe/web/visit"
)

// FileName is the name of the HTML report in a crawl's folder.
const FileName = "report.html"

// Report is an audit, and what is to be said beside it. Only Result is required.
type Report struct {
	*audit.Result
	FailOn audit.FailOn
	// Gone has the findings of the baseline that the site no longer has.
	Gone []audit.Accepted
	// Views are further tabs of the HTML report, such as ChangesView.
	Views []shell.View
	// Path is where the HTML report was written.
	Path string
	// Logs, if not nil, is what bots did. Traffic has the Search Console exports.
	Logs    *botlog.Summary
	Traffic traffic.History
}

// WriteJSON writes the report as one object.
func (r *Report) WriteJSON(w io.Writer) error {
	enc := rows.NewEncoder(w)
	enc.SetIndent("", "  ")
	return enc.Encode(struct {
		Origin   string              `json:"origin"`
		Fails    bool                `json:"fails"`
		Report   audit.Text          `json:"report"`
		Summary  audit.Summary       `json:"summary"`
		Findings []audit.Finding     `json:"findings"`
		Gone     []audit.Accepted    `json:"gone_from_baseline,omitempty"`
		Blocked  []audit.BlockedHost `json:"blocked"`
		Run      *store.Run          `json:"run"`
	}{r.Origin, r.Fails(r.FailOn), audit.Text(r.Path), r.Summary, r.Findings, r.Gone, r.Blocked, r.Run})
}

// A group is the findings of one check, in the audit's order.
type group struct {
	*audit.Check
	findings []audit.Finding
}

// groups returns the checks that have a wanted finding, the gravest first.
func (r *Report) groups(wanted func(audit.Finding) bool) []*group {
	var list []*group
	byName := map[string]*group{}
	for _, f := range r.Findings {
		if !wanted(f) {
			continue
		}
		if byName[f.Check] == nil {
			byName[f.Check] = &group{Check: r.Check(f.Check)}
			list = append(list, byName[f.Check])
		}
		byName[f.Check].findings = append(byName[f.Check].findings, f)
	}
	return list
}

// needsWork is true of an error or warning that no baseline accepts.
func needsWork(f audit.Finding) bool { return f.Severity != audit.Note && !f.Known }

// A verdict answers "can we launch?".
type verdict struct {
	worst            audit.Severity // of what needs work, or ""
	headline, counts string
	errors, warnings int // that need work
}

func (r *Report) verdict() verdict {
	counts, known := map[audit.Severity]int{}, 0
	for _, f := range r.Findings {
		if f.Known {
			known++
		} else {
			counts[f.Severity]++
		}
	}
	v := verdict{headline: "Ready to launch"}
	switch {
	case counts[audit.Error] > 0:
		v = verdict{worst: audit.Error, headline: "Not ready to launch"}
	case counts[audit.Warning] > 0:
		v = verdict{worst: audit.Warning, headline: "No errors, but check the warnings"}
	case known > 0:
		v.headline = "Nothing new"
	case r.Summary.Partial != "":
		v.headline = "No faults in what was crawled"
	}
	v.errors, v.warnings = counts[audit.Error], counts[audit.Warning]
	v.counts = fmt.Sprintf("%s, %s, %s",
		term.Count(counts[audit.Error], "error"), term.Count(counts[audit.Warning], "warning"), term.Count(counts[audit.Note], "note"))
	if known > 0 {
		v.counts += fmt.Sprintf("; the baseline accepts %s more", term.Number(known))
	}
	return v
}

// scope says what was crawled, and how.
func (r *Report) scope() string {
	return fmt.Sprintf("%s, %s indexable, %s, in %s", term.Count(r.pageCount(), "page"), term.Number(r.Summary.Indexable), r.how(), duration(r.Run.Elapsed))
}

// pageCount is how many pages the run was about. The pages of a list link to
// others, which have rows too, but which nobody asked to check.
func (r *Report) pageCount() int {
	if !r.Site().IsList() {
		return r.Summary.Pages
	}
	count := 0
	for _, n := range r.Site().Nodes {
		if n.IsPage() && (n.Roles.Is(store.Seed) || n.State == visit.Fetched) {
			count++
		}
	}
	return count
}

func (r *Report) how() string {
	if r.Run.Settings.Render {
		return "as " + r.Run.Settings.Bot + ", rendered"
	}
	return "as " + r.Run.Settings.Bot
}

// caveats says what a reader must know before trusting the verdict.
func (r *Report) caveats() []string {
	var list []string
	add := func(when bool, text string) {
		if when {
			list = append(list, text)
		}
	}
	s := r.Run.Settings
	add(r.Summary.Partial != "", "This is not the whole site: "+r.Summary.Partial+".")
	add(r.Run.LoginWall != "", "The start page leads to a login page, "+r.Run.LoginWall+". Get in with --cookies, --auth or --header.")
	add(s.From != "", "The site's bytes came from "+s.From+".")
	add(s.RobotsFile != "", "Your --robots-file stood in for the site's robots.txt.")
	add(len(r.Run.SetAside) > 0, "Set aside: X-Robots-Tag: "+strings.Join(r.Run.SetAside, "; ")+". Make sure that production does not send it.")
	add(r.UncheckedTraffic() > 0, "This run did not check "+term.Count(r.UncheckedTraffic(), "page")+" with search traffic; a new crawl fetches those on its own origins.")
	add(len(r.Gone) > 0, "The baseline has "+term.Count(len(r.Gone), "finding")+" that this run lacks; --write-baseline renews it.")
	return list
}

// load says what the crawl cost the site.
func (r *Report) load() string {
	l := r.Run.Load
	text := term.Count(l.Requests, "request")
	if l.NotModified > 0 {
		text += " (" + term.Number(l.NotModified) + " not modified)"
	}
	text += fmt.Sprintf(", %s, at most %s a second", term.Bytes(l.Bytes), term.Number(l.PeakRate))
	if l.HeldBy != "" {
		text += "; held back by " + l.HeldBy
	}
	return text
}

const compareHint = "Crawl with --compare to measure what each block costs a page. It requests the blocked files."

// unmeasured reports whether --compare would have more to say.
func (r *Report) unmeasured() bool { return len(r.Blocked) > 0 && !r.Run.Settings.Compare }

// isCode is true of the resources that a summary names one by one.
func isCode(kind page.Kind) bool {
	return kind == page.Script || kind == page.Stylesheet || kind == page.Data
}

// Loss says in a few words what a block costs a page. It is "" for nil.
func Loss(c *store.Cost) string {
	if c == nil {
		return ""
	}
	var lost []string
	if c.Words > 0 {
		lost = append(lost, term.Number(c.Words)+" of "+term.Count(c.TotalWords, "word"))
	}
	if c.Links > 0 {
		lost = append(lost, term.Count(c.Links, "link"))
	}
	switch lost = append(lost, c.Tags...); {
	case len(lost) > 0:
		return "loses " + strings.Join(lost, ", ")
	case percent(c.Pixels) > 0:
		return fmt.Sprintf("%d%% of pixels differ", percent(c.Pixels))
	}
	return "no loss"
}

func percent(share float64) int { return int(math.Round(100 * share)) }

// short leaves out the site's own origin wherever a path follows it.
func (r *Report) short(s string) string { return strings.ReplaceAll(s, r.Home()+"/", "/") }

// where names a finding's first page and counts the rest. It is "" when the
// message has said it all.
func (r *Report) where(f audit.Finding) string {
	pages := f.URLs
	if len(f.NewURLs) > 0 {
		pages = f.NewURLs
	}
	isPage := func(word string) bool { return strings.TrimRight(word, ",;:") == pages[0] }
	if len(pages) == 0 || len(f.URLs) == 1 && (pages[0] == f.Subject || slices.ContainsFunc(strings.Fields(f.Message), isPage)) {
		return ""
	}
	text := "on " + r.short(pages[0])
	if len(pages) > 1 {
		text += " and " + term.Count(len(pages)-1, "more page")
	}
	if len(f.NewURLs) > 0 {
		text = "newly " + text
	}
	return text
}

// first returns at most n items.
func first[T any](items []T, n int) []T { return items[:min(len(items), n)] }

// clip shortens what a site has made too long for a summary.
func clip(s string, most int) string {
	if utf8.RuneCountInString(s) > most {
		return string([]rune(s)[:most-1]) + "…"
	}
	return s
}

func duration(d time.Duration) string {
	if d < time.Minute {
		return fmt.Sprintf("%.1f s", max(d.Seconds(), 0.1))
	}
	return d.Round(time.Second).String()
}

// sharedFix is the fix for all of the findings, or "" if each has its own.
func (g *group) sharedFix() string {
	fix := g.findings[0].Fix
	if slices.ContainsFunc(g.findings, func(f audit.Finding) bool { return f.Fix != fix }) {
		return ""
	}
	return fix
}

// lossSeverity is Error for lost content, Warning for a changed look, and else "".
func lossSeverity(c *store.Cost) audit.Severity {
	switch {
	case !c.IsZero():
		return audit.Error
	case percent(c.Pixels) > 0:
		return audit.Warning
	}
	return ""
}
