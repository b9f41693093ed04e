package metrics

import (
	"cmp"
	"maps"
	"regexp"
	"strings"

	"github.com/prometheus/client_golang/prometheus"
	"k8s.io/apimachinery/pkg/util/sets"

	"stoker.dev/stoker/internal/flink/autoscaler"
	"stoker.dev/stoker/internal/flink/flinkkinds"
	"stoker.dev/stoker/internal/kinds"
)

// apacheCollector exports the series of the Apache Flink Kubernetes Operator, under the names that Flink's Prometheus
// reporter gives them. That reporter exposes counters as gauges, and histograms as summaries.
type apacheCollector struct{ recorder *Recorder }

// The prefixes of the series about the whole operator, about a namespace, and about one resource.
const (
	systemPrefix    = "flink_k8soperator_"
	namespacePrefix = systemPrefix + "namespace_"
	resourcePrefix  = namespacePrefix + "resource_"
)

const (
	apacheHelp = "As in the Apache Flink Kubernetes Operator."
	// apacheOperatorName is the value that the label "name" has under the Apache operator's chart.
	apacheOperatorName = "flink-kubernetes-operator"
)

var (
	jobManagerStates = []string{"READY", "DEPLOYED_NOT_READY", "DEPLOYING", "MISSING", "ERROR"}
	snapshotStates   = []string{"COMPLETED", "FAILED", "IN_PROGRESS", "TRIGGER_PENDING", "ABANDONED"}
	flinkJobStates   = []string{
		"INITIALIZING", "CREATED", "RUNNING", "FAILING", "FAILED", "CANCELLING", "CANCELED", "FINISHED", "RESTARTING",
		"SUSPENDED", "RECONCILING",
	}
)

var invalidLabelCharacters = regexp.MustCompile(`[^a-zA-Z0-9:_]`)

// sanitizeLabelValue replaces the characters that Flink's reporter replaces.
func sanitizeLabelValue(value string) string {
	return invalidLabelCharacters.ReplaceAllString(value, "_")
}

// apacheScope holds the labels of a series besides those that identify the operator. Empty labels are left out.
type apacheScope struct {
	kind                   *kinds.Type
	namespace, resource    string
	extraLabel, extraValue string
}

func (s apacheScope) withLabel(name, value string) apacheScope {
	s.extraLabel = name
	s.extraValue = sanitizeLabelValue(value)
	return s
}

type apacheSeries struct {
	name  string
	scope apacheScope
}

// apacheGauges sums what is added to each series. Two jobs such as a.b and a-b have the same labels once those are
// sanitized, and a duplicate series would fail the scrape.
type apacheGauges map[apacheSeries]float64

func (g apacheGauges) add(name string, scope apacheScope, value float64) {
	g[apacheSeries{name, scope}] += value
}

// countState adds 1 to the count of the current state, and makes the counts of the other states exist.
func (g apacheGauges) countState(group string, scope apacheScope, states []string, current string) {
	for _, state := range states {
		var count float64
		if state == current {
			count = 1
		}
		g.add(namespacePrefix+group+"_"+state+"_Count", scope, count)
	}
}

// Describe implements prometheus.Collector. It sends nothing, because the set of series depends on the resources.
func (apacheCollector) Describe(chan<- *prometheus.Desc) {}

// Collect implements prometheus.Collector.
func (c apacheCollector) Collect(series chan<- prometheus.Metric) {
	r := c.recorder
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.forgetEmptyNamespaces()

	gauges := apacheGauges{}
	for key, tracked := range r.resources {
		gauges.addResource(key, tracked)
	}
	for namespace, failures := range r.blueGreenFailures {
		gauges.add(namespacePrefix+"Failures", apacheScope{kind: flinkkinds.BlueGreen, namespace: namespace}, failures)
	}
	for gauge, value := range gauges {
		series <- prometheus.MustNewConstMetric(c.newDesc(gauge.name, gauge.scope), prometheus.GaugeValue, value)
	}

	for key, t := range r.timings {
		prefix := namespacePrefix
		if key.namespace == allNamespaces {
			prefix = systemPrefix + key.kind.Kind + "_"
		}
		desc := c.newDesc(prefix+"Lifecycle_"+key.name+"_TimeSeconds", apacheScope{kind: key.kind, namespace: key.namespace})
		series <- prometheus.MustNewConstSummary(desc, t.count, t.sum, t.quantiles())
	}
}

// forgetEmptyNamespaces drops the counts and timings of a kind in each namespace that has no resource of the kind left.
// The caller holds the mutex.
func (r *Recorder) forgetEmptyNamespaces() {
	inUse := sets.New[apacheScope]()
	for key := range r.resources {
		inUse.Insert(apacheScope{kind: key.kind, namespace: key.Namespace})
	}
	maps.DeleteFunc(r.blueGreenFailures, func(namespace string, _ float64) bool {
		return !inUse.Has(apacheScope{kind: flinkkinds.BlueGreen, namespace: namespace})
	})
	maps.DeleteFunc(r.timings, func(key timingKey, _ *timing) bool {
		return key.namespace != allNamespaces && !inUse.Has(apacheScope{kind: key.kind, namespace: key.namespace})
	})
}

func (c apacheCollector) newDesc(name string, scope apacheScope) *prometheus.Desc {
	labels := prometheus.Labels{
		"host":      c.recorder.host,
		"namespace": c.recorder.operatorNamespace,
		"name":      apacheOperatorName,
	}
	if scope.namespace != "" {
		labels["resourcens"] = scope.namespace
		labels["resourcetype"] = scope.kind.Kind
	}
	if scope.resource != "" {
		labels["resourcename"] = scope.resource
	}
	if scope.extraLabel != "" {
		labels[scope.extraLabel] = scope.extraValue
	}
	for label, value := range labels {
		labels[label] = sanitizeLabelValue(value)
	}
	return prometheus.NewDesc(name, apacheHelp, nil, labels)
}

func (g apacheGauges) addResource(key resourceKey, tracked *trackedResource) {
	scope := apacheScope{kind: key.kind, namespace: key.Namespace}
	switch key.kind {
	case flinkkinds.Snapshot:
		g.addSnapshot(scope, tracked)
	case flinkkinds.BlueGreen:
		g.add(namespacePrefix+"Count", scope, 1)
		g.add(namespacePrefix+"Failures", scope, 0)
		g.countState("BlueGreenState", scope, blueGreenLifecycle.states, tracked.state)
		g.countState("JobStatus", scope, flinkJobStates, string(tracked.blueGreenJobState))
	default:
		g.add(namespacePrefix+"Count", scope, 1)
		g.countState("Lifecycle_State", scope, jobLifecycle.states, tracked.state)
		if key.kind == flinkkinds.Deployment {
			g.addCluster(scope, tracked.job)
		}
		if statistics := tracked.job.autoscaler; statistics != nil {
			scope.resource = sanitizeLabelValue(key.Name)
			g.addAutoscaler(scope, statistics)
		}
	}
}

func (g apacheGauges) addSnapshot(scope apacheScope, tracked *trackedResource) {
	// The series of both types exist as soon as a namespace has a snapshot of either type.
	for _, snapshotType := range []string{"Savepoint", "Checkpoint"} {
		g.add(namespacePrefix+snapshotType+"_Count", scope, 0)
		g.countState(snapshotType+"_State", scope, snapshotStates, "")
	}
	g.add(namespacePrefix+tracked.snapshotType+"_Count", scope, 1)
	g.countState(tracked.snapshotType+"_State", scope, snapshotStates, cmp.Or(tracked.state, "TRIGGER_PENDING"))
}

func (g apacheGauges) addCluster(scope apacheScope, job *trackedJob) {
	g.countState("JmDeploymentStatus", scope, jobManagerStates, string(job.jobManagerState))

	version := cmp.Or(job.flinkVersion, "UNKNOWN")
	minorVersion := "MALFORMED"
	if parts := strings.Split(job.flinkVersion, "."); len(parts) >= 2 {
		minorVersion = parts[0] + "." + parts[1]
	}
	g.add(namespacePrefix+"FlinkVersion_Count", scope.withLabel("FlinkVersion", version), 1)
	g.add(namespacePrefix+"FlinkMinorVersion_Count", scope.withLabel("FlinkMinorVersion", minorVersion), 1)

	var stateSize int64
	if job.polled != nil {
		stateSize = job.polled.stateSize
	}
	g.add(namespacePrefix+"ResourceUsage_Cpu", scope, job.cpu)
	g.add(namespacePrefix+"ResourceUsage_Memory", scope, job.memory)
	g.add(namespacePrefix+"ResourceUsage_StateSize", scope, float64(stateSize))
}

func (g apacheGauges) addAutoscaler(scope apacheScope, statistics *autoscalerStatistics) {
	const prefix = resourcePrefix + "AutoScaler_"
	g.add(prefix+"scalings", scope, statistics.scalings)
	g.add(prefix+"balanced", scope, statistics.balanced)
	g.add(prefix+"errors", scope, statistics.errors)
	for i := range statistics.vertices {
		vertex := &statistics.vertices[i]
		vertexScope := scope.withLabel("jobVertexID", vertex.ID)
		for name, value := range vertexGauges(vertex) {
			g.add(prefix+"jobVertexID_"+name, vertexScope, value)
		}
	}
}

// vertexGauges returns a vertex's values by name. It leaves out the series that the Apache operator always sets to NaN.
func vertexGauges(v *autoscaler.VertexEvaluation) map[string]float64 {
	gauges := map[string]float64{
		"LOAD_Average":                      v.Load,
		"TRUE_PROCESSING_RATE_Average":      v.Capacity,
		"TARGET_DATA_RATE_Average":          v.Target,
		"CATCH_UP_DATA_RATE_Current":        v.CatchUp,
		"EXPECTED_PROCESSING_RATE_Current":  v.Needed,
		"SCALE_UP_RATE_THRESHOLD_Current":   v.ScaleUpBelow,
		"SCALE_DOWN_RATE_THRESHOLD_Current": v.ScaleDownAbove,
		"PARALLELISM_Current":               float64(v.Parallelism),
		"RECOMMENDED_PARALLELISM_Current":   float64(v.Recommended),
		"MAX_PARALLELISM_Current":           float64(v.MaxParallelism),
		"NUM_SOURCE_PARTITIONS_Current":     float64(v.Partitions),
	}
	if v.IsSource {
		gauges["LAG_Current"] = v.Lag
	}
	return gauges
}
