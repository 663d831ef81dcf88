//go:build !windows

package render

import (
	"os/exec"
	"syscall"
)

// janitorScript kills the browser's process group, which also holds its
// helpers and any wrapper script. If it never learns the group, it gives the
// browser time to notice its closed pipe. A dying helper may still write a
// file, so it tries a second time to remove the folder.
const janitorScript = `trap '' HUP INT TERM
read -r group || sleep 2
[ -z "$group" ] || { read -r _; kill -s KILL -- "-$group"; }
rm -rf "$1" || { sleep 1; rm -rf "$1"; }`

func janitorCommand(dir string) *exec.Cmd {
	cmd := exec.Command("/bin/sh", "-c", janitorScript, "tiptoe-janitor", dir)
	detach(cmd)
	return cmd
}

// detach gives a command its own process group, which Ctrl-C does not reach.
func detach(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
}
