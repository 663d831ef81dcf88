package report

import (
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/tiptoe-crawler/tiptoe/report/term"
)

const (
	markdownFindings = 10     // of each check
	markdownBytes    = 50_000 // GitHub takes a comment of 65,536 characters
)

// WriteMarkdown writes what needs work, for a pull request or a job's summary.
func (r *Report) WriteMarkdown(w io.Writer) error {
	var md markdown
	v := r.verdict()
	md.line("## tiptoe: %s\n\n**%s**\n\n%s: %s.\n", v.headline, v.counts, r.Run.Origins[0], r.scope())
	md.quotes(r.caveats())
	groups := r.groups(needsWork)
	for i, g := range groups {
		if md.Len() > markdownBytes {
			md.line("The HTML report has %s of finding.\n", term.Count(len(groups)-i, "more kind"))
			break
		}
		r.markdownGroup(&md, g)
	}
	if code, rest := r.blockedCode(); len(code) > 0 && md.Len() < markdownBytes {
		md.line("### Blocked resources\n\n| Resource | Pages | Rule | Cost |\n|---|--:|---|---|")
		for _, res := range code {
			md.line("| %s | %s | %s | %s |", r.short(res.URL), term.Number(res.Pages), res.BlockedBy.String(), Loss(res.Loss))
		}
		if rest > 0 {
			md.line("| and %s more | | | |", term.Number(rest))
		}
	}
	return md.writeTo(w)
}

func (r *Report) markdownGroup(md *markdown, g *group) {
	md.line("### %s: %s\n", string(g.Severity), g.Title)
	for _, f := range g.findings[:min(len(g.findings), markdownFindings)] {
		md.line("- %s", r.example(f))
	}
	if rest := len(g.findings) - markdownFindings; rest > 0 {
		md.line("- and %s more", term.Number(rest))
	}
	md.line("\n**Fix:** %s (check %s)\n", g.fix(), g.Name)
}

// markdown is a document in which only the formats of lines are markup.
type markdown struct {
	strings.Builder
	active *regexp.Regexp
}

// line writes a format, with each text escaped.
func (md *markdown) line(format string, texts ...string) {
	args := make([]any, len(texts))
	for i, text := range texts {
		args[i] = md.escape(clip(term.Clean(text), 2*screenText))
	}
	fmt.Fprintf(md, format+"\n", args...)
}

// escape puts each word that could be markup, a link or a mention in a code
// span. Backslashes would not do: GitHub finds mentions and links after it has
// removed them.
func (md *markdown) escape(text string) string {
	if md.active == nil {
		md.active = regexp.MustCompile("[\\\\`*_\\[\\]<>|~&#@$]|://|(?i:www\\.)|^[-+=]+$|^\\d+[.)]$|:\\w+:")
	}
	words := strings.Fields(text)
	for i, word := range words {
		if !md.active.MatchString(word) {
			continue
		}
		// A table ends a cell at any "|", even in a code span, unless it is escaped.
		word = strings.NewReplacer("`", "'", `\|`, "/\\|", "|", `\|`).Replace(word)
		words[i] = "`" + word + "`"
	}
	return strings.Join(words, " ")
}

func (md *markdown) quotes(texts []string) {
	for _, text := range texts {
		md.line("> %s\n", text)
	}
}

// block writes lines of a diff. None can close the fence, as each has its sign.
func (md *markdown) block(lines []string) {
	md.WriteString("```diff\n")
	for _, line := range lines {
		md.WriteString(term.Clean(line) + "\n")
	}
	md.WriteString("```\n\n")
}

func (md *markdown) writeTo(w io.Writer) error {
	_, err := io.WriteString(w, md.String())
	return err
}
