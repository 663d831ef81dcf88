// Package site is a web application in a module of its own, whose tests audit it.
package site

import (
	"html/template"
	"net/http"
)

const layout = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<title>{{.Title}}</title>
<script src="/static/app.js"></script>
<nav><a href="/">Home</a> <a href="/prices">Prices</a></nav>
<h1>{{.Title}}</h1>
<p>{{.Text}}</p>`

// New returns the application, which serves the given robots.txt.
func New(robots string) http.Handler {
	mux, page := http.NewServeMux(), template.Must(template.New("").Parse(layout))
	for pattern, data := range map[string]struct{ Title, Text string }{
		"/{$}":    {"Bicycle repairs", "Bring your bicycle in before noon, and ride it home the same evening."},
		"/prices": {"Prices", "A puncture costs ten, new brake pads fifteen, and a full service sixty."},
	} {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, _ *http.Request) { _ = page.Execute(w, data) })
	}
	for path, text := range map[string]string{"/robots.txt": robots, "/static/app.js": "// app"} {
		mux.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte(text)) })
	}
	return mux
}
