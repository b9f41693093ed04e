package testenv

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"syscall"
	"testing"

	h "stoker.dev/stoker/test/harness"
)

// Process is a real program that runs as a server.
type Process struct {
	MetricsAddress, ProbeAddress string
	log                          h.Output
	// Stop ends the process and waits for it. It may be called more than once.
	Stop func()
}

// Start runs a program until Stop is called or the test ends. The program must exit cleanly on SIGTERM.
func (p *Process) Start(t *testing.T, env []string, program string, args ...string) {
	command := exec.CommandContext(context.Background(), program, args...)
	command.Stderr = &p.log
	command.Env = append(os.Environ(), env...)
	h.Check(t, command.Start())
	p.Stop = sync.OnceFunc(func() {
		if err := errors.Join(command.Process.Signal(syscall.SIGTERM), command.Wait()); err != nil || t.Failed() {
			t.Errorf("%s %s ended with %v, and logged:\n%s", filepath.Base(program), args[0], err, &p.log)
		}
	})
	t.Cleanup(p.Stop)
}

// StopAfterLog waits until the process has logged the phrases, and stops it. The wait is needed because the effect of
// a step can show before the step is logged.
func (p *Process) StopAfterLog(t *testing.T, phrases ...string) {
	t.Helper()
	h.Eventually(t, func() error {
		if phrase := MissingPhrase(p.log.String(), phrases); phrase != "" {
			return errors.New("the log does not say " + phrase)
		}
		return nil
	})
	p.Stop()
}
