//go:build differential

package differential

import (
	"cmp"
	"flag"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"stoker.dev/stoker/test/documented"
	h "stoker.dev/stoker/test/harness"
)

// difference is one way in which our objects are meant to differ. Package documented has its reason, under
// the same name.
type difference struct {
	name string
	// job limits it to the job that is there to show it.
	job string
	// line matches "path: ours VALUE, theirs VALUE".
	line string
}

func (d difference) explains(job, line string) bool {
	return (d.job == "" || d.job == job) && regexp.MustCompile("^(?:"+d.line+")$").MatchString(line)
}

// expectExplained fails on each difference that is not listed, and notes in used those that are.
func expectExplained(t *testing.T, listed []difference, used *sync.Map, job string, ours, theirs flat) {
	t.Helper()
	paths := slices.Concat(slices.Collect(maps.Keys(ours)), slices.Collect(maps.Keys(theirs)))
	slices.Sort(paths)
	for _, path := range slices.Compact(paths) {
		if ours[path] == theirs[path] {
			continue
		}
		line := fmt.Sprintf("%s: ours %s, theirs %s", path, cmp.Or(ours[path], "none"), cmp.Or(theirs[path], "none"))
		if at := slices.IndexFunc(listed, func(d difference) bool { return d.explains(job, line) }); at >= 0 {
			used.Store(listed[at].name, true)
		} else {
			t.Error(line)
		}
	}
}

// expectListed fails on a difference that has no documented reason. In a run of all jobs, it also fails on a difference
// that no job shows.
func expectListed(t *testing.T, listed []difference, used *sync.Map, reasons []documented.Difference) {
	t.Helper()
	ranAllJobs := h.Full && !strings.Contains(flag.Lookup("test.run").Value.String(), "/")
	for _, d := range listed {
		if !slices.ContainsFunc(reasons, func(reason documented.Difference) bool { return reason.Name == d.name }) {
			t.Errorf("test/documented gives no reason for the difference %q", d.name)
		}
		if _, seen := used.Load(d.name); ranAllJobs && !seen && !t.Failed() {
			t.Errorf("the difference %q is listed, and no job shows it", d.name)
		}
	}
}

var differences = []difference{
	{name: "Owners", line: `\S+\.owner: ours "SparkApplication", theirs ("Pod"|none)`},
	{
		name: "Stoker's labels",
		line: `\S+\.(labels?\.stoker\.dev/(kind|job|attempt)|annotations\.stoker\.dev/(spark-container|sidecars)): ` +
			`ours \S+, theirs none`,
	},
	{
		name: "One ConfigMap",
		line: `pod\.volumes\[pod-template-volume]\.configMap\.name: ours "spark-drv-\*-conf-map", ` +
			`theirs "\S+-podspec-conf-map"`,
	},
	{name: "One ConfigMap", line: `configMap\.data\.spark\.kubernetes\.namespace: ours none, theirs \S+`},
	{
		name: "One ConfigMap",
		line: `pod\.volumes\[spark-conf-volume-driver]\.configMap\.items\[0]\.mode: ours none, theirs "420"`,
	},
	{name: "The submitter's properties", line: `properties\.spark\.(master|app\.submitTime): ours "\S+", theirs "\S+"`},
	{
		name: "The submitter's properties",
		line: `properties\.spark\.kubernetes\.(driver\.podTemplate(File|ContainerName)|submission\.waitAppCompletion): ` +
			`ours none, theirs \S+`,
	},
	{
		name: "The submitter's properties",
		job:  "class-on-the-class-path",
		line: `properties\.spark\.jars: ours none, theirs ""`,
	},
	{name: "Service links", line: `(pod|executorTemplate)\.enableServiceLinks: ours "false", theirs ("true"|none)`},
	{name: "Unready drivers", line: `service\.publishNotReadyAddresses: ours "true", theirs none`},
	{
		name: "Container order",
		job:  "sidecars",
		line: `pod\.containerOrder: ours spark-kubernetes-driver,proxy, theirs proxy,spark-kubernetes-driver`,
	},
	{
		name: "Executor sidecars",
		job:  "sidecars",
		line: `properties\.spark\.kubernetes\.executor\.checkAllContainers: ours "true", theirs none`,
	},
	{
		name: "Executor batches",
		line: `properties\.spark\.kubernetes\.allocation\.batch\.size: ours "7", theirs none`,
	},
	{
		name: "Executor grace period",
		job:  "sidecars",
		line: `properties\.\S+\.executor\.terminationGracePeriodSeconds: ours "90s", theirs none`,
	},
	{
		name: "Executor account",
		job:  "accounts",
		line: `executorTemplate\.serviceAccount(Name)?: ours "executor", theirs none`,
	},
	{
		name: "Sizes",
		job:  "bare-sizes",
		line: `properties\.spark\.driver\.memory(Overhead)?: ours "(2048|100)m", theirs "(2048|100)"`,
	},
	{
		name: "Block manager port",
		job:  "shared-block-manager-port",
		line: `pod\.\S+\.ports\[blockmanager]\.containerPort: ours "7079", theirs "7200"`,
	},
	{
		name: "Main jar in the working directory",
		job:  "jar-in-the-working-directory",
		line: `properties\.spark\.jars: ours none, theirs \S+`,
	},
}

// ofOldSpark holds what Stoker does for every release, and spark-submit only in a later one.
var ofOldSpark = []difference{
	{name: "Older releases", line: `\S+\.(labels|selector)\.spark-(version|app-name|app-selector): ours \S+, theirs none`},
	{name: "Older releases", line: `(configMap\.immutable|properties\.spark\.app\.submitTime): ours \S+, theirs none`},
	{name: "Older releases", job: "labels", line: `service\.labels\.exposed: ours "no", theirs none`},
	{
		name: "Older releases",
		job:  "labels",
		line: `pod\.annotations\.example\.com/run: ours "spark-\*/", theirs "{{APP_ID}}/{{EXECUTOR_ID}}"`,
	},
	{
		name: "Older releases",
		job:  "ip-families",
		line: `service\.ipFamilyPolicy: ours "PreferDualStack", theirs "SingleStack"`,
	},
	{
		name: "Older releases",
		job:  "placement",
		line: `pod\.(nodeSelector\.zone: ours "b", theirs "a"|schedulerName: ours "packer", theirs "default-scheduler")`,
	},
	{
		name: "Older releases",
		job:  "hadoop",
		line: `properties\.spark\.kubernetes\.executor\.hadoopConfigMapName: ours "hadoop", theirs none`,
	},
}
