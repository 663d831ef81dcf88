package shell_test

import (
	"bytes"
	"image"
	"image/png"
	"strings"
	"testing"
	"time"

	"github.com/tiptoe-crawler/tiptoe/internal/pagetest"
	"github.com/tiptoe-crawler/tiptoe/report/shell"
)

const hostile = `</script><img src=x onerror="window.ran=1"><!--`

// gallery has every part, with hostile text wherever text goes.
func gallery(t *testing.T) *shell.Page {
	var shot bytes.Buffer
	if err := png.Encode(&shot, image.NewGray(image.Rect(0, 0, 400, 900))); err != nil {
		t.Fatal(err)
	}
	figures := []shell.Figure{{Label: hostile, Value: 1200, Tone: shell.Error, View: "table"}, {Label: "b", Value: 3}}
	rows := [][]any{{"=1+1", -5, shell.URL("javascript:window.ran=1")}, {hostile, nil, shell.Time(time.Unix(1, 0))}}
	for i := range 120 {
		rows = append(rows, []any{shell.Badge(shell.Good, "row"), i, shell.URL("https://example.com/" + strings.Repeat("a", i))})
	}
	return &shell.Page{Title: hostile, Subtitle: hostile, Plain: hostile, Origin: "https://example.com", Views: []shell.View{
		{ID: "parts", Label: "Parts", Parts: []any{
			shell.Verdict(shell.Warning, hostile, hostile), shell.Tiles(figures...), shell.Notice(shell.Note, hostile),
			shell.Columns(shell.Section("Bars", shell.Bars(figures...)), shell.Section("Days", shell.Timeline(figures...))),
			shell.Section(hostile, shell.Heading(hostile), shell.P(shell.Muted(hostile), shell.Code(hostile)), shell.Fix(hostile),
				shell.Facts("a", hostile, "absent", ""), shell.Fold(hostile, shell.Pre(hostile)),
				shell.List(shell.Entry(shell.Badge(shell.Error, "error"), "table", hostile, hostile, shell.P(hostile))),
				shell.Shots(shell.Shot{Label: hostile, PNG: shot.Bytes()}), shell.Diff(hostile, "-a\n+"+hostile, "whole")),
			shell.Section("Nothing", shell.Tiles(), shell.Bars(), shell.Timeline(), shell.Shots(), shell.List(), shell.Facts(), shell.Table("none", []shell.Column{}, nil)),
		}},
		{ID: "table", Label: "Table", Count: len(rows), Parts: []any{
			shell.Section("Table", shell.Table("t", []shell.Column{{Label: "Text"}, {Label: "N", Numeric: true}, {Label: "URL", Wide: true}}, rows)),
		}},
	}}
}

func TestParts(t *testing.T) {
	tab := pagetest.Open(t, gallery(t).Write)
	for _, view := range []string{"parts", "table"} {
		tab.Go(view)
		tab.Shows(hostile)
		tab.Is(`!window.ran && !document.querySelector("img[src=x], a:not([href^='#'], [href^='https://'])")`, true)
		tab.Inspect()
	}
}

func TestAnOriginWithinAURLStays(t *testing.T) {
	page := &shell.Page{Title: "URLs", Origin: "https://example.com", Views: []shell.View{{ID: "urls", Parts: []any{
		shell.P("own ", shell.URL("https://example.com/in?next=https://example.com/")),
		shell.P("other ", shell.URL("https://b.example/https://example.com/a")),
	}}}}
	pagetest.Open(t, page.Write).Shows("own /in?next=https://example.com/", "other https://b.example/https://example.com/a")
}

func TestTable(t *testing.T) {
	tab := pagetest.Open(t, gallery(t).Write)
	tab.Click("nav a", "Table")
	tab.Shows("1–50 of 122 rows")
	tab.Click("button", "Next")
	tab.Shows("51–100 of 122 rows")
	tab.Click("th button", "N")
	tab.Is(`document.querySelector("td.numeric").textContent`, "119")
	tab.Eval(`document.body.dispatchEvent(new KeyboardEvent("keydown", {key: "/", bubbles: true}))`)
	tab.Type("1+1")
	tab.Shows("1 row")
	if got, want := tab.Download(), "Text,N,URL\n'=1+1,-5,javascript:window.ran=1\n"; got != want {
		t.Errorf("CSV is %q, want %q", got, want)
	}
	tab.Click("nav a", "Parts")
	tab.Back()
	tab.Is(`document.querySelector("input").value + " " + document.querySelectorAll("tbody tr").length`, "1+1 1")
}

func TestCopy(t *testing.T) {
	tab := pagetest.Open(t, gallery(t).Write)
	tab.Is(`(navigator.clipboard.writeText = async (text) => (window.copied = text), true)`, true)
	tab.Click("button", "Copy the whole file")
	tab.Is(`window.copied`, "whole")
}
