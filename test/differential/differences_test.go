//go:build differential

package differential

import (
	"cmp"
	"flag"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	h "stoker.dev/stoker/test/harness"
)

// difference is one way in which our objects are meant to differ. Its reason is in the docs, under its name.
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

// expectListed fails on a difference that has no row in that page of the docs, or that no job shows.
func expectListed(t *testing.T, listed []difference, used *sync.Map, page string) {
	t.Helper()
	docs := string(h.Must(os.ReadFile(h.Path("docs", page))))
	for _, d := range listed {
		if !strings.Contains(docs, "| "+d.name+" |") {
			t.Errorf("docs/%s has no row with the reason for %q", page, d.name)
		}
		if _, seen := used.Load(d.name); h.Full && !seen && !t.Failed() && !strings.Contains(flag.Lookup("test.run").Value.String(), "/") {
			t.Errorf("the difference %q is listed, and no job shows it", d.name)
		}
	}
}

var differences = []difference{
	{name: "Owners", line: `\S+\.owner: ours "SparkApplication", theirs ("Pod"|none)`},
	{name: "Stoker's labels", line: `\S+\.(labels?\.stoker\.dev/(kind|job|attempt)|annotations\.stoker\.dev/spark-container): ours \S+, theirs none`},
	{name: "One ConfigMap", line: `pod\.volumes\[pod-template-volume]\.configMap\.name: ours "spark-drv-\*-conf-map", theirs "\S+-podspec-conf-map"`},
	{name: "One ConfigMap", line: `configMap\.data\.spark\.kubernetes\.namespace: ours none, theirs \S+`},
	{name: "One ConfigMap", line: `pod\.volumes\[spark-conf-volume-driver]\.configMap\.items\[0]\.mode: ours none, theirs "420"`},
	{name: "The submitter's properties", line: `properties\.spark\.(master|app\.submitTime): ours "\S+", theirs "\S+"`},
	{
		name: "The submitter's properties",
		line: `properties\.spark\.kubernetes\.(driver\.podTemplate(File|ContainerName)|submission\.waitAppCompletion): ours none, theirs \S+`,
	},
	{name: "The submitter's properties", job: "class-on-the-class-path", line: `properties\.spark\.jars: ours none, theirs ""`},
	{name: "Service links", line: `(pod|executorTemplate)\.enableServiceLinks: ours "false", theirs ("true"|none)`},
	{name: "Unready drivers", line: `service\.publishNotReadyAddresses: ours "true", theirs none`},
	{name: "Container order", job: "sidecars", line: `pod\.containerOrder: ours spark-kubernetes-driver,proxy, theirs proxy,spark-kubernetes-driver`},
	{name: "Executor sidecars", job: "sidecars", line: `properties\.spark\.kubernetes\.executor\.checkAllContainers: ours "true", theirs none`},
	{name: "Executor grace period", job: "sidecars", line: `properties\.\S+\.executor\.terminationGracePeriodSeconds: ours "90s", theirs none`},
	{name: "Executor account", job: "accounts", line: `executorTemplate\.serviceAccount(Name)?: ours "executor", theirs none`},
	{name: "Sizes", job: "bare-sizes", line: `properties\.spark\.driver\.memory(Overhead)?: ours "(2048|100)m", theirs "(2048|100)"`},
	{name: "Block manager port", job: "shared-block-manager-port", line: `pod\.\S+\.ports\[blockmanager]\.containerPort: ours "7079", theirs "7200"`},
	{name: "Main jar in the working directory", job: "jar-in-the-working-directory", line: `properties\.spark\.jars: ours none, theirs \S+`},
}
