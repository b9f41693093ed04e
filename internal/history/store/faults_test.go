//go:build linux

package store_test

import (
	"bufio"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"syscall"
	"testing"

	"k8s.io/apimachinery/pkg/types"

	"stoker.dev/stoker/internal/history"
	"stoker.dev/stoker/internal/history/store"
	"stoker.dev/stoker/internal/kinds"
	h "stoker.dev/stoker/test/harness"
	"stoker.dev/stoker/test/pastruns"
)

// The tests in this file run themselves again in a process of its own, which gets the database in this variable.
const databaseVariable = "STOKER_TEST_DATABASE"

func newWriter(t *testing.T, file string) *exec.Cmd {
	writer := exec.CommandContext(t.Context(), h.Must(os.Executable()), "-test.run", "^"+t.Name()+"$")
	writer.Env = append(os.Environ(), databaseVariable+"="+file)
	return writer
}

func saveNumbered(t *testing.T, runs *store.Store, number int) error {
	run := pastruns.Run(types.UID(strconv.Itoa(number)), "north", "etl", kinds.StateFailed, at(0))
	return runs.Save(t.Context(), h.Must(store.EncodeRun(run, at(99))))
}

// countWholeRuns returns the number of runs, after checking that each has its record and its usage.
func countWholeRuns(t *testing.T, runs *store.Store) int {
	list := h.Must(runs.List(t.Context(), everything, &history.Filter{Limit: math.MaxInt32}))
	for number := range list.Items {
		h.Must(runs.Get(t.Context(), types.UID(strconv.Itoa(number))))
	}
	for _, by := range []history.UsageGrouping{history.ByNamespace, history.ByJob} {
		h.ExpectPhrases(t, describeUsage(t, runs, history.Filter{}, by), fmt.Sprintf(", / %d %[1]d", len(list.Items)))
	}
	return len(list.Items)
}

func TestAKillLosesNoSavedRun(t *testing.T) {
	if file := os.Getenv(databaseVariable); file != "" {
		runs := pastruns.OpenStore(t, file)
		for number := 0; ; number++ {
			h.Check(t, saveNumbered(t, runs, number))
			fmt.Println(number)
		}
	}

	file := filepath.Join(t.TempDir(), "history.db")
	for _, saved := range []int{5, 15, 30} {
		writer := newWriter(t, file)
		lines := bufio.NewScanner(h.Must(writer.StdoutPipe()))
		h.Check(t, writer.Start())
		for range saved {
			h.Expect(t, "the writer has saved a run", lines.Scan(), true)
		}
		h.Check(t, writer.Process.Kill())
		h.Expect(t, "the writer's end", fmt.Sprint(writer.Wait()), "signal: killed")

		runs := pastruns.OpenStore(t, file)
		h.Expect(t, "all saved runs are there", countWholeRuns(t, runs) >= saved, true)
		h.Check(t, runs.Close())
	}
}

// TestAFullDiskLosesNoSavedRun limits the size of files, so that writes fail as they do on a full disk.
func TestAFullDiskLosesNoSavedRun(t *testing.T) {
	file := os.Getenv(databaseVariable)
	if file == "" {
		if output, err := newWriter(t, filepath.Join(t.TempDir(), "history.db")).CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, output)
		}
		return
	}

	runs := pastruns.OpenStore(t, file)
	var unlimited syscall.Rlimit
	h.Check(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &unlimited))
	h.Check(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 1 << 20, Max: unlimited.Max}))
	saved := 0
	for ; saveNumbered(t, runs, saved) == nil; saved++ {
		if saved == 1000 {
			t.Fatal("the limit has no effect")
		}
	}
	h.Expect(t, "the runs while the disk is full", countWholeRuns(t, runs), saved)

	h.Check(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &unlimited))
	h.Check(t, saveNumbered(t, runs, saved))
	h.Expect(t, "the runs once there is room", countWholeRuns(t, runs), saved+1)
}
