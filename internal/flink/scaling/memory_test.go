package scaling

import (
	"fmt"
	"math"
	"testing"
	"time"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/flink/autoscaler"
	"stoker.dev/stoker/internal/flink/flinkplan"
	"stoker.dev/stoker/internal/flink/restapi"
	"stoker.dev/stoker/internal/status/reasons"
	h "stoker.dev/stoker/test/harness"
)

const (
	mib    = 1 << 20
	tuning = `{taskManager: {resource: {memory: 4g}}, flinkConfiguration: {job.autoscaler: {memory.tuning.enabled: true,
		stabilization.interval: 0, metrics.window: 1 min, scale-down.interval: 0, scale-down.max-factor: 0.5,
		utilization.max: 0.8, catch-up.duration: 0, scale-up.max-factor: 0.25}}}`
)

var usual = autoscaler.MemoryUse{Heap: 500 * mib, Metaspace: 120 * mib}

// rescale gives the autoscaler the samples of a job with two vertices of 100 subtasks that are busy for that share.
func rescale(
	plan *flinkplan.Plan, status *v1beta1.Autoscaler, busy float64, use autoscaler.MemoryUse,
) *v1beta1.Autoscaler {
	graph := &autoscaler.Graph{Run: "1", Vertices: []autoscaler.Vertex{
		{ID: "a", Parallelism: 100, MaxParallelism: 1000},
		{ID: "b", Parallelism: 100, MaxParallelism: 1000, Inputs: []string{"a"}, IsPointwise: []bool{false}},
	}}
	observed, now := &Observation{Graph: graph, Requested: graph.Parallelism()}, time.Unix(1e9, 0)
	checkpoints := &restapi.CheckpointStatistics{Enabled: true, Newest: &v1beta1.Checkpoint{ID: 1}}
	for second := 0.0; len(status.Decisions) == 0 && second < 300; second += 15 {
		metrics := autoscaler.VertexMetrics{RecordsIn: 1000 * second, RecordsOut: 1000 * second, Busy: busy}
		observed.Sample = &autoscaler.Sample{
			Time: now, Vertices: map[string]autoscaler.VertexMetrics{"a": metrics, "b": metrics}, Memory: use,
		}
		observed.History = *Decide(status, Input{Plan: plan, Observed: observed, Checkpoints: checkpoints, Now: now}).History
		now = now.Add(15 * time.Second)
	}
	return status
}

func describe(status *v1beta1.Autoscaler) string {
	switch {
	case len(status.Decisions) == 0:
		return fmt.Sprint("no rescale ", status.Memory)
	case status.Memory == nil:
		return string(status.Decisions[0].Method)
	}
	return string(status.Decisions[0].Method) + " " + autoscaler.DescribeMemory(TunedMemory(status))
}

func TestMemoryIsTunedWithARescale(t *testing.T) {
	option := func(text string) string { return "flinkConfiguration: {job.autoscaler: {memory.tuning." + text + "}}" }
	rocksDB := autoscaler.MemoryUse{Heap: 500 * mib, Metaspace: 120 * mib, Managed: 1372 * mib}
	for name, c := range map[string]struct {
		patch string
		busy  float64
		use   autoscaler.MemoryUse
		want  string
	}{
		"half as many TaskManagers": {
			"{}", 0.1, usual,
			"Restart 1894Mi (heap 1200Mi, managed 0Mi, network 13Mi, metaspace 144Mi)",
		},
		"without compensation": {
			option("scale-down-compensation.enabled: false"), 0.1, usual,
			"Restart 1294Mi (heap 600Mi, managed 0Mi, network 13Mi, metaspace 144Mi)",
		},
		"more headroom": {
			option("overhead: 0.5"), 1, usual, "Restart 1484Mi (heap 750Mi, managed 0Mi, network 17Mi, metaspace 180Mi)",
		},
		"RocksDB": {"{}", 1, rocksDB, "Restart 2670Mi (heap 600Mi, managed 1372Mi, network 17Mi, metaspace 144Mi)"},
		"RocksDB gets the rest": {
			option("maximize-managed-memory: true"), 1, rocksDB,
			"Restart 4096Mi (heap 600Mi, managed 2798Mi, network 17Mi, metaspace 144Mi)",
		},
		"never above the spec": {
			"{}", 1,
			autoscaler.MemoryUse{Heap: 9000 * mib, Metaspace: 120 * mib},
			"Restart 4096Mi (heap 3398Mi, managed 0Mi, network 17Mi, metaspace 144Mi)",
		},
		"no room left for RocksDB": {
			"{}", 1,
			autoscaler.MemoryUse{Heap: 9000 * mib, Metaspace: mib, Managed: mib},
			"InPlace",
		},
		"no rescale":            {"{}", 0.6, usual, "no rescale <nil>"},
		"no metrics":            {"{}", 1, autoscaler.MemoryUse{}, "InPlace"},
		"absurd metrics":        {"{}", 1, autoscaler.MemoryUse{Heap: math.Inf(1), Metaspace: mib}, "InPlace"},
		"off":                   {option("enabled: false"), 1, usual, "InPlace"},
		"a restart loses state": {stateless, 1, usual, "InPlace"},
	} {
		h.Expect(t, name, describe(rescale(planWith(tuning, c.patch), &v1beta1.Autoscaler{}, c.busy, c.use)), c.want)
	}
}

func TestTunedMemoryIsGivenUp(t *testing.T) {
	plan := planWith(tuning)
	tuned := func() *v1beta1.Autoscaler {
		status := rescale(plan, &v1beta1.Autoscaler{}, 1, usual)
		status.AwaitsRestart = false
		return status
	}
	state := func(status *v1beta1.Autoscaler) string { return fmt.Sprint(status.Memory != nil, status.AwaitsRestart) }

	status := tuned()
	DropOutdatedMemory(status, plan)
	h.Expect(t, "at a restart", state(status), "true false")
	DropOutdatedMemory(status, planWith(tuning, "image: other"))
	h.Expect(t, "at an upgrade", state(status), "false false")
	h.Expect(t, "with tuning off", state(ApplySpec(tuned(), planWith(), true)), "false true")

	status = tuned()
	UndoFailedTuning(status, &commonv1.Diagnosis{Cause: reasons.ApplicationFailed})
	h.Expect(t, "after an exception", state(status), "true false")
	UndoFailedTuning(status, &commonv1.Diagnosis{Cause: reasons.ExecutorOutOfMemory})
	h.Expect(t, "out of memory", state(status), "false true")
	h.Expect(t, "the next rescale",
		describe(rescale(plan, &v1beta1.Autoscaler{MemoryFailedFor: status.MemoryFailedFor}, 1, usual)), "InPlace")
}
