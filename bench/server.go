package main

import (
	"bufio"
	"cmp"
	"context"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"log"
	"maps"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"
)

// A server serves one site on loopback, and logs each request as
// "END DURATION STATUS TARGET", with times in seconds.
type server struct {
	url   string // of the start page
	log   string
	ca    string // the certificate's file, for https
	pages int    // how many a crawl must fetch, if that is known
	stop  func()
}

// serve starts the site of that name.
func (b *bench) serve(ctx context.Context, name string) (*server, error) {
	if name == "react" || name == "chrome" {
		if err := buildApps(ctx); err != nil {
			return nil, err
		}
	}
	switch name {
	case "jdk":
		return b.nginx(jdkDocs, "/index.html", 0)
	case "python":
		return b.nginx(pythonDocs, "/index.html", 0)
	case "react":
		return b.nginx(shopFiles, "/", 200)
	}
	sites := b.sites()
	if s, ok := sites[name]; ok {
		return b.generate(s)
	}
	return nil, fmt.Errorf("there is no site %q; there are jdk python react %s", name, strings.Join(slices.Sorted(maps.Keys(sites)), " "))
}

const nginxConfig = `daemon off; master_process off; pid nginx.pid;
events { worker_connections 4096; }
http {
	types { text/html html; text/css css; text/javascript js; application/json json; application/xml xml;
		image/svg+xml svg; image/png png; image/gif gif; text/plain txt; }
	default_type application/octet-stream;
	log_format bench '$msec $request_time $status $request_uri';
	access_log access.log bench;
	client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .; uwsgi_temp_path .; scgi_temp_path .;
	sendfile on; tcp_nopush on; keepalive_requests 1000000; log_not_found off;
	server { listen %s; root %q; }
}`

func (b *bench) nginx(root, start string, pages int) (*server, error) {
	root, err := filepath.Abs(root)
	if err != nil {
		return nil, err
	}
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	free.Close()
	if err := os.WriteFile(b.path("nginx.conf"), fmt.Appendf(nil, nginxConfig, free.Addr(), root), 0o600); err != nil {
		return nil, err
	}
	os.Remove(b.path("nginx.pid"))
	cmd := exec.Command("nginx", "-p", b.tmp, "-c", "nginx.conf", "-e", "stderr")
	cmd.Stderr, cmd.SysProcAttr = os.Stderr, &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	stop := func() { _, _ = cmd.Process.Kill(), cmd.Wait() }
	for range 500 {
		if _, err := os.Stat(b.path("nginx.pid")); err == nil { // written once it listens
			return &server{url: "http://" + free.Addr().String() + start, log: b.path("access.log"), pages: pages, stop: stop}, nil
		}
		time.Sleep(10 * time.Millisecond)
	}
	stop()
	return nil, errors.New("nginx did not start")
}

func (b *bench) generate(s *site) (*server, error) {
	file, err := os.CreateTemp(b.tmp, "access")
	if err != nil {
		return nil, err
	}
	file.Close()
	if file, err = os.OpenFile(file.Name(), os.O_WRONLY|os.O_APPEND, 0); err != nil {
		return nil, err
	}
	s.prepare()
	ts := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		start := time.Now()
		status := s.serve(w, r)
		fmt.Fprintf(file, "%.6f %.6f %d %s\n", seconds(time.Now()), time.Since(start).Seconds(), status, r.RequestURI)
	}))
	ts.Config.ErrorLog = log.New(io.Discard, "", 0)
	srv := &server{log: file.Name(), pages: s.pages, stop: func() { ts.Close(); file.Close() }}
	if ts.EnableHTTP2 = s.http2; s.http2 {
		ts.StartTLS()
		srv.ca = b.path("ca.pem")
		err = os.WriteFile(srv.ca, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: ts.Certificate().Raw}), 0o600)
	} else {
		ts.Start()
	}
	srv.url = ts.URL + "/"
	return srv, err
}

func seconds(t time.Time) float64 { return float64(t.UnixMicro()) / 1e6 }

func (s *server) tiptoeFlags() []string {
	if s.ca != "" {
		return []string{"--no-third-party", "--ca-file", s.ca}
	}
	return []string{"--no-third-party"}
}

// A hit is one line of the log.
type hit struct {
	start, end float64
	status     int
	target     string
}

func (h hit) isPage() bool {
	path, _, _ := strings.Cut(h.target, "?")
	return (h.status == http.StatusOK || h.status == http.StatusNotModified) &&
		(strings.HasSuffix(path, "/") || strings.HasSuffix(path, ".html"))
}

// takeHits empties the log, and returns its requests in the order of arrival.
func (s *server) takeHits() ([]hit, error) {
	file, err := os.Open(s.log)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var hits []hit
	lines := bufio.NewScanner(file)
	for lines.Scan() {
		if f := strings.Fields(lines.Text()); len(f) == 4 {
			hits = append(hits, hit{number(f[0]) - number(f[1]), number(f[0]), int(number(f[2])), f[3]})
		}
	}
	slices.SortFunc(hits, func(a, b hit) int { return cmp.Compare(a.start, b.start) })
	return hits, errors.Join(lines.Err(), os.Truncate(s.log, 0))
}

// pagesOf returns the distinct pages among hits, sorted.
func pagesOf(hits []hit) []string {
	var pages []string
	for _, h := range hits {
		if h.isPage() {
			pages = append(pages, h.target)
		}
	}
	slices.Sort(pages)
	return slices.Compact(pages)
}
