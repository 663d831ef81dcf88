package render

import (
	"fmt"
	"io"
	"os"
	"os/exec"
)

// A janitor owns a browser's profile folder. It is a shell that waits for the
// end of its input, then ends the browser and removes the folder. The system
// closes that input when this program ends, so it works after kill -9 too.
type janitor struct {
	dir   string
	cmd   *exec.Cmd
	input io.WriteCloser
}

func startJanitor() (*janitor, error) {
	dir, err := os.MkdirTemp("", "tiptoe-chrome-")
	if err != nil {
		return nil, fmt.Errorf("making a folder for Chrome's profile: %w", err)
	}
	j := &janitor{dir: dir, cmd: janitorCommand(dir)}
	if j.input, err = j.cmd.StdinPipe(); err == nil {
		err = j.cmd.Start()
	}
	if err != nil {
		os.Remove(dir)
		return nil, fmt.Errorf("starting the shell that cleans up after Chrome: %w", err)
	}
	return j, nil
}

// watch names the browser's process.
func (j *janitor) watch(p *os.Process) {
	fmt.Fprintln(j.input, p.Pid)
}

// clean has the janitor do its work now.
func (j *janitor) clean() error {
	fmt.Fprintln(j.input)
	j.input.Close()
	_ = j.cmd.Wait() // all that matters is whether the folder is gone
	return os.RemoveAll(j.dir)
}
