package harness

import (
	"fmt"
	"math"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"
)

// Target is what a benchmark should reach, with a figure from each run.
type Target struct {
	measure string
	// format prints a figure with its unit.
	format   string
	relation Relation
	bound    float64
	figures  []float64
}

// Relation compares a figure with its bound.
type Relation string

// The relations.
const (
	AtLeast Relation = "at least"
	AtMost  Relation = "at most"
	Under   Relation = "under"
)

var targets []*Target

// NewTarget adds a row to TableOfTargets.
func NewTarget(measure string, relation Relation, bound float64, format string) *Target {
	targets = append(targets, &Target{measure: measure, format: format, relation: relation, bound: bound})
	return targets[len(targets)-1]
}

// Record takes one run's figure. Go's time per operation would say nothing here.
func (t *Target) Record(b *testing.B, figure float64) {
	t.figures = append(t.figures, figure)
	fmt.Fprintf(os.Stderr, "%s: "+t.format+"\n", t.measure, figure)
	b.ReportMetric(0, "ns/op")
}

func (t *Target) isMetBy(figure float64) bool {
	switch t.relation {
	case AtLeast:
		return figure >= t.bound
	case AtMost:
		return figure <= t.bound
	default:
		return figure < t.bound
	}
}

// Quantile goes by the nearest rank.
func Quantile(values []float64, q float64) float64 {
	return slices.Sorted(slices.Values(values))[int(math.Ceil(q*float64(len(values))))-1]
}

// Median is the middle value, or the lower of the two in the middle.
func Median(values []float64) float64 { return Quantile(values, 0.5) }

// TableOfTargets lists the targets that have a figure, in Markdown, and marks those that are missed.
func TableOfTargets() string {
	var rows strings.Builder
	for _, t := range targets {
		if len(t.figures) > 0 {
			number := t.format[:strings.Index(t.format, "f")+1]
			unit := strings.TrimPrefix(t.format, number)
			verdict := ""
			if !t.isMetBy(Median(t.figures)) {
				verdict = ", **missed**"
			}
			fmt.Fprintf(&rows, "| %s | %s %g"+unit+" | "+t.format+"%s | "+number+" to "+number+" |\n",
				t.measure, t.relation, t.bound, Median(t.figures), verdict, slices.Min(t.figures), slices.Max(t.figures))
		}
	}
	if rows.Len() == 0 {
		return ""
	}
	return fmt.Sprintf(
		"\n%d cores, %s/%s\n\n| Measure | Target | Median | Range |\n|---|--:|--:|--:|\n%s",
		runtime.NumCPU(), runtime.GOOS, runtime.GOARCH, &rows)
}
