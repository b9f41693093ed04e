package flink

import (
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	jsonpatch "github.com/evanphx/json-patch/v5"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"pgregory.net/rapid"
	"sigs.k8s.io/yaml"

	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/finding"
	h "stoker.dev/stoker/test/harness"
	_ "stoker.dev/stoker/test/seed"
)

// cluster is a preview, taken apart.
type cluster struct {
	*Objects
	plan     *Plan
	findings finding.List
	options  map[string]string
	manager  *corev1.PodSpec
	main     *corev1.Container
}

func previewOf(object *dialect.Object) *cluster {
	return previewUnder(dialect.DefaultSettings(), object)
}

func previewUnder(settings *dialect.Settings, object *dialect.Object) *cluster {
	c := &cluster{options: map[string]string{}, plan: ReadDeployment(settings, object, object.Spec)}
	if c.Objects, c.findings = c.plan.Preview, c.plan.Findings; c.Objects == nil {
		return c
	}
	files := c.ConfigMaps[0].Data
	for line := range strings.Lines(files[LegacyConfFile] + files[ConfFile]) {
		key, value, _ := strings.Cut(strings.TrimSpace(line), ": ")
		c.options[strings.Trim(key, `"`)] = value
	}
	c.manager = &c.JobManager.Spec.Template.Spec
	c.main = &c.manager.Containers[len(c.manager.Containers)-1]
	return c
}

// build previews a small application, with merge patches in YAML applied to its spec.
func build(patches ...string) *cluster { return previewOf(meter(patches...)) }

func meter(patches ...string) *dialect.Object {
	spec := []byte(h.JSON(`{flinkVersion: v1_20, image: meter, serviceAccount: flink, jobManager: {resource: {memory: 1g}},
		taskManager: {resource: {memory: 2g}}, job: {jarURI: "local:///meter.jar"}}`))
	for _, patch := range patches {
		spec = h.Must(jsonpatch.MergePatch(spec, []byte(h.JSON(patch))))
	}
	return &dialect.Object{ObjectMeta: metav1.ObjectMeta{Namespace: "jobs", Name: "meter"}, Spec: spec}
}

func options(text string) string { return "{flinkConfiguration: {" + text + "}}" }

func expect[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func (c *cluster) expectFinding(t *testing.T, severity finding.Severity, phrases ...string) {
	t.Helper()
	said := c.findings.Summary(severity)
	if slices.ContainsFunc(phrases, func(p string) bool { return !strings.Contains(said, p) }) || (c.Objects == nil) != (severity == finding.Error) {
		t.Errorf("got %v, want a finding of severity %s that says %q", c.findings, severity, phrases)
	}
}

func (c *cluster) taskManagerTemplate(t *testing.T) (pod corev1.Pod) {
	h.Check(t, json.Unmarshal([]byte(c.ConfigMaps[1].Data[TaskManagerTemplateFile]), &pod))
	return pod
}

func TestHabits(t *testing.T) {
	habit := func(name string) *cluster {
		object := &dialect.Object{}
		h.Check(t, yaml.Unmarshal(h.Must(os.ReadFile("testdata/habits/flink-"+name+".yaml")), object))
		return previewOf(object)
	}
	nulls := habit("02-null-values")
	expect(t, "name", nulls.options["pipeline.name"], "null-values")
	expect(t, "job id", regexp.MustCompile(`^[0-9a-f]{32}$`).MatchString(nulls.options["$internal.pipeline.job-id"]), true)
	expect(t, "a null in the options", regexp.MustCompile(`(?m): (null|<nil>)$`).MatchString(nulls.ConfigMaps[0].Data[LegacyConfFile]), false)
	expect(t, "affinity and init containers", fmt.Sprint(nulls.manager.Affinity == nil, len(nulls.manager.InitContainers)), "true 0")

	sidecar := habit("04-sidecar-first")
	helper := sidecar.taskManagerTemplate(t).Spec.Containers
	expect(t, "the TaskManager's containers", fmt.Sprint(len(helper), " ", helper[0].Name, " ", helper[0].VolumeMounts[0].MountPath), "1 helper /scratch")
	expect(t, "the JobManager's", fmt.Sprint(len(sidecar.manager.Containers), " ", sidecar.main.VolumeMounts[0].MountPath), "1 /scratch")
	sidecar.expectFinding(t, finding.Warning, keyMergeByName)

	habit("05-extra-log-file").expectFinding(t, finding.Error, "log4j-extra.properties", log4jFile, logbackFile)
}

func TestSizes(t *testing.T) {
	for text, want := range map[string]int64{
		"2048m": 2048, "2g": 2048, "2G": 2048, "2 gb": 2048, "2Gi": 2048, "1.5Gi": 1536, "1 gibibytes": 1024, "1073741824": 1024,
		"1.5m": -1, "1.5g": -1, "-1Gi": -1, "lots": -1, "99999999999t": -1, "": -1,
	} {
		size, ok := parseSize(text)
		expect(t, text, map[bool]int64{true: size / mebibyte, false: -1}[ok], want)
	}
	c := build("{jobManager: {resource: {cpu: 0.5, memory: 2Gi, ephemeralStorage: 1Gi}}}")
	requests := c.main.Resources.Requests
	expect(t, "requests and option", fmt.Sprint(requests.Cpu(), requests.Memory(), requests.StorageEphemeral(), " ", c.options[jobManager.processSizeKey()]),
		"500m 2Gi 1Gi 2048m")

	size := build("{jobManager: {resource: null, resources: {requests: {cpu: 0.5, memory: 2000m}, limits: {memory: 4000Mi, example.com/gpu: 1}}}}").main.Resources
	expect(t, "in the newer form", fmt.Sprint(size.Requests.Cpu(), size.Requests.Memory(), size.Limits.Memory(), len(size.Limits)), "500m 2000Mi 4000Mi 3")
}

func TestListsSurviveFlinksOwnSyntax(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		items := rapid.SliceOf(rapid.StringOf(rapid.SampledFrom([]rune(`a ;:,'"`)))).Draw(t, "items")
		if got := splitEscaped(joinEscaped(items, ';'), ';'); !slices.Equal(got, items) {
			t.Fatalf("got %q", got)
		}
	})
}

func TestFileFormatFollowsTheVersionAndTheValues(t *testing.T) {
	const hash = "{job: {args: ['#1']}}"
	for spec, want := range map[[2]string]string{
		{"v1_16", "{}"}: LegacyConfFile, {"v1_20", "{}"}: LegacyConfFile, {"v1_19", hash}: ConfFile, {"v2_0", "{}"}: ConfFile,
	} {
		files := build("{flinkVersion: "+spec[0]+"}", spec[1]).ConfigMaps[0].Data
		expect(t, fmt.Sprint(spec), files[want] != "" && len(files) == 2, true)
	}
	build("{flinkVersion: v1_18}", hash).expectFinding(t, finding.Error, "spec.job.args", "#")

	c := build("{flinkVersion: v2_1}", options("a: {b: 10000000, c: [x, 1]}, kubernetes.operator.x: 1, job.autoscaler.enabled: true, e: []"))
	expect(t, "options", fmt.Sprint(c.options["a.b"], c.options["a.c"], c.options["kubernetes.operator.x"], c.options["job.autoscaler.enabled"], c.options["e"]),
		`"10000000"["x", "1"]`)
}

func TestOptionsFollowTheVersion(t *testing.T) {
	old, java17 := build("{flinkVersion: v1_16}"), build("{flinkVersion: v1_18}", options("env.java.opts.all: -Dx=1"))
	expect(t, "the image's key", old.options[keyImage]+" "+java17.options[renamed[keyImage]], "meter meter")
	flags := java17.options["env.java.opts.all"]
	expect(t, "the module flags beside the user's", strings.HasPrefix(flags, "--add-exports") && strings.HasSuffix(flags, " -Dx=1"), true)
}

func TestJobStartsOnlyFromItsLaunchsPath(t *testing.T) {
	const stale = "execution.state-recovery.path: s3://old"
	c := build(options(stale))
	c.expectFinding(t, finding.Warning, "initialSavepointPath")
	expect(t, "path", c.options[keyRestorePath]+c.options[renamed[keyRestorePath]], "")
	c = build(options(stale), "{job: {initialSavepointPath: 's3://new'}}")
	expect(t, "path", c.options[keyRestorePath]+c.options[renamed[keyRestorePath]], "s3://new")
}

const withHA = "high-availability: kubernetes, high-availability.storageDir: 's3://ha'"

func TestStandaloneCluster(t *testing.T) {
	c := build("{mode: standalone, job: {entryClass: Meter, args: [-v], parallelism: 5, initialSavepointPath: 's3://1', allowNonRestoredState: true}}",
		options(withHA+", taskmanager.numberOfTaskSlots: 2"))
	expect(t, "the JobManager's arguments", strings.Join(c.main.Args, " "),
		"standalone-job --job-classname Meter --allowNonRestoredState --fromSavepoint s3://1 -D jobmanager.rpc.address=$(_POD_IP_ADDRESS) -v")
	expect(t, "jar, address and Services", fmt.Sprint(c.options["pipeline.classpaths"], " ", c.options["jobmanager.rpc.address"], len(c.Services)),
		"file:///meter.jar meter.jobs2")
	worker := c.TaskManagers.Spec.Template.Spec.Containers[0]
	expect(t, "TaskManagers", fmt.Sprint(*c.TaskManagers.Spec.Replicas, worker.Args, worker.Resources.Requests.Cpu(), c.TaskManagers.Spec.Selector.MatchLabels),
		"3 [taskmanager] 2 map[app:meter component:taskmanager type:flink-standalone-kubernetes]")

	wide := build("{mode: standalone}", options("pipeline.jobvertex-parallelism-overrides: 'a:4,b:2'"))
	expect(t, "TaskManagers for the widest vertex", *wide.TaskManagers.Spec.Replicas, 4)
	expect(t, "a session's arguments", fmt.Sprint(build("{mode: standalone, job: null}").main.Args), "[jobmanager]")
}

func TestTemplatesMergeByNameOnRequest(t *testing.T) {
	c := build(options(keyMergeByName+": true"), `{
		podTemplate: {spec: {containers: [{name: flink-main-container, env: [{name: A, value: a}, {name: B, value: b}]}]}},
		taskManager: {podTemplate: {spec: {containers: [{name: helper, image: h}, {name: flink-main-container, env: [{name: B, value: own}]}]}}}}`)
	containers := c.taskManagerTemplate(t).Spec.Containers
	helper, main := containers[0], containers[1]
	expect(t, "containers and variables", fmt.Sprint(helper.Name, len(helper.Env), main.Env[0].Value, main.Env[1].Value), "helper0aown")
	expect(t, "findings", len(c.findings), 0)
}

func TestIngress(t *testing.T) {
	for template, want := range map[string]string{
		"{{name}}.{{Namespace}}.example.com/":             "meter.jobs.example.com /",
		"/{{namespace}}/{{name}}(/|$)(.*)":                " /jobs/meter(/|$)(.*)",
		"https://example.com/{{namespace}}/{{NAME}}(/|$)": "example.com /jobs/meter(/|$)",
		"{{name}}.example.com":                            "meter.example.com ",
	} {
		rule := build(fmt.Sprintf("{ingress: {template: %q}}", template), options("rest.port: 9081")).Ingress.Spec.Rules[0]
		expect(t, template, rule.Host+" "+rule.HTTP.Paths[0].Path, want)
		expect(t, "backend", fmt.Sprint(rule.HTTP.Paths[0].Backend.Service.Name, rule.HTTP.Paths[0].Backend.Service.Port.Number), "meter-rest9081")
	}
}

func TestProbeDoesNotSpeakPlainHTTPToTLS(t *testing.T) {
	settings := dialect.DefaultSettings()
	settings.FlinkTLS = true
	secure := meter(options("security.ssl.rest: {enabled: true, truststore: /tls/t}, kubernetes.secrets: 'keys:/tls'"))
	expect(t, "a TCP probe", previewUnder(settings, secure).main.StartupProbe.TCPSocket != nil, true)
	expect(t, "no probe", build(options(operatorPrefix+"jm-deployment.startup.probe.enabled: false")).main.StartupProbe, nil)
}

func TestBadSpecsAreRefusedByName(t *testing.T) {
	for spec, phrases := range map[string][]string{
		"{flinkVersion: v1_13}":                           {"spec.flinkVersion", "1.16"},
		"{flinkVersion: '1.20'}":                          {"spec.flinkVersion", "v1_20"},
		"{image: null}":                                   {"spec.image"},
		"{mode: Native}":                                  {"spec.mode", "native, standalone"},
		"{jobManager: {replicas: 2}}":                     {"spec.jobManager.replicas", "high-availability"},
		"{jobManager: {resource: {memory: '2048'}}}":      {"spec.jobManager.resource.memory", "bytes"},
		"{taskManager: {resource: {memory: plenty}}}":     {"spec.taskManager.resource.memory", `"plenty"`, "2048m"},
		"{taskManager: {resource: null}}":                 {"spec.taskManager.resource.memory", "no memory"},
		"{taskManager: {replicas: 0}}":                    {"spec.taskManager.replicas"},
		"{taskManager: {parallelism: 1, replicas: many}}": {"spec.taskManager.replicas", `"many"`},
		"{job: {jarURI: null}}":                           {"spec.job.jarURI"},
		"{job: {parallelism: -1}}":                        {"spec.job.parallelism"},
		"{job: {upgradeMode: savepoint}}":                 {"spec.job.upgradeMode", keyCheckpointDir, keySavepointDir},
		"{job: {savepointTriggerNonce: 0}}":               {"spec.job.savepointTriggerNonce", keySavepointDir},
		"{ingress: {template: 'a b'}}":                    {"spec.ingress.template"},
		"{flinkConfiguration: [a]}":                       {"spec.flinkConfiguration", "not a map"},

		"{flinkVersion: v1_18, job: {jarURI: 's3://a.jar'}}":                 {"spec.job.jarURI", "local://"},
		"{jobManager: {resources: {requests: {cpu: 2}, limits: {cpu: 1}}}}":  {"spec.jobManager.resources", "below the request"},
		"{podTemplate: {spec: {containers: [{name: flink}]}}}":               {`"flink" has no image`, MainContainer},
		"{podTemplate: {spec: {hostPID: maybe}}}":                            {"spec.podTemplate.spec.hostPID"},
		options("kubernetes.namespace: kube-system"):                         {`["kubernetes.namespace"]`},
		options("kubernetes.pod-template-file.default: /etc/passwd"):         {"operator's disk", "spec.podTemplate"},
		options("security.kerberos.login.keytab: /k"):                        {"operator's disk", "kerberos-mount.enabled"},
		options("high-availability.type: zookeeper"):                         {"high-availability.storageDir"},
		options("rest.bind-port: 8000-9000"):                                 {"rest.bind-port", `"8000-9000"`},
		options("kubernetes.secrets: hunter2"):                               {"kubernetes.secrets", "a:1,b:2"},
		options(`"a\nkubernetes.namespace": x`):                              {"no option's key"},
		options("kubernetes.rest-service.exposed.type: Public"):              {`"Public"`, "NodePort"},
		options("kubernetes.taskmanager.tolerations: 'tolerationSeconds:x'"): {"kubernetes.taskmanager.tolerations"},
	} {
		build(spec).expectFinding(t, finding.Error, phrases...)
	}
}

func TestSurprisesAreWarnedAbout(t *testing.T) {
	const onDisk = "execution.checkpointing.dir: 'file:///state/checkpoints'"
	mounted := func(source string) string {
		return "{podTemplate: {spec: {volumes: [{name: s, " + source + "}], " +
			"containers: [{name: flink-main-container, volumeMounts: [{name: s, mountPath: /state}]}]}}}"
	}
	build(options(onDisk), mounted("emptyDir: {}")).expectFinding(t, finding.Warning, "execution.checkpointing.dir", "goes with the pod")
	expect(t, "findings with a claim", len(build(options(onDisk), mounted("persistentVolumeClaim: {claimName: s}")).findings), 0)

	scaled := build("{taskManager: {replicas: 3}, job: {parallelism: 2}}", options("taskmanager.numberOfTaskSlots: 2"))
	scaled.expectFinding(t, finding.Warning, "spec.job.parallelism", "6")
	expect(t, "parallelism", scaled.options[keyParallelism], "6")
	build("{taskManager: {jarURI: x}}").expectFinding(t, finding.Warning, "spec.taskManager.jarURI")
	build("{podTemplate: {spec: {hostNetwork: true}}}").expectFinding(t, finding.Warning, keyHostNetwork)
}
