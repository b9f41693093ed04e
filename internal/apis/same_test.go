package apis_test

import (
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/dialect/apache"
	"stoker.dev/stoker/internal/dialect/kubeflow"
	"stoker.dev/stoker/internal/dialect/stackable"
	h "stoker.dev/stoker/test/harness"
	"stoker.dev/stoker/test/plans"
)

const (
	volume = "{name: data, persistentVolumeClaim: {claimName: data}}"
	mount  = "{name: data, mountPath: /data}"
	env    = "{name: MODE, value: nightly}"
)

var oneJob = map[*dialect.Kind]string{
	kubeflow.SparkApplication: `
sparkVersion: 4.1.2
image: registry.example.com/tally:1
mainClass: com.example.Tally
mainApplicationFile: local:///srv/tally.jar
arguments: [--day, two words]
sparkConf: {spark.sql.shuffle.partitions: "8"}
deps: {packages: ["com.example:extra:1"]}
volumes: [` + volume + `]
driver: &role {cores: 2, coreRequest: 500m, coreLimit: "2", memory: 1664m, memoryOverhead: 384m, env: [` + env + `], volumeMounts: [` + mount + `],
  template: {spec: {nodeSelector: {pool: batch}}}}
executor: {<<: *role, instances: 3}`,

	apache.SparkApplication: `
runtimeVersions: {sparkVersion: 4.1.2}
mainClass: com.example.Tally
jars: local:///srv/tally.jar
driverArgs: [--day, two words]
sparkConf: {spark.sql.shuffle.partitions: "8", spark.kubernetes.container.image: "registry.example.com/tally:1", spark.jars.packages: "com.example:extra:1",
  spark.executor.instances: "3", spark.driver.cores: "2", spark.executor.cores: "2", spark.driver.memory: 1664m, spark.executor.memory: 1664m,
  spark.driver.memoryOverhead: 384m, spark.executor.memoryOverhead: 384m, spark.kubernetes.driver.request.cores: 500m,
  spark.kubernetes.executor.request.cores: 500m, spark.kubernetes.driver.limit.cores: "2", spark.kubernetes.executor.limit.cores: "2"}
driverSpec: &role {podTemplateSpec: {spec: {nodeSelector: {pool: batch}, volumes: [` + volume + `],
  containers: [{env: [` + env + `], volumeMounts: [` + mount + `]}]}}}
executorSpec: *role`,

	stackable.SparkApplication: `
sparkImage: {productVersion: 4.1.2, custom: "registry.example.com/tally:1"}
mainClass: com.example.Tally
mainApplicationFile: local:///srv/tally.jar
args: ["--day 'two words'"]
sparkConf: {spark.sql.shuffle.partitions: "8"}
deps: {packages: ["com.example:extra:1"]}
env: [` + env + `]
volumes: [` + volume + `]
driver: &role {config: {resources: {cpu: {min: 500m, max: 2}, memory: {limit: 2Gi}}, affinity: {nodeSelector: {pool: batch}}, volumeMounts: [` + mount + `]}}
executor: {<<: *role, replicas: 3}`,
}

// flatten keys a list's items by their names, which makes their order count for nothing. That of containers does.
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

func driverOf(t *testing.T, kind *dialect.Kind) map[string]string {
	o := plans.Read("{metadata: {namespace: jobs, name: tally}}")
	o.Spec = h.Patched(oneJob[kind])
	if kind == kubeflow.SparkApplication || kind == apache.SparkApplication {
		o.Spec = h.Patched(string(o.Spec), "{sparkConf: {spark.kubernetes.container.image.pullPolicy: Always}}")
	}
	l := plans.Take(t, kind.Preview(dialect.DefaultSettings(), o))
	h.Expect(t, kind.CRD()+": findings", fmt.Sprint(l.Findings), "[]")
	l.Driver.OwnerReferences = nil
	// What follows from the id and the names is compared by the ones that it follows from.
	spelt := strings.NewReplacer(l.Objects.ConfigMap.Name, "CONF", l.Properties["spark.app.id"]+`"`, `ID"`)
	flat := maps.Clone(l.Properties)
	for prefix, pod := range map[string]*corev1.Pod{"": l.Driver, "executor": l.Executor} {
		flatten(prefix, plans.Parse(spelt.Replace(plans.Text(pod))), flat)
	}
	return flat
}

func TestOneJobGetsTheSameDriverInEachAPI(t *testing.T) {
	_, section, _ := strings.Cut(string(h.Must(os.ReadFile(h.Path("docs", "migration.md")))), "### One job in three APIs")
	section, _, _ = strings.Cut(section, "These fields change nothing")
	seen := map[string]bool{}
	for _, row := range regexp.MustCompile("(?m)^\\| (`.*`) \\| ").FindAllStringSubmatch(section, -1) {
		for listed := range strings.SplitSeq(row[1], ", ") {
			seen[strings.Trim(listed, "`")] = false
		}
	}
	reference := driverOf(t, kubeflow.SparkApplication)
	for _, kind := range []*dialect.Kind{apache.SparkApplication, stackable.SparkApplication} {
		driver, same := driverOf(t, kind), 0
		for _, key := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(slices.Collect(maps.Keys(driver)), slices.Collect(maps.Keys(reference)))))) {
			isListed := false
			for listed := range seen {
				if driver[key] != reference[key] && strings.Contains(key, listed) {
					seen[listed], isListed = true, true
				}
			}
			if driver[key] == reference[key] {
				same++
			} else if !isListed {
				t.Errorf("%s: %s is %q, and Kubeflow's is %q", kind.API, key, driver[key], reference[key])
			}
		}
		h.Expect(t, kind.API+": over 90 values are the same", same > 90, true)
	}
	for listed, differs := range seen {
		h.Expect(t, listed+" differs", differs, true)
	}
}
