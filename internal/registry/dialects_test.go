package registry_test

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/spark/dialect"
	"stoker.dev/stoker/internal/spark/dialect/apache"
	"stoker.dev/stoker/internal/spark/dialect/kubeflow"
	"stoker.dev/stoker/internal/spark/dialect/stackable"
	"stoker.dev/stoker/test/documented"
	h "stoker.dev/stoker/test/harness"
	"stoker.dev/stoker/test/plans"
)

const (
	volume = "{name: data, persistentVolumeClaim: {claimName: data}}"
	mount  = "{name: data, mountPath: /data}"
	env    = "{name: MODE, value: nightly}"
)

var specsOfOneJob = map[*kinds.Descriptor]string{
	kubeflow.SparkApplication.Descriptor: `
sparkVersion: 4.1.2
image: registry.example.com/tally:1
mainClass: com.example.Tally
mainApplicationFile: local:///srv/tally.jar
arguments: [--day, two words]
sparkConf: {spark.sql.shuffle.partitions: "8"}
deps: {packages: ["com.example:extra:1"]}
volumes: [` + volume + `]
driver: &role {cores: 2, coreRequest: 500m, coreLimit: "2", memory: 1664m, memoryOverhead: 384m,
  env: [` + env + `], volumeMounts: [` + mount + `],
  template: {spec: {nodeSelector: {pool: batch}}}}
executor: {<<: *role, instances: 3}`,

	apache.SparkApplication.Descriptor: `
runtimeVersions: {sparkVersion: 4.1.2}
mainClass: com.example.Tally
jars: local:///srv/tally.jar
driverArgs: [--day, two words]
sparkConf: {spark.sql.shuffle.partitions: "8",
  spark.kubernetes.container.image: "registry.example.com/tally:1",
  spark.jars.packages: "com.example:extra:1",
  spark.executor.instances: "3", spark.driver.cores: "2", spark.executor.cores: "2",
  spark.driver.memory: 1664m, spark.executor.memory: 1664m,
  spark.driver.memoryOverhead: 384m, spark.executor.memoryOverhead: 384m, spark.kubernetes.driver.request.cores: 500m,
  spark.kubernetes.executor.request.cores: 500m, spark.kubernetes.driver.limit.cores: "2",
  spark.kubernetes.executor.limit.cores: "2"}
driverSpec: &role {podTemplateSpec: {spec: {nodeSelector: {pool: batch}, volumes: [` + volume + `],
  containers: [{env: [` + env + `], volumeMounts: [` + mount + `]}]}}}
executorSpec: *role`,

	stackable.SparkApplication.Descriptor: `
sparkImage: {productVersion: 4.1.2, custom: "registry.example.com/tally:1"}
mainClass: com.example.Tally
mainApplicationFile: local:///srv/tally.jar
args: ["--day 'two words'"]
sparkConf: {spark.sql.shuffle.partitions: "8"}
deps: {packages: ["com.example:extra:1"]}
env: [` + env + `]
volumes: [` + volume + `]
driver: &role {config: {resources: {cpu: {min: 500m, max: 2}, memory: {limit: 2Gi}},
  affinity: {nodeSelector: {pool: batch}}, volumeMounts: [` + mount + `]}}
executor: {<<: *role, replicas: 3}`,
}

// flatten stores each leaf of a JSON value under its path. A list's items are keyed by their names, so their order does
// not matter. Containers are keyed by their index, because their order does.
func flatten(path string, value any, into map[string]string) {
	switch v := value.(type) {
	case map[string]any:
		for key, member := range v {
			flatten(strings.TrimPrefix(path+"."+key, "."), member, into)
		}
	case []any:
		for i, item := range v {
			key := any(i)
			if named, is := item.(map[string]any); is && named["name"] != nil && !strings.HasSuffix(path, "containers") {
				key = named["name"]
			}
			flatten(fmt.Sprintf("%s[%v]", path, key), item, into)
		}
	default:
		into[path] = fmt.Sprint(v)
	}
}

func flattenedPods(t *testing.T, kind *kinds.Descriptor) map[string]string {
	object := plans.ReadManifest("{metadata: {namespace: jobs, name: tally}}")
	object.Spec = h.Patched(specsOfOneJob[kind])
	if kind == kubeflow.SparkApplication.Descriptor || kind == apache.SparkApplication.Descriptor {
		object.Spec = h.Patched(string(object.Spec), "{sparkConf: {spark.kubernetes.container.image.pullPolicy: Always}}")
	}
	launch := plans.DecodePlan(t, dialect.JobKindOf(kind).Preview(kinds.DefaultSettings(), object))
	h.Expect(t, kind.CRDName()+": findings", fmt.Sprint(launch.Findings), "[]")
	launch.Driver.OwnerReferences = nil
	// The application's ID and the ConfigMap's name differ by API, so placeholders stand for them where they recur.
	placeholders := strings.NewReplacer(launch.Objects.ConfigMap.Name, "CONF", launch.Properties["spark.app.id"]+`"`,
		`ID"`)
	flat := maps.Clone(launch.Properties)
	for prefix, pod := range map[string]*corev1.Pod{"": launch.Driver, "executor": launch.Executor} {
		flatten(prefix, plans.ParseYAML(placeholders.Replace(plans.ToJSON(pod))), flat)
	}
	return flat
}

func TestOneJobGetsTheSameDriverInEachAPI(t *testing.T) {
	// seen says, for each documented difference, whether some API has shown it.
	seen := map[string]bool{}
	for _, listed := range documented.DriverDifferencesBetweenAPIs.Fields() {
		seen[listed] = false
	}

	reference := flattenedPods(t, kubeflow.SparkApplication.Descriptor)
	for _, kind := range []*kinds.Descriptor{apache.SparkApplication.Descriptor, stackable.SparkApplication.Descriptor} {
		driver, same := flattenedPods(t, kind), 0
		for _, key := range sets.List(sets.KeySet(driver).Union(sets.KeySet(reference))) {
			isListed := false
			for listed := range seen {
				if driver[key] != reference[key] && strings.Contains(key, listed) {
					seen[listed], isListed = true, true
				}
			}
			if driver[key] == reference[key] {
				same++
			} else if !isListed {
				t.Errorf("%s: %s is %q, and Kubeflow's is %q", kind.API.Name, key, driver[key], reference[key])
			}
		}
		h.Expect(t, kind.API.Name+": over 90 values are the same", same > 90, true)
	}
	for listed, differs := range seen {
		h.Expect(t, listed+" differs", differs, true)
	}
}
