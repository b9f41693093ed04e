package cli

import (
	"io/fs"
	"os"
	"regexp"
	"strings"
	"testing"

	h "stoker.dev/stoker/test/harness"
)

// namespacedCommand matches the start of a hint that only works in the job's namespace: a stoker command whose
// job is put in by a format verb or a concatenation, or a kubectl command about a namespaced resource.
var namespacedCommand = regexp.MustCompile(
	"`stoker (status|why|logs|suspend|resume|restore|savepoint|run --from) [%\"][^`]*|" +
		"`kubectl (get|describe) (%|pod|pvc|quota|event|workload|deployment)[^`]*")

func TestHintsNameTheNamespace(t *testing.T) {
	source := os.DirFS("..")
	hints := 0
	h.Check(t, fs.WalkDir(source, ".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		for _, hint := range namespacedCommand.FindAllString(string(h.Must(fs.ReadFile(source, path))), -1) {
			hints++
			if !strings.Contains(hint, " -n ") {
				t.Errorf("%s: %s lacks the namespace; use messages.Command, or add -n", path, hint)
			}
		}
		return nil
	}))
	h.Expect(t, "some hints are found", hints > 0, true)
}
