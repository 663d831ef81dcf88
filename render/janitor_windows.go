package render

import (
	"os"
	"os/exec"
	"syscall"
)

// janitorScript only removes the folder, trying for ten seconds while files
// are in use. Chrome ends when its pipe closes, and its helpers end with it.
const janitorScript = `findstr "^" >nul & for /l %i in (1,1,10) do @(` +
	`rmdir /s /q "%TIPTOE_PROFILE%" & (if not exist "%TIPTOE_PROFILE%" exit) & ping -n 2 127.0.0.1 >nul)`

func janitorCommand(dir string) *exec.Cmd {
	cmd := exec.Command("cmd.exe")
	cmd.Env = append(os.Environ(), "TIPTOE_PROFILE="+dir)
	detach(cmd)
	cmd.SysProcAttr.CmdLine = `cmd.exe /d /s /c "` + janitorScript + `"`
	return cmd
}

// detach gives a command its own process group, which Ctrl-C does not reach.
func detach(cmd *exec.Cmd) {
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = new(syscall.SysProcAttr)
	}
	cmd.SysProcAttr.CreationFlags |= syscall.CREATE_NEW_PROCESS_GROUP
}
