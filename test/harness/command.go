package harness

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
)

// User runs the stoker command as a person would, in a namespace unless Namespace is empty.
type User struct {
	T                             testing.TB
	Binary, Kubeconfig, Namespace string
}

// Command is a run of the stoker command that has been started.
type Command struct {
	*exec.Cmd
	t        testing.TB
	Out, Err Output
	done     chan struct{}
}

// Start starts a command, whose arguments are separated by spaces. The command ends with the test, at the latest.
func (u *User) Start(stdin, line string) *Command {
	u.T.Helper()
	c := &Command{t: u.T, done: make(chan struct{})}
	args := strings.Fields(line)
	if u.Namespace != "" {
		args = append(args, "-n", u.Namespace)
	}
	c.Cmd = exec.CommandContext(u.T.Context(), u.Binary, args...)
	c.Env = append(os.Environ(), "KUBECONFIG="+u.Kubeconfig)
	c.Dir = u.T.TempDir()
	c.Stdin, c.Stdout, c.Stderr = strings.NewReader(stdin), &c.Out, &c.Err
	Check(u.T, c.Start())
	go func() { _ = c.Wait(); close(c.done) }()
	u.T.Cleanup(func() { <-c.done })
	return c
}

func (c *Command) String() string {
	return fmt.Sprintf("%s has printed\n%s\nand on standard error\n%s", c.Args[1:], &c.Out, &c.Err)
}

// checkPrinted returns an error unless the command has printed all the phrases, on either output.
func (c *Command) checkPrinted(phrases []string) error {
	for _, phrase := range phrases {
		if !strings.Contains(c.Out.String()+c.Err.String(), phrase) {
			return fmt.Errorf("%q is missing: %s", phrase, c)
		}
	}
	return nil
}

// Await waits until the command has printed the phrases, on either output.
func (c *Command) Await(phrases ...string) *Command {
	c.t.Helper()
	Eventually(c.t, func() error { return c.checkPrinted(phrases) })
	return c
}

// AwaitURL waits until a command that serves pages has printed its URL as a line on standard output, and returns the
// URL. The two outputs are read independently, so a later note on standard error does not prove that the URL is in Out.
func (c *Command) AwaitURL() string {
	c.t.Helper()
	var url string
	Eventually(c.t, func() error {
		var isWholeLine bool
		if url, _, isWholeLine = strings.Cut(c.Out.String(), "\n"); !isWholeLine {
			return fmt.Errorf("the URL is missing: %s", c)
		}
		return nil
	})
	return url
}

// awaitExit waits until the command has ended, and returns its exit code.
func (c *Command) awaitExit() int {
	c.t.Helper()
	ctx, cancel := context.WithTimeout(c.t.Context(), WaitTimeout)
	defer cancel()
	select {
	case <-c.done:
	case <-ctx.Done():
		c.t.Fatalf("the command does not end: %s", c)
	}
	return c.ProcessState.ExitCode()
}

// ExpectExit waits until the command has ended, and expects that exit code and the phrases on either output.
func (c *Command) ExpectExit(code int, phrases ...string) *Command {
	c.t.Helper()
	if got := c.awaitExit(); got != code {
		c.t.Fatalf("the exit code is %d, want %d: %s", got, code, c)
	}
	Check(c.t, c.checkPrinted(phrases))
	return c
}

// Succeeds expects a command to succeed and print the phrases, and returns its standard output.
func (u *User) Succeeds(line string, phrases ...string) string {
	u.T.Helper()
	return u.Start("", line).ExpectExit(0, phrases...).Out.String()
}

// Fails expects a command to fail with one line that holds the phrases.
func (u *User) Fails(line string, phrases ...string) {
	u.T.Helper()
	c := u.Start("", line).ExpectExit(1, phrases...)
	if strings.Count(c.Out.String()+c.Err.String(), "\n") != 1 {
		u.T.Errorf("the output is not one line: %s", c)
	}
}

// AwaitOutput repeats a command until it succeeds and prints the phrases.
func (u *User) AwaitOutput(line string, phrases ...string) {
	u.T.Helper()
	Eventually(u.T, func() error {
		c := u.Start("", line)
		if c.awaitExit() != 0 {
			return errors.New(c.String())
		}
		return c.checkPrinted(phrases)
	})
}

// AwaitCause runs `stoker why` until it names that cause for the job, and its text has the phrases.
func (u *User) AwaitCause(job, cause string, phrases ...string) {
	u.T.Helper()
	Eventually(u.T, func() error {
		var diagnosis struct{ Cause string }
		c := u.Start("", "why -o json "+job)
		code := c.awaitExit()
		if code != 0 || json.Unmarshal([]byte(c.Out.String()), &diagnosis) != nil || diagnosis.Cause != cause {
			return errors.New("the cause is not " + cause + ": " + c.String())
		}
		c = u.Start("", "why "+job)
		c.awaitExit()
		if testing.Verbose() && c.checkPrinted(phrases) == nil {
			u.T.Log(c.Out.String())
		}
		return c.checkPrinted(phrases)
	})
}
