//go:build bench

package bench

import (
	"fmt"
	"math"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"
)

// target is one row of the table, with a figure from each run.
type target struct {
	measure string
	// format prints a figure with its unit.
	format   string
	relation relation
	bound    float64
	figures  []float64
}

type relation string

const (
	atLeast relation = "at least"
	atMost  relation = "at most"
	under   relation = "under"
)

var targets []*target

func newTarget(measure string, relation relation, bound float64, format string) *target {
	targets = append(targets, &target{measure: measure, format: format, relation: relation, bound: bound})
	return targets[len(targets)-1]
}

var (
	namedRate = newTarget(
		"Rate of a burst of 1,000 with a named account, against the floor's",
		atLeast,
		50,
		"%.0f%%",
	)
	generatedRate = newTarget("The same with generated accounts", atLeast, 35, "%.0f%%")
	oneLaunch     = newTarget("One job from create to driver pod, against the floor", atMost, 3, "%.2f times")
	launchCPU     = newTarget(
		"CPU of `spark-submit` per launch, against the operator's",
		atLeast,
		1000,
		"%.0f times",
	)
	endingLatency         = newTarget("A job's end reaches its status during a burst of 5,000, p99", under, 2, "%.2f s")
	otherNamespaceLatency = newTarget("Another namespace's job gets its driver pod during that burst, "+
		"p99", under, 2, "%.2f s")
	smallMemory    = newTarget("Peak memory with 1,000 live jobs of 5 executors", under, 150, "%.0f MiB")
	largeMemory    = newTarget("The same with 10,000", under, 600, "%.0f MiB")
	scaling        = newTarget("Time per job at 10,000 against 1,000, relative to the floor", atMost, 1.3, "%.2f times")
	unrelatedCost  = newTarget("More memory beside 10,000 unrelated pods and 500 MiB of ConfigMaps", under, 10, "%.1f%%")
	settledWrites  = newTarget("Writes by 10,000 settled jobs, but for the lease", atMost, 0, "%.0f")
	restartWrites  = newTarget("The same after a restart", atMost, 0, "%.0f")
	executorWrites = newTarget("Status writes of a job whose 2,000 executors come and go", atMost, 1, "%.2f a second")
	flinkGap       = newTarget("Time between looks at 950 JobManagers while 50 hang, p99", atMost, 2, "%.2f intervals")
)

// record takes one run's figure. Go's time per operation would say nothing here.
func (t *target) record(b *testing.B, figure float64) {
	t.figures = append(t.figures, figure)
	fmt.Fprintf(os.Stderr, "%s: "+t.format+"\n", t.measure, figure)
	b.ReportMetric(0, "ns/op")
}

func (t *target) isMetBy(figure float64) bool {
	switch t.relation {
	case atLeast:
		return figure >= t.bound
	case atMost:
		return figure <= t.bound
	default:
		return figure < t.bound
	}
}

// quantile goes by the nearest rank.
func quantile(values []float64, q float64) float64 {
	return slices.Sorted(slices.Values(values))[int(math.Ceil(q*float64(len(values))))-1]
}

func median(values []float64) float64 { return quantile(values, 0.5) }

func tableOfTargets() string {
	var rows strings.Builder
	for _, t := range targets {
		if len(t.figures) > 0 {
			number := t.format[:strings.Index(t.format, "f")+1]
			unit := strings.TrimPrefix(t.format, number)
			verdict := ""
			if !t.isMetBy(median(t.figures)) {
				verdict = ", missed"
			}
			fmt.Fprintf(&rows, "| %s | %s %g"+unit+" | "+t.format+"%s | "+number+" to "+number+" |\n",
				t.measure, t.relation, t.bound, median(t.figures), verdict, slices.Min(t.figures), slices.Max(t.figures))
		}
	}
	if rows.Len() == 0 {
		return ""
	}
	return fmt.Sprintf(
		"\n%d cores, %s/%s, sizes divided by %d\n\n| Measure | Target | Median | Range |\n|---|--:|--:|--:|\n%s",
		runtime.NumCPU(), runtime.GOOS, runtime.GOARCH, *shrink, &rows)
}
