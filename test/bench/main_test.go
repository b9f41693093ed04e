//go:build bench

// Package bench measures the operator's binary on a real control plane. docs/reference/performance.md gives the method.
package bench

import (
	"context"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	h "stoker.dev/stoker/test/harness"
)

var (
	shrink   = flag.Int("shrink", 1, "divide every size by this, to try the benchmarks themselves")
	plot     = flag.Bool("plot", false, "draw the burst into docs/burst.svg")
	profiles = flag.String("profiles", "", "write the operator's logs and profiles to this folder")

	binary string
)

// scaled divides a count by the flag -shrink.
func scaled(count int) int { return max(count / *shrink, 1) }

func TestMain(m *testing.M) {
	flag.Parse()
	h.WaitTimeout = 30 * time.Minute
	if *profiles != "" {
		if err := os.MkdirAll(*profiles, 0o750); err != nil {
			panic(err)
		}
	}
	folder := h.Must(os.MkdirTemp("", "stoker-bench"))
	binary = filepath.Join(folder, "stoker")
	h.Must(h.Run(context.Background(), nil, "", "go", "build", "-o", folder, h.Path("cmd", "...")))

	code := m.Run()
	bursts := medianBursts()
	fmt.Print(h.TableOfTargets(), tableOfBursts(bursts))
	if err := os.RemoveAll(folder); err != nil {
		panic(err)
	}
	if *plot && len(bursts) > 0 {
		if err := os.WriteFile(h.Path("docs", "burst.svg"), []byte(plotOfBursts(bursts)), 0o644); err != nil {
			panic(err)
		}
	}
	os.Exit(code)
}
