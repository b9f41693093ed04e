// Package advice works out which sizes a job needs, from what its recent runs have recorded. It does no I/O.
//
// FactsOf reduces a run to the Facts that the store keeps, Advise turns the Facts of one job into Advice, and AddPatch
// words that advice for the job's manifest.
package advice

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"stoker.dev/stoker/internal/history"
)

const (
	// Days is the period from which runs count.
	Days = 30
	// Period is the same as a duration.
	Period = Days * 24 * time.Hour
	// MaxRuns is how many of a job's newest runs count, and also how many of those that ran out of memory.
	MaxRuns = 10

	bytesPerMiB = 1 << 20
	// minSavingShare is the least change of a size that is worth an edit.
	minSavingShare = 0.1
)

// Report holds the advice for some jobs, with the largest saving first. Its JSON fields are never renamed.
type Report struct {
	Items []Advice `json:"items"`
	// OmittedJobs counts the jobs that the report has no room for.
	OmittedJobs int            `json:"omittedJobs,omitempty"`
	Prices      history.Prices `json:"prices,omitzero"`
}

// Advice is what one job needs.
type Advice struct {
	Kind      string `json:"kind"`
	Namespace string `json:"namespace"`
	// Job is the schedule, the Airflow task, the value of the label or the name that the runs share.
	Job string `json:"job"`
	// NewestRun is the name of the job's newest run.
	NewestRun string `json:"newestRun"`
	// Runs counts the runs in the period, and MeasuredRuns those that the advice rests on.
	Runs         int64 `json:"runs"`
	MeasuredRuns int   `json:"measuredRuns"`
	// WhyNone says why there are no Sizes.
	WhyNone  string    `json:"whyNone,omitempty"`
	Sizes    []Size    `json:"sizes,omitempty"`
	Findings []Finding `json:"findings,omitempty"`
	Saving   Saving    `json:"saving,omitzero"`
	// Patch is a JSON merge patch for the job's manifest. Only the advice for a single job has one.
	Patch json.RawMessage `json:"patch,omitempty"`

	// advised is what the sizes add up to.
	advised Given
}

// Size is the advice about one size.
type Size struct {
	Name     string `json:"name"`
	Now      string `json:"now"`
	Advised  string `json:"advised"`
	Evidence string `json:"evidence"`
}

// Finding is something other than a size that costs the job time or money.
type Finding struct {
	// Name is a stable CamelCase word.
	Name    string `json:"name"`
	Message string `json:"message"`
}

// The names of the findings.
const (
	FindingOutOfMemory = "OutOfMemory"
	FindingSpill       = "Spill"
	FindingGCTime      = "GCTime"
	FindingSkew        = "Skew"
	FindingIdleCores   = "IdleCores"
	FindingPatch       = "Patch"
)

// Saving is what the advised sizes would have saved in the period. It is negative for a job that needs more.
type Saving struct {
	GiBHours  float64 `json:"gibHours"`
	CoreHours float64 `json:"coreHours"`
	// MemoryShare is GiBHours as a share of what the job has requested.
	MemoryShare float64 `json:"memoryShare"`
}

// Cost returns the saving in money.
func (s Saving) Cost(prices history.Prices) float64 {
	return prices.Cost(history.Usage{CoreHours: s.CoreHours, GiBHours: s.GiBHours})
}

// Job is the recorded runs of one job.
type Job struct {
	// Facts holds at least one run, newest first.
	Facts []*Facts
	// Runs counts all runs in the period.
	Runs int64
}

// Advise returns the advice for a job, without its patch.
func Advise(job Job) Advice {
	newest := job.Facts[0]
	advice := Advice{
		Kind: newest.Kind, Namespace: newest.Namespace, Job: newest.Job, NewestRun: newest.Name, Runs: job.Runs,
	}
	if newest.Spec.Flink != nil {
		advice.adviseFlink(newest)
	} else {
		advice.adviseSpark(job.Facts)
	}
	return advice
}

// Rank orders advice by the saving in money, or without prices by the saving in memory.
func Rank(items []Advice, prices history.Prices) {
	slices.SortFunc(items, func(a, b Advice) int {
		return cmp.Or(
			cmp.Compare(b.Saving.Cost(prices), a.Saving.Cost(prices)),
			cmp.Compare(b.Saving.GiBHours, a.Saving.GiBHours),
			cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Job, b.Job), cmp.Compare(a.Kind, b.Kind),
		)
	})
}

// DescribeSaving returns the saving as a sentence.
func (a *Advice) DescribeSaving(prices history.Prices) string {
	saving := a.Saving
	switch {
	case saving.GiBHours < 0:
		return fmt.Sprintf("The job needs %s more memory.", history.FormatShare(-saving.MemoryShare))
	case saving == Saving{}:
		return "No size needs a change."
	}
	text := fmt.Sprintf("This saves %s of the requested memory. In the last %d days that was %s GiB-hours",
		history.FormatShare(saving.MemoryShare), Days, history.FormatAmount(saving.GiBHours))
	if saving.CoreHours > 0 {
		text += " and " + history.FormatAmount(saving.CoreHours) + " core-hours"
	}
	if prices.AreSet() {
		text += ", or " + history.FormatAmount(saving.Cost(prices)) + " " + prices.Currency
	}
	return text + "."
}

// Title says what the advice is about, and what it rests on.
func (a *Advice) Title() string {
	if a.WhyNone != "" {
		return "No advice for " + a.Job + ": " + a.WhyNone
	}
	return fmt.Sprintf("The sizes that %s needs, from %d of its %d runs in the last %d days",
		a.Job, a.MeasuredRuns, a.Runs, Days)
}

// scale says by which factor advice changes the requests of the main pods and of all workers together.
type scale struct{ mainMemory, workerMemory, workerCPU float64 }

// setSaving applies a scale to the mean of the measured runs, for each run in the period.
func (a *Advice) setSaving(measured []*Facts, by scale) {
	var saving Saving
	var requested float64
	weight := float64(a.Runs) / float64(len(measured))
	for _, run := range measured {
		requested += weight * (run.Main.GiBHours + run.Workers.GiBHours)
		saving.GiBHours += weight * (run.Main.GiBHours*(1-by.mainMemory) + run.Workers.GiBHours*(1-by.workerMemory))
		saving.CoreHours += weight * run.Workers.CoreHours * (1 - by.workerCPU)
	}
	if requested > 0 {
		saving.MemoryShare = saving.GiBHours / requested
	}
	a.Saving = saving
}

func (a *Advice) addFinding(name, message string) {
	a.Findings = append(a.Findings, Finding{Name: name, Message: message})
}

// highest returns the highest value of a figure among some runs.
func highest[T cmp.Ordered](runs []*Facts, figure func(*Facts) T) (result T) {
	for _, run := range runs {
		result = max(result, figure(run))
	}
	return result
}
