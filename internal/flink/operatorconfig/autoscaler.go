package operatorconfig

import (
	"fmt"
	"math"
	"slices"
	"time"

	"stoker.dev/stoker/internal/flink/autoscaler"
	"stoker.dev/stoker/internal/flink/flinkconfig"
	"stoker.dev/stoker/internal/manifest/finding"
)

const (
	nameAllowStateLoss = "scaling.allow-state-loss"
	// KeyAllowStateLoss allows a rescale that restarts a job without its state.
	KeyAllowStateLoss = flinkconfig.AutoscalerPrefix + nameAllowStateLoss

	// samplesPerWindow bounds the size of the autoscaler's history, and how often the history is written.
	samplesPerWindow = 15

	// maxMemoryHeadroom keeps a tuned size from overflowing.
	maxMemoryHeadroom = 100

	unbounded = flinkconfig.Unbounded
)

// TaskManagerCapacity describes the TaskManagers that provide a job's slots. The autoscaler's quotas are based on it.
type TaskManagerCapacity struct {
	// Slots is the number of slots of one TaskManager.
	Slots int32
	// CPU and MemoryBytes are the resource requests of one TaskManager.
	CPU, MemoryBytes float64
	// FixedReplicas is the number of TaskManagers if the spec fixes the number, and otherwise zero.
	FixedReplicas int32
	// Tunable is zero unless the TaskManagers belong to one job, whose autoscaler may tune their memory.
	Tunable autoscaler.TaskManagerSpec
}

// autoscalerReader reads the autoscaler's options. Each option may also be written with the operator's prefix in
// front, and some have a deprecated name.
type autoscalerReader struct {
	flinkconfig.Reader
	knownKeys *[]string
}

// key records all spellings of an option as known, and returns the spelling that is in effect. A key in the spec wins
// over a default, however either is spelled.
func (r autoscalerReader) key(names ...string) string {
	var keys []string
	for _, name := range names {
		key := flinkconfig.AutoscalerPrefix + name
		keys = append(keys, key, flinkconfig.OperatorPrefix+key)
	}
	*r.knownKeys = append(*r.knownKeys, keys...)

	if index := slices.IndexFunc(keys, func(key string) bool { return r.Config[key].IsFromSpec() }); index >= 0 {
		return keys[index]
	}
	if index := slices.IndexFunc(keys, r.Config.Has); index >= 0 {
		return keys[index]
	}
	return keys[0]
}

// fraction reads a number from 0 to 1.
func (r autoscalerReader) fraction(name string, fallback float64) float64 {
	return r.Float(r.key(name), fallback, 0, 1)
}

// count reads a number of at least 1. The Apache operator accepts 0 too, with the same effect as 1.
func (r autoscalerReader) count(name string, fallback int32) int32 {
	return max(r.NonNegativeInt(r.key(name), fallback), 1)
}

// checkOrder rejects a lower bound that is above its upper bound. The warning points to a bound that is set.
func (r autoscalerReader) checkOrder(lowKey string, low float64, highKey string, high float64) {
	if low <= high {
		return
	}
	key := lowKey
	if !r.Config.Has(key) {
		key = highKey
	}
	problem := fmt.Sprintf("%s is %g, which is above the %g of %s", lowKey, low, high, highKey)
	r.Reject(key, problem, "lower the first or raise the second", "")
}

func (r reader) autoscalerOptions(
	reconcileInterval time.Duration,
	taskManagers TaskManagerCapacity,
) autoscaler.Options {
	return autoscalerReader(r).options(reconcileInterval, taskManagers)
}

func (r autoscalerReader) options(reconcileInterval time.Duration, capacity TaskManagerCapacity) autoscaler.Options {
	var o autoscaler.Options
	enabledKey := r.key("enabled")
	// An invalid value counts as on. Switching the autoscaler off would erase the parallelism that it has set.
	o.Enabled = r.Bool(enabledKey, false) || r.Config[enabledKey].Rejected
	if !o.Enabled {
		// The other options are still read, so that their keys are known, but their findings are discarded.
		r.Findings = new(finding.List)
	}

	o.ScalingEnabled = r.Bool(r.key("scaling.enabled"), true)
	o.AllowStateLoss = r.Bool(r.key(nameAllowStateLoss), false)
	r.readMetricsWindow(&o, reconcileInterval)
	r.readEstimation(&o)
	r.readUtilization(&o)
	r.readSizing(&o)
	r.readAlignment(&o)
	r.readRestrictions(&o)
	r.readQuotas(&o, capacity)
	r.readMemoryTuning(&o.Memory, capacity)
	if r.HasRejected(flinkconfig.FeatureAutoscaling) {
		o.ScalingEnabled = false
	}

	r.warnOfUnsupported()
	if r.Config.IsReactive() && o.ScalingEnabled {
		o.ScalingEnabled = false
		r.Findings.AddWarning(r.Config[flinkconfig.KeySchedulerMode].Field,
			"in reactive mode a job takes all the slots that there are, so the autoscaler only advises", "remove it")
	}
	return o
}

func (r autoscalerReader) readMemoryTuning(o *autoscaler.MemoryOptions, capacity TaskManagerCapacity) {
	key := r.key("memory.tuning.enabled")
	// The advice of `stoker advise` uses the other options while tuning is off.
	*o = autoscaler.MemoryOptions{
		Enabled:              r.Bool(key, false),
		Headroom:             r.Float(r.key("memory.tuning.overhead"), 0.2, 0, maxMemoryHeadroom),
		CompensatesScaleDown: r.Bool(r.key("memory.tuning.scale-down-compensation.enabled"), true),
		MaximizesManaged:     r.Bool(r.key("memory.tuning.maximize-managed-memory"), false),
		TaskManager:          capacity.Tunable,
	}
	if !o.Enabled || capacity.Tunable.Memory.HeapMiB > 0 {
		return
	}
	o.Enabled = false
	if r.Config[key].IsFromSpec() {
		r.Findings.AddWarning(r.Config[key].Field,
			"this has no effect: the job has no TaskManagers of its own, or their memory leaves no heap",
			"run it as a FlinkDeployment with spec.taskManager.resource.memory")
	}
}

// warnOfUnsupported warns of the options that the Apache operator's autoscaler has and Stoker's lacks.
func (r autoscalerReader) warnOfUnsupported() {
	if key := r.key("flink.rest-client.timeout"); r.Config.Has(key) {
		r.Findings.AddWarning(r.Config[key].Field, "this is ignored",
			"ask an administrator for "+flinkconfig.OperatorPrefix+"flink.client.timeout")
	}
}

// readMetricsWindow reads when metrics are sampled. A sample is taken at most once in a reconciliation.
func (r autoscalerReader) readMetricsWindow(o *autoscaler.Options, reconcileInterval time.Duration) {
	windowKey := r.key("metrics.window")
	o.Stabilization = r.Duration(r.key("stabilization.interval"), 5*time.Minute)
	o.Window = r.Duration(windowKey, max(15*time.Minute, reconcileInterval))
	o.SampleInterval = max(o.Window/samplesPerWindow, reconcileInterval)

	if o.Window < reconcileInterval {
		o.Window = reconcileInterval
		problem := fmt.Sprintf("this is shorter than the reconcile interval of %s, which is used instead", o.Window)
		r.Findings.AddWarning(r.Config[windowKey].Field, problem, "write a longer one")
	}
}

// readEstimation reads how a vertex's capacity is estimated from samples and from earlier rescales.
func (r autoscalerReader) readEstimation(o *autoscaler.Options) {
	o.BusyTimeAggregator = autoscaler.Aggregator(r.Enum(r.key("metrics.busy-time.aggregator"), "MAX", "MIN", "AVG"))
	o.Observed = autoscaler.ObservedOptions{
		LagThreshold:    r.Duration(r.key("observed-true-processing-rate.lag-threshold"), 30*time.Second),
		MinSamples:      r.count("observed-true-processing-rate.min-observations", 2),
		SwitchThreshold: r.Float(r.key("observed-true-processing-rate.switch-threshold"), 0.15, 0, unbounded),
	}

	o.Scalability = autoscaler.ScalabilityOptions{
		Enabled:    r.Bool(r.key("observed-scalability.enabled"), false),
		MinSamples: r.count("observed-scalability.min-observations", 3),
	}
	minCoefficientKey := r.key("observed-scalability.coefficient-min")
	if o.Scalability.Enabled {
		o.Scalability.MinCoefficient = r.Float(minCoefficientKey, 0.5, 0.01, 1)
	}

	o.HistoryCount = r.NonNegativeInt(r.key("history.max.count"), 3)
	o.HistoryAge = r.Duration(r.key("history.max.age"), 24*time.Hour)
	o.EventInterval = r.Duration(r.key("scaling.event.interval"), 30*time.Minute)
}

func (r autoscalerReader) readUtilization(o *autoscaler.Options) {
	targetKey := r.key("utilization.target", "target.utilization")
	minKey := r.key("utilization.min")
	maxKey := r.key("utilization.max")
	boundary := r.Float(r.key("target.utilization.boundary"), 0.3, 0, unbounded)

	o.TargetUtilization = r.Float(targetKey, 0.7, 0.01, 1)
	o.MinUtilization = r.Float(minKey, max(o.TargetUtilization-boundary, 0), 0, 1)
	o.MaxUtilization = r.Float(maxKey, min(o.TargetUtilization+boundary, 1), 0, 1)
	r.checkOrder(minKey, o.MinUtilization, targetKey, o.TargetUtilization)
	r.checkOrder(targetKey, o.TargetUtilization, maxKey, o.MaxUtilization)
}

func (r autoscalerReader) readSizing(o *autoscaler.Options) {
	// The minimum only stops a scale-down and the maximum only stops a scale-up, so the two cannot conflict.
	o.MinParallelism = r.count("vertex.min-parallelism", 1)
	o.MaxParallelism = r.PositiveInt(r.key("vertex.max-parallelism"), 200)
	o.MaxDownFactor = min(r.Float(r.key("scale-down.max-factor"), 0.6, 0, unbounded), 1)
	o.MaxUpFactor = r.Float(r.key("scale-up.max-factor"), 100000, 0, unbounded)

	o.CatchUpDuration = r.Duration(r.key("catch-up.duration"), 30*time.Minute)
	o.BacklogLimit = r.Duration(r.key("backlog-processing.lag-threshold"), 5*time.Minute)
	o.RestartTime = r.Duration(r.key("restart.time"), 5*time.Minute)
	trackingLimit := r.Duration(r.key("restart.time-tracking.limit"), 15*time.Minute)
	if r.Bool(r.key("restart.time-tracking.enabled"), false) {
		o.MaxRestartTime = trackingLimit
	}
}

// readAlignment reads how a parallelism is fitted to key groups. The deprecated option counts only on its own.
func (r autoscalerReader) readAlignment(o *autoscaler.Options) {
	key := r.key("scaling.parallelism-alignment.mode")
	deprecatedKey := r.key("scaling.key-group.partitions.adjust.mode")

	o.Alignment = autoscaler.Alignment(r.Enum(key, "BALANCED", "EVENLY_SPREAD", "OFF"))
	if r.Config.Has(key) || !r.Config.Has(deprecatedKey) {
		return
	}
	o.AlignsDown = true
	if r.Enum(deprecatedKey, "EVENLY_SPREAD", "MAXIMIZE_UTILISATION") == "EVENLY_SPREAD" {
		o.Alignment = autoscaler.EvenlySpread
	}
}

// readRestrictions reads the options that delay or prevent a rescale.
func (r autoscalerReader) readRestrictions(o *autoscaler.Options) {
	o.ScaleDownDelay = r.Duration(r.key("scale-down.interval", "scale-up.grace-period"), time.Hour)
	for _, ids := range r.List(r.key("vertex.exclude.ids")) {
		o.ExcludedVertices = append(o.ExcludedVertices, flinkconfig.SplitEscaped(ids, ',')...)
	}

	// With detection off, the threshold still decides when ineffective scaling is reported.
	o.Effectiveness.BlocksScaleUp = r.Bool(r.key("scaling.effectiveness.detection.enabled"), false)
	maxThreshold := unbounded
	if o.Effectiveness.BlocksScaleUp {
		maxThreshold = 1
	}
	o.Effectiveness.Threshold = r.Float(r.key("scaling.effectiveness.threshold"), 0.1, 0, maxThreshold)

	o.GCLimit = r.fraction("memory.gc-pressure.threshold", 1)
	o.HeapLimit = r.fraction("memory.heap-usage.threshold", 1)

	periodsKey := r.key("excluded.periods")
	for _, text := range r.List(periodsKey) {
		period := parsePeriod(text)
		if period == nil {
			const remedy = "write it like 9:30:00-11:30:00, like * * 14-16 ? * MON-FRI, or as both with && between them"
			r.Reject(periodsKey, flinkconfig.Quote(text)+" is not a period", remedy, "")
			continue
		}
		o.ExcludedPeriods = append(o.ExcludedPeriods, period)
	}
}

// readQuotas converts each quota into the slots of whole TaskManagers, and keeps the tightest limit.
func (r autoscalerReader) readQuotas(o *autoscaler.Options, taskManagers TaskManagerCapacity) {
	applyQuota := func(key string, quota, perTaskManager float64) {
		if quota <= 0 || perTaskManager <= 0 {
			return
		}
		const roundingTolerance = 1e-9
		replicas := int64(min(quota/perTaskManager+roundingTolerance, math.MaxInt32))
		slots := replicas * int64(taskManagers.Slots)
		if o.SlotQuotaSource == "" || slots < o.SlotQuota {
			o.SlotQuota = slots
			o.SlotQuotaSource = key
		}
	}

	cpuKey := r.key("quota.cpu")
	memoryKey := r.key("quota.memory")
	applyQuota(cpuKey, r.Float(cpuKey, 0, 0.001, unbounded), taskManagers.CPU)
	applyQuota(memoryKey, float64(r.Size(memoryKey, 0)), taskManagers.MemoryBytes)
	applyQuota("spec.taskManager.replicas", float64(taskManagers.FixedReplicas), 1)
}
