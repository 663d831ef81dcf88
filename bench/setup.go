package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
)

const (
	jdkDocs    = "/usr/share/doc/openjdk-17-doc/api"
	pythonDocs = "/usr/share/doc/python3.11/html"
	shopFiles  = "apps/out/shop"
)

func needs(chosen []benchmark) []string {
	var packages []string
	for _, m := range chosen {
		packages = append(packages, m.needs...)
	}
	slices.Sort(packages)
	return slices.Compact(packages)
}

func isInstalled(pkg string) bool {
	var err error
	switch pkg {
	case "openjdk-17-doc":
		_, err = os.Stat(jdkDocs)
	case "python3.11-doc":
		_, err = os.Stat(pythonDocs)
	case "nodejs":
		_, err = exec.LookPath("node")
	default:
		_, err = exec.LookPath(pkg)
	}
	return err == nil
}

// prepare builds and installs what the chosen benchmarks run.
func (b *bench) prepare(ctx context.Context, chosen []benchmark) error {
	if err := os.Setenv("PATH", os.Getenv("PATH")+":/usr/sbin"); err != nil { // where nginx is
		return err
	}
	missing := slices.DeleteFunc(needs(chosen), func(pkg string) bool { return b.skips(pkg) || isInstalled(pkg) })
	if len(missing) > 0 {
		return fmt.Errorf("some Debian packages are missing: apt install %s", strings.Join(missing, " "))
	}
	log.Print("building")
	if err := execute(ctx, "..", "go", "build", "-o", b.path("tiptoe"), "./cmd/tiptoe"); err != nil {
		return err
	}
	if err := execute(ctx, ".", "go", "build", "-o", b.tmp, "./peers/colly", "./library"); err != nil {
		return err
	}
	if slices.Contains(needs(chosen), "npm") {
		if err := npmInstall(ctx, "peers"); err != nil {
			return err
		}
	}
	return adoptOrphans()
}

// npmInstall installs a folder's packages, unless they are there at the pinned versions.
func npmInstall(ctx context.Context, dir string) error {
	if output("npm", "ls", "--prefix", dir) != "" {
		return nil
	}
	log.Printf("installing the npm packages of %s", dir)
	return execute(ctx, dir, "npm", "install", "--no-audit", "--no-fund")
}

func buildApps(ctx context.Context) error {
	if err := npmInstall(ctx, "apps"); err != nil {
		return err
	}
	return execute(ctx, "apps", "node", "build.js")
}

func execute(ctx context.Context, dir, program string, args ...string) error {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, os.Stderr, os.Stderr
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("%s: %w", cmd, err)
	}
	return nil
}

// output is what a program prints, or nothing if it fails.
func output(program string, args ...string) string {
	out, err := exec.Command(program, args...).Output()
	if err != nil {
		return ""
	}
	return strings.TrimSpace(string(out))
}

// path names a file in the scratch folder.
func (b *bench) path(name string) string { return filepath.Join(b.tmp, name) }

func hardware() string {
	return fmt.Sprintf("%d cores of %s, %.0f GB, Linux %s", runtime.NumCPU(), find("/proc/cpuinfo", `model name\s*: (.*)`),
		number(find("/proc/meminfo", `MemTotal:\s*(\d+)`))/1e6, find("/proc/sys/kernel/osrelease", `([\d.]+)`))
}

func versions(packages []string) string {
	list := []string{"tiptoe " + output("git", "describe", "--always", "--dirty"), runtime.Version(), "colly " + find("go.mod", `colly/v2 v(\S+)`)}
	for _, pkg := range packages {
		switch pkg {
		case "nodejs":
			list = append(list, "node "+output("node", "--version"))
		case "npm":
			for _, peer := range []string{"@spider-rs/spider-rs", "puppeteer-core", "@crawlee/puppeteer"} {
				list = append(list, peer+" "+find("peers/package.json", `"`+peer+`": "(.*)"`))
			}
		default:
			version, _, _ := strings.Cut(output("dpkg-query", "--show", "--showformat=${Version}", pkg), "-")
			list = append(list, pkg+" "+version)
		}
	}
	return strings.Join(list, ", ")
}

// find returns the pattern's group from a file.
func find(file, pattern string) string {
	text, _ := os.ReadFile(file)
	if match := regexp.MustCompile(pattern).FindSubmatch(text); match != nil {
		return string(match[1])
	}
	return "unknown"
}
