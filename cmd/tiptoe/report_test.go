package main_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// TestCIRecipe runs the commands of docs/ci.md as they stand.
func TestCIRecipe(t *testing.T) {
	sh := newShell(t)
	manual, err := os.ReadFile("../../docs/ci.md")
	sh.check(err)
	blocks := regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllStringSubmatch(string(manual), 2)
	recipe, accept := blocks[0][1], blocks[1][1]
	job := func(script string, code int) {
		t.Helper()
		sh.check(os.RemoveAll(filepath.Join(sh.dir, "crawl")))
		cmd := exec.CommandContext(t.Context(), "sh", "-c", script)
		cmd.Dir = sh.dir
		if out, _ := cmd.CombinedOutput(); cmd.ProcessState.ExitCode() != code {
			t.Fatalf("%s\nended with %v, want %d:\n%s", script, cmd.ProcessState, code, out)
		}
	}

	sh.write("dist/index.html", html("Home", links("/a", "/lost")))
	sh.write("dist/a.html", html("A"))
	job(accept, 0)
	job(recipe, 0)
	sh.write("dist/a.html", html("A", links("/lost")))
	job(recipe, 1)
	for name, want := range map[string]string{"tiptoe.md": "newly on /a", "tiptoe.xml": `failures="1"`, "crawl/report.html": "newly on /a"} {
		if text, err := os.ReadFile(filepath.Join(sh.dir, name)); !strings.Contains(string(text), want) {
			t.Errorf("%s lacks %q: %v", name, want, err)
		}
	}
}
