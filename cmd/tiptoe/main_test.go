package main

import (
	"io"
	"net/http"
	"strings"
	"testing"
)

func TestEveryCommandHasAnExample(t *testing.T) {
	a := &app{}
	a.all = a.flags()
	for _, cmd := range a.root().Commands() {
		if !strings.Contains(cmd.Example, "tiptoe "+cmd.Name()) {
			t.Errorf("%s has the example %q", cmd.Name(), cmd.Example)
		}
	}
}

func TestStrayBytesFromAServerAreNotPrinted(t *testing.T) {
	site := newServer(t).guards(func(w http.ResponseWriter, _ *http.Request) bool {
		conn, _, _ := http.NewResponseController(w).Hijack()
		defer conn.Close()
		_, _ = io.WriteString(conn, "HTTP/1.1 404 Not Found\r\nContent-Length: 0\r\n\r\nSet-Cookie: session=hunter4\r\n")
		return false
	})
	newShell(t).crawl(site.URL).lacks("hunter4", "Unsolicited")
}
