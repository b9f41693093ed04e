package history

import (
	"maps"
	"time"
)

const (
	day               = 24 * time.Hour
	millicoresPerCore = 1000
	bytesPerGiB       = 1 << 30
)

// Usage is what pods have reserved over some time, and how much of that time their workers were busy.
type Usage struct {
	CoreHours float64 `json:"coreHours"`
	GiBHours  float64 `json:"gibHours"`
	// MeasuredCoreHours is the workers' time for which the driver or JobManager has reported, and BusyCoreHours is the
	// part of that time in which the workers ran tasks.
	MeasuredCoreHours float64 `json:"measuredCoreHours,omitempty"`
	BusyCoreHours     float64 `json:"busyCoreHours,omitempty"`
}

// Plus returns the sum of two usages.
func (u Usage) Plus(other Usage) Usage {
	return Usage{
		CoreHours:         u.CoreHours + other.CoreHours,
		GiBHours:          u.GiBHours + other.GiBHours,
		MeasuredCoreHours: u.MeasuredCoreHours + other.MeasuredCoreHours,
		BusyCoreHours:     u.BusyCoreHours + other.BusyCoreHours,
	}
}

// Minus returns the difference of two usages.
func (u Usage) Minus(other Usage) Usage {
	return u.Plus(Usage{-other.CoreHours, -other.GiBHours, -other.MeasuredCoreHours, -other.BusyCoreHours})
}

// IdleShare returns the share of the measured time in which the workers' cores ran no task. The second result is false
// if nothing was measured.
func (u Usage) IdleShare() (float64, bool) {
	if u.MeasuredCoreHours <= 0 {
		return 0, false
	}
	return min(max(1-u.BusyCoreHours/u.MeasuredCoreHours, 0), 1), true
}

// Prices turn a usage into a cost.
type Prices struct {
	CoreHour float64 `json:"coreHour"`
	GiBHour  float64 `json:"gibHour"`
	Currency string  `json:"currency"`
}

// AreSet reports whether the administrator has given any price.
func (p Prices) AreSet() bool { return p.CoreHour > 0 || p.GiBHour > 0 }

// Cost returns what a usage costs.
func (p Prices) Cost(usage Usage) float64 {
	return usage.CoreHours*p.CoreHour + usage.GiBHours*p.GiBHour
}

// Day is a day in UTC, such as 2027-01-31.
type Day string

// DayOf returns the day of a time.
func DayOf(t time.Time) Day { return Day(t.UTC().Format(time.DateOnly)) }

// UsageByDay holds the usage of each day on which there was any.
type UsageByDay map[Day]Usage

func (u *UsageByDay) add(at time.Time, usage Usage) {
	if *u == nil {
		*u = UsageByDay{}
	}
	(*u)[DayOf(at)] = (*u)[DayOf(at)].Plus(usage)
}

// addPod adds what a pod has reserved until it was released, or else until now.
func (u *UsageByDay) addPod(pod *Pod, now time.Time) {
	if pod.Reserved.IsZero() {
		return
	}
	end := now
	if !pod.Released.IsZero() {
		end = pod.Released
	}
	for from := pod.Reserved; from.Before(end); from = from.Truncate(day).Add(day) {
		hours := min(end.Sub(from), from.Truncate(day).Add(day).Sub(from)).Hours()
		u.add(from, Usage{
			CoreHours: hours * float64(pod.Requests.Millicores) / millicoresPerCore,
			GiBHours:  hours * float64(pod.Requests.MemoryBytes) / bytesPerGiB,
		})
	}
}

// Usage returns what a pod has reserved until it was released, or else until now.
func (p *Pod) Usage(now time.Time) Usage {
	var byDay UsageByDay
	byDay.addPod(p, now)
	return byDay.sum()
}

func (u *UsageByDay) sum() (total Usage) {
	for _, usage := range *u {
		total = total.Plus(usage)
	}
	return total
}

// Account returns the run's usage by day until now, and sets the total in the summary. The day of the run's creation is
// always in the result, so that a run without pods is counted too.
func (r *Run) Account(now time.Time) UsageByDay {
	byDay := UsageByDay{DayOf(r.Created): {}}
	maps.Copy(byDay, r.OtherUsage)
	for _, pod := range r.Pods {
		byDay.addPod(pod, now)
	}

	r.Observed, r.Usage = now.UTC().Truncate(time.Second), byDay.sum()
	return byDay
}

// Max returns the larger of each amount.
func (u Usage) Max(other Usage) Usage {
	return Usage{
		CoreHours:         max(u.CoreHours, other.CoreHours),
		GiBHours:          max(u.GiBHours, other.GiBHours),
		MeasuredCoreHours: max(u.MeasuredCoreHours, other.MeasuredCoreHours),
		BusyCoreHours:     max(u.BusyCoreHours, other.BusyCoreHours),
	}
}
