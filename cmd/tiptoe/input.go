package main

import (
	"bufio"
	"io"
	"time"

	"github.com/tiptoe-crawler/tiptoe/report/term"
)

// inputWait is how long a silent standard input may take to begin.
const inputWait = 2 * time.Second

// readInput reads a file as openInput names it. It stops one byte past the
// limit, which shows the next reader that there was more.
func (a *app) readInput(path string, limit int64) ([]byte, error) {
	in, err := a.openInput(path)
	if err != nil {
		return nil, err
	}
	defer in.Close()
	return io.ReadAll(io.LimitReader(in, limit+1))
}

// hasInput reports whether something comes on standard input. CI jobs and ssh
// leave a pipe open there that nobody ever writes to.
func (a *app) hasInput() bool {
	if term.IsTerminal(a.stdin) {
		return false
	}
	in, began := bufio.NewReader(a.stdin), make(chan bool, 1)
	go func() {
		_, err := in.Peek(1)
		began <- err == nil
	}()
	select {
	case ok := <-began:
		a.stdin = in
		return ok
	case <-time.After(inputWait):
		a.notice("Nothing came on standard input within " + inputWait.String() + ". To wait for it, give - as the URL.")
		return false
	}
}
