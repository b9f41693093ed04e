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

// User runs the binary as a person would.
type User struct {
	T                             testing.TB
	Binary, Kubeconfig, Namespace string
}

// Command is one that has been started.
type Command struct {
	*exec.Cmd
	t        testing.TB
	Out, Err Output
	done     chan struct{}
}

// Start takes the arguments with spaces between them. The command ends with the test, at the latest.
func (u *User) Start(stdin, line string) *Command {
	u.T.Helper()
	c := &Command{t: u.T, done: make(chan struct{})}
	args := strings.Fields(line)
	if u.Namespace != "" {
		args = append(args, "-n", u.Namespace)
	}
	c.Cmd = exec.CommandContext(u.T.Context(), u.Binary, args...)
	c.Env, c.Dir = append(os.Environ(), "KUBECONFIG="+u.Kubeconfig), u.T.TempDir()
	c.Stdin, c.Stdout, c.Stderr = strings.NewReader(stdin), &c.Out, &c.Err
	Check(u.T, c.Start())
	go func() { _ = c.Wait(); close(c.done) }()
	u.T.Cleanup(func() { <-c.done })
	return c
}

func (c *Command) String() string {
	return fmt.Sprintf("%s has printed\n%s\nand on standard error\n%s", c.Args[1:], &c.Out, &c.Err)
}

func (c *Command) lacks(phrases []string) error {
	for _, phrase := range phrases {
		if !strings.Contains(c.Out.String()+c.Err.String(), phrase) {
			return fmt.Errorf("%q is missing: %s", phrase, c)
		}
	}
	return nil
}

// Await waits until it has printed the phrases, on either output.
func (c *Command) Await(phrases ...string) *Command {
	c.t.Helper()
	Eventually(c.t, func() error { return c.lacks(phrases) })
	return c
}

func (c *Command) end() int {
	c.t.Helper()
	ctx, cancel := context.WithTimeout(c.t.Context(), Patience)
	defer cancel()
	select {
	case <-c.done:
	case <-ctx.Done():
		c.t.Fatalf("it does not end: %s", c)
	}
	return c.ProcessState.ExitCode()
}

// Ends expects that exit code, and the phrases on either output.
func (c *Command) Ends(code int, phrases ...string) *Command {
	c.t.Helper()
	if got := c.end(); got != code {
		c.t.Fatalf("the exit code is %d, want %d: %s", got, code, c)
	}
	Check(c.t, c.lacks(phrases))
	return c
}

// Does expects a command to succeed and print the phrases, and returns its standard output.
func (u *User) Does(line string, phrases ...string) string {
	u.T.Helper()
	return u.Start("", line).Ends(0, phrases...).Out.String()
}

// Fails expects a command to fail with one line that holds the phrases.
func (u *User) Fails(line string, phrases ...string) {
	u.T.Helper()
	if c := u.Start("", line).Ends(1, phrases...); strings.Count(c.Out.String()+c.Err.String(), "\n") != 1 {
		u.T.Errorf("that is not one line: %s", c)
	}
}

// Why asks until the cause is that, and its text has the phrases.
func (u *User) Why(job, cause string, phrases ...string) {
	u.T.Helper()
	Eventually(u.T, func() error {
		var d struct{ Cause string }
		c := u.Start("", "why -o json "+job)
		if code := c.end(); code != 0 || json.Unmarshal([]byte(c.Out.String()), &d) != nil || d.Cause != cause {
			return errors.New("the cause is not " + cause + ": " + c.String())
		}
		c = u.Start("", "why "+job)
		c.end()
		if testing.Verbose() && c.lacks(phrases) == nil {
			u.T.Log(c.Out.String())
		}
		return c.lacks(phrases)
	})
}
