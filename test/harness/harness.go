// Package harness holds what the tiers of tests share: a real control plane, the tools, and waiting.
package harness

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
)

// The releases that the tests run. hack/lib.sh installs the same.
var (
	SparkVersions = []string{"3.5.5", "4.1.2"}
	// OldSparkVersions run only in the differential tier.
	OldSparkVersions = []string{"3.1.3", "3.3.2"}
	FlinkVersions    = []string{"1.20.0", "2.1.0"}
)

// Path returns the path of a file in the repository.
func Path(parts ...string) string {
	folder := Must(os.Getwd())
	for {
		if _, err := os.Stat(filepath.Join(folder, "go.mod")); err == nil || folder == "/" {
			return filepath.Join(folder, filepath.Join(parts...))
		}
		folder = filepath.Dir(folder)
	}
}

// ToolPath returns the path of something that hack/tools has installed.
func ToolPath(parts ...string) string {
	cache := os.Getenv("STOKER_CACHE")
	if cache == "" {
		cache = filepath.Join(Must(os.UserCacheDir()), "stoker")
	}
	path := filepath.Join(cache, filepath.Join(parts...))
	if _, err := os.Stat(path); err != nil {
		panic(fmt.Sprintf("%v; run the tests with `make test`, which installs it", err))
	}
	return path
}

// ModuleFile returns the path of a file in a module that go.mod requires. It downloads the module, which no build may
// have needed yet.
func ModuleFile(module, file string) string {
	var downloaded struct{ Dir string }
	err := json.Unmarshal(
		[]byte(Must(Run(context.Background(), nil, "", "go", "mod", "download", "-json", module))), &downloaded,
	)
	if err != nil {
		panic(err)
	}
	return filepath.Join(downloaded.Dir, file)
}

// Must returns the value, and panics on an error. It is for set-up that no test can do without.
func Must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// Check fails the test on an error.
func Check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Expect reports a difference between two values, and lets the test go on.
func Expect[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

// ExpectPhrases reports each phrase that the text lacks, and lets the test go on.
func ExpectPhrases(t testing.TB, text string, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(text, phrase) {
			t.Errorf("%q does not say %q", text, phrase)
		}
	}
}

// Run runs a command, and returns its standard output. The error holds its standard error.
func Run(ctx context.Context, env []string, stdin, program string, args ...string) (string, error) {
	var stdout, stderr bytes.Buffer
	command := exec.CommandContext(ctx, program, args...)
	command.Env = append(os.Environ(), env...)
	command.Stdin, command.Stdout, command.Stderr = strings.NewReader(stdin), &stdout, &stderr
	if err := command.Run(); err != nil {
		return stdout.String(), fmt.Errorf(
			"%s %s: %w\n%s", filepath.Base(program), strings.Join(args, " "), err, stderr.String(),
		)
	}
	return stdout.String(), nil
}

// WaitTimeout limits every wait. No test measures time by it, so it is long.
var WaitTimeout = 2 * time.Minute

// Eventually waits until check returns nil, and fails the test with its last error if it never does.
func Eventually(t testing.TB, check func() error) {
	t.Helper()
	if err := Await(check); err != nil {
		t.Fatal(err)
	}
}

// Await waits until check returns nil, and returns the check's last error if it never does.
func Await(check func() error) error {
	var last error
	err := wait.PollUntilContextTimeout(
		context.Background(),
		50*time.Millisecond,
		WaitTimeout,
		true,
		func(context.Context) (bool, error) {
			last = check()
			return last == nil, nil
		},
	)
	if err != nil {
		return fmt.Errorf("gave up waiting: %w", last)
	}
	return nil
}
