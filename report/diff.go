package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/tiptoe-crawler/tiptoe/audit"
	"github.com/tiptoe-crawler/tiptoe/report/shell"
	"github.com/tiptoe-crawler/tiptoe/report/term"
	"github.com/tiptoe-crawler/tiptoe/store"
)

const (
	diffLines = 20   // of each kind, in text and Markdown
	diffRows  = 5000 // of each kind, in HTML
)

// Diff shows an audit.Difference.
type Diff struct{ *audit.Difference }

// A diffList is one kind of difference.
type diffList struct {
	name, title string
	severity    audit.Severity // "" for good news
	heads       [3]string
	rows        [][3]string
}

// lists has the kinds that occur, bad news first.
func (d Diff) lists() []diffList {
	lists := []diffList{findingList("new", "New findings", audit.Error, d.NewFindings, d.After)}
	for _, kind := range audit.ChangeKinds() {
		list := diffList{name: string(kind), heads: [3]string{"Page", "Before", "After"}}
		list.title, list.severity = describe(kind)
		for _, c := range d.Changes {
			if c.Kind == kind {
				list.rows = append(list.rows, [3]string{c.Path, string(c.Before), string(c.After)})
			}
		}
		lists = append(lists, list)
	}
	lists = append(lists, findingList("fixed", "Fixed findings", "", d.FixedFindings, d.Before))
	return slices.DeleteFunc(lists, func(l diffList) bool { return len(l.rows) == 0 })
}

func describe(kind audit.ChangeKind) (title string, severity audit.Severity) {
	switch kind {
	case audit.Gone:
		return "Pages gone", audit.Error
	case audit.NewlyBlocked:
		return "Newly blocked", audit.Error
	case audit.NotIndexable:
		return "No longer indexable", audit.Error
	case audit.Unblocked:
		return "No longer blocked", ""
	case audit.NowIndexable:
		return "Now indexable", ""
	case audit.Added:
		return "Pages added", ""
	}
	return "Changed " + string(kind), audit.Note
}

func findingList(name, title string, severity audit.Severity, findings []audit.Finding, run *store.Run) diffList {
	list, r := diffList{name, title, severity, [3]string{"Finding", "Severity", "Where"}, nil}, Report{Result: &audit.Result{Run: run}}
	for _, f := range findings {
		list.rows = append(list.rows, [3]string{r.short(f.Message), string(f.Severity), r.where(f)})
	}
	if severity != "" && len(findings) > 0 {
		list.severity = findings[0].Severity
	}
	return list
}

func (l diffList) ofPages() bool { return l.heads[0] == "Page" }

// line is a row in words, but for its first cell.
func (l diffList) line(row [3]string) string {
	switch {
	case !l.ofPages():
		return "(" + strings.TrimSpace(row[1]+" "+row[2]) + ")"
	case l.name == string(audit.Gone), l.name == string(audit.Added), row[1] == row[2]:
		return row[1] + row[2]
	}
	return cmp.Or(row[1], "none") + " → " + cmp.Or(row[2], "none")
}

func (l diffList) rest(shown int) string {
	return "and " + term.Number(len(l.rows)-shown) + " more; tiptoe diff --format json has all"
}

func runName(run *store.Run) string {
	name := fmt.Sprintf("run %d of %s", run.Number, run.Origins[0])
	if from := cmp.Or(run.Settings.From, run.Settings.Folder); from != "" {
		name += " from " + from
	}
	return name + ", " + run.Started.Format(timeLayout)
}

const noChange = "Nothing changed."

// WriteText writes the differences for a terminal.
func (d Diff) WriteText(w io.Writer) error {
	out := term.New(w)
	Hang(out, term.Dim("Before"), runName(d.Before))
	Hang(out, term.Dim("After"), runName(d.After))
	for _, text := range d.Caveats {
		Hang(out, term.Yellow("Note"), text)
	}
	if d.IsZero() {
		out.Printf("\n%s\n", term.Green(noChange))
	}
	if len(d.Robots) > 0 {
		out.Printf("\n%s\n", term.Yellow("Changed robots.txt"))
	}
	for _, line := range d.Robots {
		out.Printf("  %s\n", line)
	}
	for _, l := range d.lists() {
		out.Printf("\n%s: %s\n", Tint(l.severity, l.title), term.Number(len(l.rows)))
		for _, row := range l.rows[:min(len(l.rows), diffLines)] {
			out.Printf("  %s\n", strings.TrimSpace(clip(row[0], screenText)+"  "+clip(l.line(row), screenText)))
		}
		if len(l.rows) > diffLines {
			out.Printf("  %s\n", term.Dim(l.rest(diffLines)))
		}
	}
	return out.Err()
}

// WriteMarkdown writes the differences for a pull request.
func (d Diff) WriteMarkdown(w io.Writer) error {
	var md markdown
	md.line("## tiptoe: what changed\n\n- Before: %s\n- After: %s\n", runName(d.Before), runName(d.After))
	md.quotes(d.Caveats)
	if d.IsZero() {
		md.line(noChange)
	}
	if len(d.Robots) > 0 {
		md.line("### Changed robots.txt\n")
		md.block(d.Robots)
	}
	for _, l := range d.lists() {
		md.line("### %s: %s\n\n| %s | %s | %s |\n|---|---|---|", l.title, term.Number(len(l.rows)), l.heads[0], l.heads[1], l.heads[2])
		for _, row := range l.rows[:min(len(l.rows), diffLines)] {
			md.line("| %s | %s | %s |", row[0], row[1], row[2])
		}
		if len(l.rows) > diffLines {
			md.line("| %s | | |", l.rest(diffLines))
		}
		md.line("")
	}
	return md.writeTo(w)
}

// WriteHTML writes the view as a page of its own.
func (d Diff) WriteHTML(w io.Writer) error {
	var plain strings.Builder
	if err := d.WriteText(&plain); err != nil {
		return err
	}
	origin := d.After.Origins[0]
	return (&shell.Page{Title: "What changed", Subtitle: origin, Origin: origin, Views: []shell.View{d.View()}, Plain: plain.String()}).Write(w)
}

// View is the differences as a tab of the HTML report.
func (d Diff) View() shell.View {
	var tiles []shell.Figure
	var sections []any
	if len(d.Robots) > 0 {
		sections = append(sections, shell.Section("Changed robots.txt", shell.Diff("Lines removed and added", strings.Join(d.Robots, "\n"), "")))
	}
	for _, l := range d.lists() {
		tiles = append(tiles, shell.Figure{Label: l.title, Value: len(l.rows), Tone: tone(l.severity)})
		sections = append(sections, d.section(l))
	}
	view := ChangesView(shell.Section("What changed", shell.Facts("Before", runName(d.Before), "After", runName(d.After))))
	for _, text := range d.Caveats {
		view.Parts = append(view.Parts, shell.Notice(shell.Warning, text))
	}
	if d.IsZero() {
		view.Parts = append(view.Parts, shell.Notice(shell.Good, noChange))
	}
	if tiles != nil {
		view.Parts = append(view.Parts, shell.Tiles(tiles...))
	}
	view.Parts = append(view.Parts, sections...)
	return view
}

// ChangesView is the tab for differences, with these parts in it.
func ChangesView(parts ...any) shell.View {
	return shell.View{ID: "changes", Label: "Changes", Parts: parts}
}

func (d Diff) section(l diffList) shell.Part {
	var columns []shell.Column
	rows := make([][]any, min(len(l.rows), diffRows))
	for n, head := range l.heads {
		if !slices.ContainsFunc(l.rows, func(row [3]string) bool { return row[n] != "" }) {
			continue
		}
		columns = append(columns, shell.Column{Label: head, Wide: head != "Severity"})
		for i := range rows {
			rows[i] = append(rows[i], d.cell(l, head, l.rows[i][n]))
		}
	}
	var rest any
	if len(l.rows) > diffRows {
		rest = shell.P(shell.Muted(l.rest(diffRows)))
	}
	return shell.Section(l.title, shell.Table(l.name, columns, rows), rest)
}

func (d Diff) cell(l diffList, head, text string) any {
	switch {
	case head == "Severity":
		return badge(audit.Severity(text))
	case head == "Page" && l.name != string(audit.Gone) && strings.HasPrefix(text, "/"):
		return shell.URL(d.After.Origins[0] + text)
	}
	return text
}
