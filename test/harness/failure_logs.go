package harness

import (
	"os"
	"path/filepath"
	"strings"
)

// failureLogDirectory returns the directory with the logs of real failures, from the directory of any package.
func failureLogDirectory() string {
	for directory := Must(os.Getwd()); directory != "/"; directory = filepath.Dir(directory) {
		if _, err := os.Stat(filepath.Join(directory, "go.mod")); err == nil {
			return filepath.Join(directory, "internal/diagnose/testdata/tuning")
		}
	}
	panic("the working directory is not in the repository")
}

// FailureLog returns the log of a real job that has failed, as hack/record-failures has recorded it.
func FailureLog(name string) string {
	_, log, _ := strings.Cut(string(Must(os.ReadFile(filepath.Join(failureLogDirectory(), name)))), "\n\n")
	return log
}

// FailureLogs returns the names that FailureLog takes and that match a pattern.
func FailureLogs(pattern string) (names []string) {
	for _, path := range Must(filepath.Glob(filepath.Join(failureLogDirectory(), pattern))) {
		names = append(names, filepath.Base(path))
	}
	return names
}
