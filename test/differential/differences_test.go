//go:build differential

package differential

import "regexp"

// difference is one way in which our objects are meant to differ. Its reason is in docs/launch.md, under its name.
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
