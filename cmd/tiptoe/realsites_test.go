//go:build unix

package main

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

// underNginx serves a Debian documentation site while work runs, and returns
// the log: "TARGET STATUS TYPE" for each request.
func underNginx(t *testing.T, address, root, robots string, work func()) []string {
	dir := t.TempDir()
	conf := fmt.Sprintf(`daemon off; master_process off; pid pid; events {}
		http {
			types { text/html html; text/css css; text/javascript js; } default_type application/octet-stream;
			log_format plain '$request_uri $status $sent_http_content_type'; access_log log plain;
			client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .; uwsgi_temp_path .; scgi_temp_path .;
			server { listen %s; root %s; location = /robots.txt { types {} default_type text/plain; return 200 %q; } }
		}`, address, root, robots)
	if err := os.WriteFile(filepath.Join(dir, "conf"), []byte(conf), 0o644); err != nil {
		t.Fatal(err)
	}
	nginx := newProcess("nginx", "-p", dir, "-c", "conf", "-e", "stderr").begin(t)
	defer func() { _ = nginx.Process.Kill() }()
	for began := time.Now(); ; time.Sleep(10 * time.Millisecond) {
		if conn, err := net.Dial("tcp", address); err == nil {
			conn.Close()
			break
		} else if time.Since(began) > 30*time.Second {
			t.Fatal(err)
		}
	}
	work()
	_ = nginx.Process.Signal(syscall.SIGQUIT)
	nginx.end(t, 0, "")
	log, _ := os.ReadFile(filepath.Join(dir, "log"))
	return strings.Split(strings.TrimSpace(string(log)), "\n")
}

// needSite skips the test unless all is installed, and returns a free address.
func needSite(t *testing.T, root string) string {
	for _, program := range []string{"nginx", "wget2"} {
		if _, err := exec.LookPath(program); err != nil {
			t.Skip(err)
		}
	}
	if _, err := os.Stat(root); err != nil {
		t.Skip(err)
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	return listener.Addr().String()
}

func linesWith(log []string, pattern string) []string {
	wanted := regexp.MustCompile(pattern)
	return slices.Sorted(slices.Values(slices.DeleteFunc(slices.Clone(log), func(line string) bool { return !wanted.MatchString(line) })))
}

const pythonDocs = "/usr/share/doc/python3.11/html"

func TestRealSitesGiveThePagesThatWget2Gets(t *testing.T) {
	for _, root := range []string{"/usr/share/doc/postgresql-doc-15/html", pythonDocs} {
		t.Run(root, func(t *testing.T) {
			address, dir := needSite(t, root), t.TempDir()
			crawl := func() {
				newProcess("tiptoe", "crawl", address, "--dir", dir, "--no-third-party", "--fail-on", "never").end(t, 0, "")
			}
			theirs := underNginx(t, address, root, "", func() {
				_ = exec.Command("wget2", "-q", "-r", "-l", "0", "--no-proxy", "-P", t.TempDir(), "http://"+address+"/").Run() // it fails on a 404
			})
			first, second := underNginx(t, address, root, "", crawl), underNginx(t, address, root, "", crawl)

			got, want := linesWith(first, " 200 text/html"), slices.Compact(linesWith(theirs, " 200 text/html"))
			if !slices.Equal(got, want) || len(got) < 500 {
				t.Errorf("%d pages, and wget2 got %d", len(got), len(want))
			}
			if all := linesWith(first, ""); len(slices.Compact(all)) != len(first) {
				t.Error("a URL was requested twice")
			}
			if again := linesWith(second, " 200 "); len(again) != 1 || len(second) != len(first) {
				t.Errorf("the second run made %d requests, the first %d; it downloaded %q", len(second), len(first), again)
			}
		})
	}
}

func TestBlockedFilesOfARealSiteAreNamedAndNotRequested(t *testing.T) {
	address, dir := needSite(t, pythonDocs), t.TempDir()
	var summary string
	log := underNginx(t, address, pythonDocs, "User-agent: *\nDisallow: /_static/\n", func() {
		summary = newProcess("tiptoe", "crawl", address, "--dir", dir, "--no-third-party").end(t, 1, "")
	})
	if requested := linesWith(log, "^/_static/"); len(requested) > 0 {
		t.Errorf("requested: %q", requested)
	}
	for _, file := range []string{"doctools.js", "jquery.js", "pygments.css"} {
		if !regexp.MustCompile(`/_static/` + file + ` +5\d\d pages +line 2: Disallow: /_static/`).MatchString(summary) {
			t.Errorf("%s is not named in\n%s", file, summary)
		}
	}
}
