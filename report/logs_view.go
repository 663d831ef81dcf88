package report

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"time"

	"github.com/tiptoe-crawler/tiptoe/botlog"
	"github.com/tiptoe-crawler/tiptoe/internal/english"
	"github.com/tiptoe-crawler/tiptoe/report/shell"
)

// LogURLs is how many URLs each list of the logs' view has.
const LogURLs = 100

const (
	logDays  = 400 // in a chart at most, so that one stray date cannot flatten it
	openBots = 3   // the rest are folded
)

func logsView(s *botlog.Summary) shell.View {
	var genuine, unknown, fake int
	var all [][]any
	for _, b := range s.Bots {
		genuine, unknown, fake = genuine+b.Genuine, unknown+b.Unknown, fake+b.Fake
		all = append(all, []any{b.Name, b.Genuine, b.Unknown, b.Fake})
	}
	parts := []any{
		shell.Tiles(shell.Figure{Label: "genuine hits", Value: genuine}, shell.Figure{Label: "unknown", Value: unknown},
			shell.Figure{Label: "fake", Value: fake}),
		shell.P(shell.Muted(fmt.Sprintf("%s, compared with run %d. A bot's figures leave out its fake hits.", logScope(s), s.Run))),
		shell.P(shell.Muted(fmt.Sprintf("Lists end at %d URLs, and charts go back %d days. ", LogURLs, logDays), shell.Code("tiptoe logs --format json"), " has all.")),
	}
	for _, caveat := range LogsCaveats(s) {
		parts = append(parts, shell.Notice(shell.Warning, caveat))
	}
	parts = append(parts, shell.Section("Hits by bot", shell.Table("bots", []shell.Column{
		{Label: "Bot", Wide: true}, {Label: "Genuine", Numeric: true}, {Label: "Unknown", Numeric: true}, {Label: "Fake", Numeric: true},
	}, all), impostorsFold(s)))
	var folded []any
	for i, b := range s.Bots {
		switch {
		case b.Hits() == 0:
		case i < openBots:
			parts = append(parts, shell.Section(b.Name, botParts(s, b)...))
		default:
			folded = append(folded, shell.Fold(b.Name, botParts(s, b)...))
		}
	}
	if len(folded) > 0 {
		parts = append(parts, shell.Section("Other bots", folded...))
	}
	return shell.View{ID: "bots", Label: "Bots", Parts: parts}
}

func impostorsFold(s *botlog.Summary) any {
	if len(s.Impostors) == 0 {
		return nil
	}
	var list [][]any
	for _, i := range s.Impostors {
		list = append(list, []any{i.IP.String(), i.Hostname, i.Hits})
	}
	return shell.Fold("The busiest fake bots", shell.Table("fakes", []shell.Column{
		{Label: "Address"}, {Label: "Its reverse name", Wide: true}, {Label: "Hits", Numeric: true},
	}, list))
}

func botParts(s *botlog.Summary, b *botlog.Bot) (content []any) {
	var statuses []shell.Figure
	for _, status := range slices.Sorted(maps.Keys(b.Statuses)) {
		tone := map[int]shell.Tone{3: shell.Warning, 4: shell.Error, 5: shell.Error}[status/100]
		if status == http.StatusNotModified {
			tone = shell.Neutral
		}
		statuses = append(statuses, shell.Figure{Label: strconv.Itoa(status) + " " + http.StatusText(status), Value: b.Statuses[status], Tone: tone})
	}
	if days := dailyHits(s, b); len(days) > 1 {
		content = append(content, shell.Heading("Hits per day"), shell.Timeline(days...))
	}
	content = append(content, shell.Columns(shell.Facts(
		"Hits", fmt.Sprintf("%s mobile, %s desktop", english.Number(b.Mobile), english.Number(b.Desktop)),
		"Not modified", fmt.Sprintf("%d%%", percent(b.NotModified)),
		"Pages served", b.Pages,
		"Passes per page", fmt.Sprintf("%.1f", b.Passes)), shell.Bars(statuses...)))
	for i, list := range logLists(b, LogURLs) {
		content = append(content, shell.Fold(list.title, logTable(fmt.Sprintf("%s-%d", b.Name, i+1), list)))
	}
	return content
}

// dailyHits covers the time of the logs, the days with no hit included.
func dailyHits(s *botlog.Summary, b *botlog.Bot) []shell.Figure {
	hits := map[string]int{}
	for _, day := range b.Days {
		hits[day.Date] = day.Hits
	}
	start := min(s.First.Format(time.DateOnly), b.Days[0].Date)
	day, _ := time.Parse(time.DateOnly, max(s.Last.Format(time.DateOnly), b.Days[len(b.Days)-1].Date))
	var figures []shell.Figure
	for ; len(figures) < logDays && day.Format(time.DateOnly) >= start; day = day.AddDate(0, 0, -1) {
		figures = append(figures, shell.Figure{Label: day.Format("2 Jan 2006"), Value: hits[day.Format(time.DateOnly)]})
	}
	slices.Reverse(figures)
	return figures
}

func logTable(name string, list logList) shell.Part {
	columns := []shell.Column{
		{Label: "URL", Wide: true}, {Label: "Hits", Numeric: true}, {Label: "Last answer"},
		{Label: "Last visit", Minor: true}, {Label: "Last download", Minor: true},
	}
	if list.urls[0].Hits == 0 {
		columns = columns[:1]
	}
	var lines [][]any
	for _, u := range list.urls {
		answer := strconv.Itoa(u.Status)
		if u.BlockedBy != nil {
			answer += "; " + u.BlockedBy.String()
		}
		lines = append(lines, []any{shell.URL(u.URL), list.hits(u), answer, shell.Time(u.LastVisit), shell.Time(u.LastDownload)}[:len(columns)])
	}
	return shell.Table(name, columns, lines)
}
