package flink

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/finding"
	"stoker.dev/stoker/internal/flink/autoscale"
)

const (
	autoscalerPrefix = "job.autoscaler."
	// KeyMayDropState allows a rescale that starts a job empty.
	KeyMayDropState = autoscalerPrefix + "scaling.allow-state-loss"
	// samplesPerWindow bounds the size of a history, and how often it is written.
	samplesPerWindow = 15
)

// workers is what a job's slots come from.
type workers struct {
	// Each has that many slots, and requests that much.
	slots       int32
	cpu, memory float64
	// count is zero unless the spec fixes it.
	count int32
}

// scalingReader reads the autoscaler's keys, each of which has an older prefix too and some an older name.
type scalingReader struct {
	reader
	read *keyring
}

// key returns the spelling that counts. A spec's wins over a default, however either is spelt.
func (r scalingReader) key(names ...string) string {
	var keys []string
	for _, name := range names {
		keys = append(keys, autoscalerPrefix+name, operatorPrefix+autoscalerPrefix+name)
	}
	*r.read = append(*r.read, keys...)
	inSpec := slices.IndexFunc(keys, func(key string) bool { return isFromSpec(r.conf[key].field) })
	if inSpec >= 0 {
		return keys[inSpec]
	}
	return keys[max(slices.IndexFunc(keys, r.conf.has), 0)]
}

func (r scalingReader) between(key string, fallback, lowest, highest float64) float64 {
	if !r.conf.has(key) {
		return fallback
	}
	value, err := strconv.ParseFloat(r.conf.get(key), 64)
	if err != nil || !(value >= lowest && value <= highest) {
		r.refuseValue(key, "a number in range", fmt.Sprintf("write one from %g to %g", lowest, highest))
		return fallback
	}
	return value
}

func (r scalingReader) share(name string, fallback float64) float64 {
	return r.between(r.key(name), fallback, 0, 1)
}

func (r scalingReader) choice(key string, choices ...string) string {
	value := strings.ToUpper(r.conf.get(key))
	r.checkChoice(r.conf[key].field, value, choices...)
	return cmp.Or(value, choices[0])
}

// inOrder refuses bounds that contradict each other, at the one that is written.
func (r scalingReader) inOrder(lowKey string, low float64, highKey string, high float64) {
	if low > high {
		r.findings.Refuse(cmp.Or(r.conf[lowKey].field, r.conf[highKey].field), fmt.Sprintf("%s is %g, which is above the %g of %s", lowKey, low, high, highKey),
			"lower the one or raise the other")
	}
}

func readScaling(base reader, read *keyring, pace *Pace, w workers) autoscale.Options {
	r := scalingReader{base, read}
	o := autoscale.Options{Enabled: r.flag(r.key("enabled"), false)}
	// While it is off, its keys are only noted as known.
	if !o.Enabled {
		r.findings = new(finding.List)
	}
	o.Acts, o.MayDropState = r.flag(r.key("scaling.enabled"), true), r.flag(r.key(strings.TrimPrefix(KeyMayDropState, autoscalerPrefix)), false)
	r.readMeasuring(&o, pace)
	r.readSizing(&o)
	r.readRestraints(&o)
	r.readQuotas(&o, w)

	for _, name := range []string{"overhead", "maximize-managed-memory", "scale-down-compensation.enabled"} {
		r.key("memory.tuning." + name)
	}
	if key := r.key("memory.tuning.enabled"); r.flag(key, false) {
		r.findings.Warn(r.conf[key].field, "memory tuning is not built, so the TaskManagers keep their size", "set it in spec.taskManager.resource.memory")
	}
	if key := r.key("flink.rest-client.timeout"); r.conf.has(key) {
		r.findings.Warn(r.conf[key].field, "this is ignored", "ask an administrator for "+operatorPrefix+"flink.client.timeout")
	}
	if strings.EqualFold(r.conf.get(keySchedulerMode), "reactive") && o.Acts {
		o.Acts = false
		r.findings.Warn(r.conf[keySchedulerMode].field, "in reactive mode a job takes all the slots that there are, so the autoscaler only advises", "remove it")
	}
	return o
}

func (r scalingReader) readMeasuring(o *autoscale.Options, pace *Pace) {
	window := r.key("metrics.window")
	o.Stabilization, o.Window = r.duration(r.key("stabilization.interval"), 5*time.Minute), r.duration(window, max(15*time.Minute, pace.Interval))
	if o.Period = max(o.Window/samplesPerWindow, pace.Interval); o.Window < pace.Interval {
		o.Window = pace.Interval
		r.findings.Warn(r.conf[window].field, fmt.Sprintf("the %s between two looks at a job count instead, since this is shorter", pace.Interval),
			"write a longer one")
	}
	o.Busy = autoscale.Aggregator(r.choice(r.key("metrics.busy-time.aggregator"), "MAX", "MIN", "AVG"))
	o.Observed = autoscale.ObservedOptions{
		Lag:     r.duration(r.key("observed-true-processing-rate.lag-threshold"), 30*time.Second),
		Samples: r.positive(r.key("observed-true-processing-rate.min-observations"), 2),
		Switch:  r.share("observed-true-processing-rate.switch-threshold", 0.15),
	}
	o.Scalability = autoscale.ScalabilityOptions{
		Enabled: r.flag(r.key("observed-scalability.enabled"), false), Samples: r.positive(r.key("observed-scalability.min-observations"), 3),
		Lowest: r.between(r.key("observed-scalability.coefficient-min"), 0.5, 0.01, 1),
	}
	o.HistoryCount, o.HistoryAge = r.positive(r.key("history.max.count"), 3), r.duration(r.key("history.max.age"), 24*time.Hour)
	o.EventInterval = r.duration(r.key("scaling.event.interval"), 30*time.Minute)
}

func (r scalingReader) readSizing(o *autoscale.Options) {
	target, low, high := r.key("utilization.target", "target.utilization"), r.key("utilization.min"), r.key("utilization.max")
	boundary := r.share("target.utilization.boundary", 0.3)
	o.Target = r.between(target, 0.7, 0.01, 1)
	o.Low, o.High = r.between(low, max(o.Target-boundary, 0), 0, 1), r.between(high, min(o.Target+boundary, 1), 0, 1)
	r.inOrder(low, o.Low, target, o.Target)
	r.inOrder(target, o.Target, high, o.High)

	smallest, largest := r.key("vertex.min-parallelism"), r.key("vertex.max-parallelism")
	o.Min, o.Max = r.positive(smallest, 1), r.positive(largest, 200)
	r.inOrder(smallest, float64(o.Min), largest, float64(o.Max))
	o.MaxDownFactor, o.MaxUpFactor = r.share("scale-down.max-factor", 0.6), r.between(r.key("scale-up.max-factor"), 100000, 0, math.MaxFloat64)

	o.CatchUp, o.BacklogLimit = r.duration(r.key("catch-up.duration"), 30*time.Minute), r.duration(r.key("backlog-processing.lag-threshold"), 5*time.Minute)
	o.Restart = r.duration(r.key("restart.time"), 5*time.Minute)
	if limit := r.duration(r.key("restart.time-tracking.limit"), 15*time.Minute); r.flag(r.key("restart.time-tracking.enabled"), false) {
		o.LongestRestart = limit
	}

	newer, older := r.key("scaling.parallelism-alignment.mode"), r.key("scaling.key-group.partitions.adjust.mode")
	o.Alignment = autoscale.Alignment(r.choice(newer, "BALANCED", "EVENLY_SPREAD", "OFF"))
	if o.AlignsDown = r.conf.has(older) && !r.conf.has(newer); o.AlignsDown && r.choice(older, "EVENLY_SPREAD", "MAXIMIZE_UTILISATION") == "EVENLY_SPREAD" {
		o.Alignment = autoscale.EvenlySpread
	}
}

func (r scalingReader) readRestraints(o *autoscale.Options) {
	o.DownDelay = r.duration(r.key("scale-down.interval", "scale-up.grace-period"), time.Hour)
	for _, ids := range r.list(r.key("vertex.exclude.ids")) {
		o.Excluded = append(o.Excluded, splitEscaped(ids, ',')...)
	}
	o.Effectiveness = autoscale.EffectivenessOptions{
		Stops: r.flag(r.key("scaling.effectiveness.detection.enabled"), false), Threshold: r.share("scaling.effectiveness.threshold", 0.1),
	}
	o.GCLimit, o.HeapLimit = r.share("memory.gc-pressure.threshold", 1), r.share("memory.heap-usage.threshold", 1)
	key := r.key("excluded.periods")
	for _, text := range r.list(key) {
		if period := parsePeriod(text); period != nil {
			o.ExcludedPeriods = append(o.ExcludedPeriods, period)
		} else {
			r.findings.Refuse(r.conf[key].field, quoted(text)+" is not a period",
				"write it like 9:30:00-11:30:00, like * * 14-16 ? * MON-FRI, or as both with && between them")
		}
	}
}

// readQuotas turns each into whole TaskManagers, and keeps the tightest.
func (r scalingReader) readQuotas(o *autoscale.Options, w workers) {
	limit := func(key string, quota, each float64) {
		const rounding = 1e-9
		if allowed := int64(min(quota/each+rounding, math.MaxInt32)) * int64(w.slots); quota > 0 && each > 0 && (o.SlotsKey == "" || allowed < o.Slots) {
			o.Slots, o.SlotsKey = allowed, key
		}
	}
	cpu, memory := r.key("quota.cpu"), r.key("quota.memory")
	limit(cpu, r.between(cpu, 0, 0.001, math.MaxInt32), w.cpu)
	limit(memory, float64(r.size(memory, 0)), w.memory)
	limit("spec.taskManager.replicas", float64(w.count), 1)
}

// checkScaling switches off an autoscaler that has no job, and holds one to advice where Flink cannot follow it.
func (p *Plan) checkScaling(r reader) {
	o := &p.Options.Scaling
	o.Enabled = o.Enabled && p.Job != nil
	if v, isKnown := versionOf(p.Version); o.Enabled && o.Acts && isKnown && v < v1_17 {
		o.Acts = false
		r.findings.Warn("spec.flinkConfiguration", "Flink before 1.17 takes no parallelism for a vertex, so the autoscaler only advises", "use a later Flink")
	}
}

func (b *builder) workers() workers {
	requests := b.podOf(taskManager, nil).container.Resources.Requests
	w := workers{slots: b.positive(keySlots, 1), cpu: float64(requests.Cpu().MilliValue()) / 1000, memory: float64(requests.Memory().Value())}
	if b.isStandalone() && (b.Spec.TaskManager.Replicas != nil || b.Spec.Job == nil) {
		w.count = b.taskManagerReplicas()
	}
	return w
}

// isAdaptive is false for a standalone application, whose TaskManagers do not follow what its job asks for.
func (b *builder) isAdaptive() bool {
	return b.version >= v1_18 && strings.EqualFold(b.conf.get("jobmanager.scheduler"), "adaptive") && (!b.isStandalone() || b.Spec.Job == nil)
}

// override lays the autoscaler's parallelisms over the spec's own.
func (r reader) override(overrides map[string]int32) {
	if len(overrides) == 0 {
		return
	}
	all := r.mapping(keyOverrides)
	for id, parallelism := range overrides {
		all[id] = fmt.Sprint(parallelism)
	}
	var pairs []string
	for _, id := range slices.Sorted(maps.Keys(all)) {
		pairs = append(pairs, id+":"+all[id])
	}
	r.conf.set(keyOverrides, strings.Join(pairs, ","), r.conf[keyOverrides].field)
}

// TaskManagersFor returns how many the job takes under those overrides.
func (p *Plan) TaskManagersFor(overrides map[string]int32) int32 {
	if len(overrides) == 0 || p.workers.slots == 0 {
		return p.Cluster.TaskManagers
	}
	count := (slices.Max(slices.Collect(maps.Values(overrides)))-1)/p.workers.slots + 1
	if p.Mode == v1beta1.ModeStandalone {
		return cmp.Or(p.workers.count, max(count, p.Cluster.TaskManagers))
	}
	return count
}
