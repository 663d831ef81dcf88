package main_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/tiptoe-crawler/tiptoe/store"
)

// A server is a site on loopback that remembers its requests. A page is its
// content, or a status with perhaps a Location: "301 /new".
type server struct {
	*httptest.Server

	mu       sync.Mutex
	pages    map[string]string
	guard    func(http.ResponseWriter, *http.Request) bool // reports whether to go on to the page
	requests []*http.Request
}

func newServer(t *testing.T) *server { return startServer(t, httptest.NewServer) }

func startServer(t *testing.T, start func(http.Handler) *httptest.Server) *server {
	s := &server{}
	s.Server = start(s)
	t.Cleanup(s.Close)
	return s
}

func (s *server) serves(pages map[string]string) *server {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.pages = pages
	return s
}

func (s *server) guards(guard func(http.ResponseWriter, *http.Request) bool) *server {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.guard = guard
	return s
}

func (s *server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	s.requests = append(s.requests, r)
	page, ok := s.pages[r.URL.Path]
	guard := s.guard
	s.mu.Unlock()
	if guard != nil && !guard(w, r) {
		return
	}
	first, location, _ := strings.Cut(page, " ")
	if status, err := strconv.Atoi(first); err == nil {
		w.Header().Set("Location", location)
		w.WriteHeader(status)
	} else if ok {
		types := map[string]string{"": "text/html", ".js": "text/javascript", ".css": "text/css", ".xml": "text/xml", ".txt": "text/plain"}
		w.Header().Set("Content-Type", types[filepath.Ext(r.URL.Path)])
		fmt.Fprint(w, page)
	} else {
		http.NotFound(w, r)
	}
}

// named is the server's origin under a host name.
func (s *server) named(host string) string {
	return strings.Replace(s.URL, "127.0.0.1", host+".localhost", 1)
}

// twins returns an https origin and its http twin, both of which lead to the server.
func (s *server) twins() (secure, plain string) {
	return strings.Replace(s.named("shop"), "http:", "https:", 1), s.named("shop")
}

// log returns the requests since it was last called.
func (s *server) log() []*http.Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	requests := s.requests
	s.requests = nil
	return requests
}

// paths is log, as sorted paths with spaces between.
func (s *server) paths() string {
	var paths []string
	for _, r := range s.log() {
		paths = append(paths, r.URL.Path)
	}
	slices.Sort(paths)
	return strings.Join(paths, " ")
}

// staging guards a site as staging sites are: a password, and noindex on every answer.
func staging(w http.ResponseWriter, r *http.Request) bool {
	if user, password, _ := r.BasicAuth(); user+":"+password != login {
		w.Header().Set("WWW-Authenticate", "Basic")
		w.WriteHeader(http.StatusUnauthorized)
		return false
	}
	w.Header().Set("X-Robots-Tag", "noindex")
	return true
}

// Every secret has "hunter" in it.
const (
	login   = "qa:hunter2"
	secrets = `hunter|cWE6aHVudGVyMg`
)

func html(title string, rest ...string) string {
	return "<!doctype html><title>" + title + "</title>" + strings.Join(rest, "") + "<h1>" + title + "</h1>"
}

func links(urls ...string) (html string) {
	for _, url := range urls {
		html += `<a href="` + url + `">more</a> `
	}
	return html
}

func urlset(urls ...string) string {
	return `<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9"><url><loc>` +
		strings.Join(urls, "</loc></url><url><loc>") + "</loc></url></urlset>"
}

// A shell runs the built command in a folder of its own.
type shell struct {
	*testing.T
	dir, tmp string
	env      []string
	stdin    io.Reader // for the next command
}

func newShell(t *testing.T) *shell {
	t.Parallel()
	sh := &shell{T: t, dir: t.TempDir()}
	// Chrome's sockets need a shorter path than TempDir gives.
	sh.tmp, _ = os.MkdirTemp("", "t")
	t.Cleanup(func() { os.RemoveAll(sh.tmp) })
	return sh
}

func (sh *shell) write(name, content string) {
	path := filepath.Join(sh.dir, name)
	sh.check(os.MkdirAll(filepath.Dir(path), 0o755))
	sh.check(os.WriteFile(path, []byte(content), 0o644))
}

func (sh *shell) check(err error) {
	if sh.Helper(); err != nil {
		sh.Fatal(err)
	}
}

func (sh *shell) command(args ...string) *exec.Cmd {
	cmd := exec.CommandContext(sh.Context(), "tiptoe", args...)
	cmd.Dir, cmd.Stdin, sh.stdin = sh.dir, sh.stdin, nil
	cmd.Env = slices.Concat(os.Environ(), []string{"TMPDIR=" + sh.tmp, "HTTP_PROXY=", "HTTPS_PROXY=", "NO_PROXY=", "no_proxy="}, sh.env)
	return cmd
}

type output struct {
	*testing.T
	stdout, stderr string
}

// run wants that exit code, and no secret in what is printed.
func (sh *shell) run(code int, args ...string) output {
	sh.Helper()
	var stdout, stderr strings.Builder
	cmd := sh.command(args...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState.ExitCode() != code {
		sh.Fatalf("tiptoe %s: %v, want exit code %d\n%s%s", strings.Join(args, " "), err, code, &stdout, &stderr)
	}
	return output{sh.T, stdout.String(), stderr.String()}.lacks(secrets)
}

func (sh *shell) crawl(args ...string) output {
	sh.Helper()
	return sh.run(0, append([]string{"crawl", "--dir", "crawl", "--fail-on", "never"}, args...)...)
}

func (o output) has(patterns ...string) output   { o.Helper(); return o.match(true, patterns) }
func (o output) lacks(patterns ...string) output { o.Helper(); return o.match(false, patterns) }

func (o output) match(want bool, patterns []string) output {
	o.Helper()
	for _, pattern := range patterns {
		if regexp.MustCompile("(?m)"+pattern).MatchString(o.stdout+o.stderr) != want {
			o.Errorf("matching %q is %t in:\n%s%s", pattern, !want, o.stdout, o.stderr)
		}
	}
	return o
}

// column returns one field of JSON Lines, by another.
func (o output) column(key, field string) map[string]string {
	values := map[string]string{}
	for line := range strings.Lines(o.stdout) {
		var row map[string]any
		if err := json.Unmarshal([]byte(line), &row); err != nil {
			o.Fatal(err)
		}
		values[fmt.Sprint(row[key])] = fmt.Sprint(row[field])
	}
	return values
}

func (sh *shell) pages(field string) map[string]string {
	sh.Helper()
	return sh.run(0, "export", "pages", "--dir", "crawl", "--format", "jsonl").column("url", field)
}

func (sh *shell) equal(got, want any) {
	if sh.Helper(); fmt.Sprint(got) != fmt.Sprint(want) {
		sh.Errorf("got  %v\nwant %v", got, want)
	}
}

// keptNoSecret searches the crawl's files, and what is compressed in them.
func (sh *shell) keptNoSecret() {
	sh.Helper()
	dir, kept := filepath.Join(sh.dir, "crawl"), new(bytes.Buffer)
	sh.check(filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(path)
		fmt.Fprintf(kept, "%s %s", entry.Name(), data)
		return err
	}))
	st, err := store.Open(dir)
	sh.check(err)
	defer st.Close()
	run, err := st.Run(0)
	sh.check(err)
	for rec, err := range st.Records(run.Number) {
		sh.check(err)
		for _, blob := range []store.Blob{rec.Header, rec.Body, rec.Facts, rec.Sitemap, rec.Render.HTML, rec.Render.Facts, rec.Render.Details} {
			data, err := st.Bytes(blob)
			sh.check(err)
			kept.Write(data)
		}
	}
	if found := regexp.MustCompile(".{0,40}(" + secrets + ")").Find(kept.Bytes()); found != nil {
		sh.Errorf("the crawl keeps a secret: %q", found)
	}
}
