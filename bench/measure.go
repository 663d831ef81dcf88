package main

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// A usage is what one run of a program and all its descendants took.
type usage struct {
	start     time.Time
	wall, cpu float64 // seconds
	samples   []sample
}

// A sample is the memory in use at one time, in MB.
type sample struct {
	at       time.Time
	anon     float64 // of all processes
	children float64 // the part of anon that is not the program's own
	mapped   float64 // resident files of the process that has most, since Chrome's processes share theirs
}

func anon(s sample) float64     { return s.anon }
func children(s sample) float64 { return s.children }
func resident(s sample) float64 { return s.anon + s.mapped }

func (u usage) end() time.Time { return u.start.Add(time.Duration(u.wall * float64(time.Second))) }

func (u usage) peak(of func(sample) float64) float64 { return u.peakBetween(of, u.start, u.end()) }

func (u usage) peakBetween(of func(sample) float64, from, to time.Time) (most float64) {
	for _, s := range u.samples {
		if !s.at.Before(from) && !s.at.After(to) {
			most = max(most, of(s))
		}
	}
	return most
}

// adoptOrphans makes processes that outlive their parent ours, so that their
// memory and CPU time count and none is left behind.
func adoptOrphans() error { return unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) }

// measure runs a program, with its standard output in the scratch file "stdout".
func (b *bench) measure(ctx context.Context, argv ...string) (usage, error) {
	stdout, err := os.Create(b.path("stdout"))
	if err != nil {
		return usage{}, err
	}
	defer stdout.Close()
	stderr, err := os.Create(b.path("stderr"))
	if err != nil {
		return usage{}, err
	}
	defer stderr.Close()

	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = stdout, stderr, time.Minute
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	cmd.Env = slices.DeleteFunc(append(os.Environ(), "TMPDIR="+b.tmp), namesProxy)
	t, cpu := newTree(), childrenCPU()
	u := usage{start: time.Now()}
	if err := cmd.Start(); err != nil {
		return u, err
	}
	done, samples := make(chan struct{}), make(chan []sample)
	go func() { samples <- t.watch(cmd.Process.Pid, done) }()
	err = cmd.Wait()
	u.wall = time.Since(u.start).Seconds()
	close(done)
	u.samples = <-samples
	t.reap()
	u.cpu = childrenCPU() - cpu
	if err != nil {
		said, _ := os.ReadFile(stderr.Name())
		return u, fmt.Errorf("%w: %s", err, bytes.TrimSpace(said[max(0, len(said)-300):]))
	}
	return u, nil
}

// namesProxy finds the variables that would send a peer's requests off the machine.
func namesProxy(variable string) bool { return strings.Contains(strings.ToLower(variable), "_proxy=") }

func childrenCPU() float64 {
	var r syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_CHILDREN, &r) // fails only on bad arguments
	return float64(r.Utime.Nano()+r.Stime.Nano()) / 1e9
}

// A tree tells of each process whether it descends from this one and is newer
// than the tree, which leaves out nginx.
type tree map[int]bool

func newTree() tree {
	t := tree{}
	for _, pid := range processes() {
		t[pid] = false
	}
	return t
}

func processes() (pids []int) {
	entries, _ := os.ReadDir("/proc")
	for _, e := range entries {
		if pid, err := strconv.Atoi(e.Name()); err == nil {
			pids = append(pids, pid)
		}
	}
	return pids
}

// stat returns the fields of a file in /proc/PID that follow the process's name.
func stat(pid int, file string) []string {
	text, _ := os.ReadFile(fmt.Sprintf("/proc/%d/%s", pid, file))
	return strings.Fields(string(text[bytes.LastIndexByte(text, ')')+1:]))
}

func parent(pid int) int {
	if fields := stat(pid, "stat"); len(fields) > 1 {
		return int(number(fields[1]))
	}
	return 0
}

func (t tree) has(pid int) bool {
	if _, known := t[pid]; !known && pid != 0 {
		p := parent(pid)
		t[pid] = p == os.Getpid() || t.has(p)
	}
	return t[pid]
}

// watch samples often at first, for short programs, and then ten times a second.
func (t tree) watch(root int, done <-chan struct{}) (samples []sample) {
	mb := float64(os.Getpagesize()) / 1e6
	for start := time.Now(); ; {
		s := sample{at: time.Now()}
		for _, pid := range processes() {
			if !t.has(pid) {
				continue
			}
			if pages := stat(pid, "statm"); len(pages) > 2 {
				all, mapped := number(pages[1])*mb, number(pages[2])*mb
				s.anon, s.mapped = s.anon+all-mapped, max(s.mapped, mapped)
				if pid != root {
					s.children += all - mapped
				}
			}
		}
		samples = append(samples, s)
		select {
		case <-done:
			return samples
		case <-time.After(min(2*time.Millisecond+time.Since(start)/10, 100*time.Millisecond)):
		}
	}
}

// reap ends and waits for the orphans that a program left.
func (t tree) reap() {
	for found := true; found; {
		found = false
		for _, pid := range processes() {
			if t.has(pid) && parent(pid) == os.Getpid() {
				found = true
				_ = syscall.Kill(pid, syscall.SIGKILL) // it may have ended already
				_, _ = syscall.Wait4(pid, nil, 0, nil)
			}
		}
	}
}

// number reads a number that the kernel or a server wrote.
func number(s string) float64 {
	n, _ := strconv.ParseFloat(s, 64)
	return n
}
