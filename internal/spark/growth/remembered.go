package growth

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"time"

	commonv1 "stoker.dev/stoker/api/common/v1"
)

const (
	// ConfigMapName is the name of the ConfigMap in which the recurring jobs of a namespace keep their sizes.
	ConfigMapName = "stoker-remembered-sizes"
	// maxRemembered keeps that ConfigMap well below the limit of 1 MiB.
	maxRemembered = 500
)

// Remembered holds the sizes with which a recurring job has last succeeded. It is stored as JSON, so its JSON fields
// are never renamed.
type Remembered struct {
	RecurringJob string `json:"recurringJob"`
	// Fingerprint is the Policy.Fingerprint of the run.
	Fingerprint string `json:"fingerprint"`
	// Run is the name of the run, and Time is when the run succeeded.
	Run  string    `json:"run"`
	Time time.Time `json:"time"`
	// Sizes holds the sizes that differ from the spec. If it is empty, the job is to be forgotten.
	Sizes map[commonv1.SizeName]string `json:"sizes"`
}

// Remember returns what to store about a run that has succeeded with those sizes, or nil if there is nothing to store.
func (p *Policy) Remember(run string, sizes []commonv1.Size, now time.Time) *Remembered {
	grown := Grown(sizes)
	if p.RecurringJob == "" || len(grown) == 0 {
		return nil
	}
	remembered := &Remembered{
		RecurringJob: p.RecurringJob, Fingerprint: p.Fingerprint, Run: run, Time: now.UTC().Truncate(time.Second),
		Sizes: map[commonv1.SizeName]string{},
	}
	for _, size := range grown {
		remembered.Sizes[size.Name] = size.Value
	}
	return remembered
}

// Forget returns the value that removes the job's remembered sizes, or nil for a job that does not recur.
func (p *Policy) Forget() *Remembered {
	if p.RecurringJob == "" {
		return nil
	}
	return &Remembered{RecurringJob: p.RecurringJob}
}

func (r *Remembered) asSizesFromEarlierRun() (sizes []commonv1.Size) {
	for _, name := range slices.Sorted(maps.Keys(r.Sizes)) {
		sizes = append(sizes, commonv1.Size{Name: name, Value: r.Sizes[name], Source: commonv1.SourceEarlierRun, From: r.Run})
	}
	return sizes
}

// keyOf returns a recurring job's key in the ConfigMap. A key cannot hold every character of the job's identity.
func keyOf(recurringJob string) string {
	return fmt.Sprintf("%.10x", sha256.Sum256([]byte(recurringJob)))
}

// FindRemembered returns a recurring job's entry in the data of the ConfigMap, or nil if there is no valid entry.
func FindRemembered(data map[string]string, recurringJob string) *Remembered {
	remembered := &Remembered{}
	if json.Unmarshal([]byte(data[keyOf(recurringJob)]), remembered) != nil {
		return nil
	}
	return remembered
}

// StoreIn returns a copy of the ConfigMap's data with this entry, and without the entry of the job that has not
// succeeded for longest if there are too many.
func (r *Remembered) StoreIn(data map[string]string) (map[string]string, error) {
	updated := map[string]string{}
	maps.Copy(updated, data)
	delete(updated, keyOf(r.RecurringJob))
	if len(r.Sizes) == 0 {
		return updated, nil
	}

	if len(updated) >= maxRemembered {
		timeOf := func(key string) time.Time {
			var entry Remembered
			_ = json.Unmarshal([]byte(updated[key]), &entry) // An invalid entry counts as the oldest.
			return entry.Time
		}
		delete(updated, slices.MinFunc(slices.Collect(maps.Keys(updated)), func(a, b string) int {
			return cmp.Or(timeOf(a).Compare(timeOf(b)), cmp.Compare(a, b))
		}))
	}
	text, err := json.Marshal(r)
	updated[keyOf(r.RecurringJob)] = string(text)
	return updated, err
}
