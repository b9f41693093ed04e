package flinkplan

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
	"sigs.k8s.io/yaml"

	"stoker.dev/stoker/internal/flink/flinkconfig"
	"stoker.dev/stoker/internal/flink/resources"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/manifest/finding"
	h "stoker.dev/stoker/test/harness"
	_ "stoker.dev/stoker/test/seed"
)

// cluster gives easy access to the parts of a plan's preview.
type cluster struct {
	*resources.Objects
	plan     *Plan
	findings finding.List
	options  map[string]string
	manager  *corev1.PodSpec
	main     *corev1.Container
}

func previewOf(object *kinds.Object) *cluster {
	return previewUnder(kinds.DefaultSettings(), object)
}

func previewUnder(settings *kinds.Settings, object *kinds.Object) *cluster {
	c := &cluster{options: map[string]string{}, plan: ReadDeployment(settings, object, object.Spec)}
	c.Objects = c.plan.Preview
	c.findings = c.plan.Findings
	if c.Objects == nil {
		return c
	}
	files := c.ConfigMaps[0].Data
	for line := range strings.Lines(files[flinkconfig.FlatFile] + files[flinkconfig.YAMLFile]) {
		key, value, _ := strings.Cut(strings.TrimSpace(line), ": ")
		c.options[strings.Trim(key, `"`)] = value
	}
	c.manager = &c.JobManager.Spec.Template.Spec
	c.main = &c.manager.Containers[len(c.manager.Containers)-1]
	return c
}

// preview reads a small application, with merge patches in YAML applied to its spec.
func preview(patches ...string) *cluster { return previewOf(deploymentWith(patches...)) }

// deploymentWith returns the small application "meter", with merge patches in YAML applied to its spec.
func deploymentWith(patches ...string) *kinds.Object {
	spec := []byte(h.JSON(`{flinkVersion: v1_20, image: meter, serviceAccount: flink, jobManager: {resource: {memory: 1g}},
		taskManager: {resource: {memory: 2g}}, job: {jarURI: "local:///meter.jar"}}`))
	for _, patch := range patches {
		spec = h.Must(jsonpatch.MergePatch(spec, []byte(h.JSON(patch))))
	}
	return &kinds.Object{ObjectMeta: metav1.ObjectMeta{Namespace: "jobs", Name: "meter"}, Spec: spec}
}

// withOptions returns a patch that sets options, which are written as the members of a YAML map.
func withOptions(text string) string { return "{flinkConfiguration: {" + text + "}}" }

func expect[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func (c *cluster) expectFinding(t *testing.T, severity finding.Severity, phrases ...string) {
	t.Helper()
	summary := c.findings.Summary(severity)
	if slices.ContainsFunc(phrases, func(p string) bool { return !strings.Contains(summary, p) }) ||
		(c.Objects == nil) != (severity == finding.Error) {
		t.Errorf("got %v, want a finding of severity %s that says %q", c.findings, severity, phrases)
	}
}

func (c *cluster) taskManagerTemplate(t *testing.T) (pod corev1.Pod) {
	h.Check(t, json.Unmarshal([]byte(c.ConfigMaps[1].Data[resources.TaskManagerTemplateFile]), &pod))
	return pod
}

func TestManifestsInCommonStyles(t *testing.T) {
	habit := func(name string) *cluster {
		object := &kinds.Object{}
		h.Check(t, yaml.Unmarshal(h.Must(os.ReadFile("testdata/habits/flink-"+name+".yaml")), object))
		return previewOf(object)
	}
	nulls := habit("02-null-values")
	expect(t, "name", nulls.options["pipeline.name"], "null-values")
	expect(t, "job id", regexp.MustCompile(`^[0-9a-f]{32}$`).MatchString(nulls.options["$internal.pipeline.job-id"]), true)
	expect(
		t,
		"a null in the options",
		regexp.MustCompile(`(?m): (null|<nil>)$`).MatchString(nulls.ConfigMaps[0].Data[flinkconfig.FlatFile]),
		false,
	)
	expect(
		t,
		"affinity and init containers",
		fmt.Sprint(nulls.manager.Affinity == nil, len(nulls.manager.InitContainers)),
		"true 0",
	)

	sidecar := habit("04-sidecar-first")
	helper := sidecar.taskManagerTemplate(t).Spec.Containers
	expect(
		t,
		"the TaskManager's containers",
		fmt.Sprint(len(helper), " ", helper[0].Name, " ", helper[0].VolumeMounts[0].MountPath),
		"1 helper /scratch",
	)
	expect(
		t,
		"the JobManager's",
		fmt.Sprint(len(sidecar.manager.Containers), " ", sidecar.main.VolumeMounts[0].MountPath),
		"1 /scratch",
	)
	sidecar.expectFinding(t, finding.Warning, flinkconfig.KeyMergeListsByName)

	habit("05-extra-log-file").expectFinding(t, finding.Error, "log4j-extra.properties", flinkconfig.Log4jFile,
		flinkconfig.LogbackFile)
}

func TestResourceFieldsBecomeOptionsAndRequests(t *testing.T) {
	c := preview("{jobManager: {resource: {cpu: 0.5, memory: 2Gi, ephemeralStorage: 1Gi}}}")
	requests := c.main.Resources.Requests
	expect(
		t,
		"requests and option",
		fmt.Sprint(requests.Cpu(), requests.Memory(), requests.StorageEphemeral(), " ",
			c.options["jobmanager.memory.process.size"]),
		"500m 2Gi 1Gi 2048m",
	)

	size := preview(
		"{jobManager: {resource: null, resources: {requests: {cpu: 0.5, memory: 2000m}, limits: {memory: 4000Mi, " +
			"example.com/gpu: 1}}}}",
	).main.Resources
	expect(
		t,
		"in the newer form",
		fmt.Sprint(size.Requests.Cpu(), size.Requests.Memory(), size.Limits.Memory(), len(size.Limits)),
		"500m 2000Mi 4000Mi 3",
	)
}

func TestFileFormatFollowsTheVersionAndTheValues(t *testing.T) {
	const hash = "{job: {args: ['#1']}}"
	for spec, want := range map[[2]string]string{
		{"v1_16", "{}"}: flinkconfig.FlatFile, {"v1_20", "{}"}: flinkconfig.FlatFile,
		{"v1_19", hash}: flinkconfig.YAMLFile, {"v2_0", "{}"}: flinkconfig.YAMLFile,
	} {
		files := preview("{flinkVersion: "+spec[0]+"}", spec[1]).ConfigMaps[0].Data
		expect(t, fmt.Sprint(spec), files[want] != "" && len(files) == 3, true)
	}
	preview("{flinkVersion: v1_18}", hash).expectFinding(t, finding.Error, "spec.job.args", "#")

	c := preview(
		"{flinkVersion: v2_1}",
		withOptions("a: {b: 10000000, c: [x, 1]}, kubernetes.operator.x: 1, job.autoscaler.enabled: true, e: []"),
	)
	expect(
		t,
		"options",
		fmt.Sprint(c.options["a.b"], c.options["a.c"], c.options["kubernetes.operator.x"],
			c.options["job.autoscaler.enabled"], c.options["e"]),
		`"10000000"["x", "1"]`,
	)
}

func TestOptionsFollowTheVersion(t *testing.T) {
	old, java17 := preview("{flinkVersion: v1_16}"), preview(
		"{flinkVersion: v1_18}",
		withOptions("env.java.opts.all: -Dx=1"),
	)
	expect(
		t,
		"the image's key",
		old.options[flinkconfig.KeyImage]+" "+java17.options[flinkconfig.NewerName(flinkconfig.KeyImage)],
		"meter meter",
	)
	flags := java17.options["env.java.opts.all"]
	expect(
		t,
		"the module flags beside the user's",
		strings.HasPrefix(flags, "--add-exports") && strings.HasSuffix(flags, " -Dx=1"),
		true,
	)
}

func TestRestorePathInTheConfigurationActsAsTheInitialSavepoint(t *testing.T) {
	const configured = "execution.state-recovery.path: s3://old"
	c := preview(withOptions(configured))
	expect(
		t,
		"findings and path",
		fmt.Sprint(
			c.findings,
			" ",
			c.options[flinkconfig.KeyRestorePath],
			c.options[flinkconfig.NewerName(flinkconfig.KeyRestorePath)],
		),
		"[] s3://old",
	)
	preview(
		withOptions(configured),
		"{job: {initialSavepointPath: 's3://new'}}",
	).expectFinding(t, finding.Error, "initialSavepointPath")
}

const withHA = "high-availability: kubernetes, high-availability.storageDir: 's3://ha'"

func TestStandaloneCluster(t *testing.T) {
	c := preview(
		"{mode: standalone, job: {entryClass: Meter, args: [-v], parallelism: 5, initialSavepointPath: 's3://1', "+
			"allowNonRestoredState: true}}",
		withOptions(withHA+", taskmanager.numberOfTaskSlots: 2"),
	)
	expect(
		t,
		"the JobManager's arguments",
		strings.Join(c.main.Args, " "),
		"standalone-job --job-classname Meter --allowNonRestoredState --fromSavepoint s3://1 -D jobmanager.rpc."+
			"address=$(_POD_IP_ADDRESS) -v",
	)
	expect(
		t,
		"jar, address and Services",
		fmt.Sprint(c.options["pipeline.classpaths"], " ", c.options["jobmanager.rpc.address"], len(c.Services)),
		"file:///meter.jar meter.jobs2",
	)
	worker := c.TaskManagers.Spec.Template.Spec.Containers[0]
	expect(
		t,
		"TaskManagers",
		fmt.Sprint(
			*c.TaskManagers.Spec.Replicas,
			worker.Args,
			worker.Resources.Requests.Cpu(),
			c.TaskManagers.Spec.Selector.MatchLabels,
		),
		"3 [taskmanager] 2 map[app:meter component:taskmanager type:flink-standalone-kubernetes]",
	)

	wide := preview("{mode: standalone}", withOptions("pipeline.jobvertex-parallelism-overrides: 'a:4,b:2'"))
	expect(t, "TaskManagers for the widest vertex", *wide.TaskManagers.Spec.Replicas, 4)
	expect(t, "a session's arguments", fmt.Sprint(preview("{mode: standalone, job: null}").main.Args), "[jobmanager]")
}

func TestTemplatesMergeByNameOnRequest(t *testing.T) {
	c := preview(withOptions(flinkconfig.KeyMergeListsByName+": true"), `{
		podTemplate: {spec: {containers: [{name: flink-main-container, env: [{name: A, value: a}, {name: B, value: b}]}]}},
		taskManager: {podTemplate: {spec: {containers: [{name: helper, image: h}, {name: flink-main-container,
		  env: [{name: B, value: own}]}]}}}}`)
	containers := c.taskManagerTemplate(t).Spec.Containers
	helper, main := containers[0], containers[1]
	expect(
		t,
		"containers and variables",
		fmt.Sprint(helper.Name, len(helper.Env), main.Env[0].Value, main.Env[1].Value),
		"helper0aown",
	)
	expect(t, "findings", len(c.findings), 0)
}

func TestIngress(t *testing.T) {
	for template, want := range map[string]string{
		"{{name}}.{{Namespace}}.example.com/":             "meter.jobs.example.com /",
		"/{{namespace}}/{{name}}(/|$)(.*)":                " /jobs/meter(/|$)(.*)",
		"https://example.com/{{namespace}}/{{NAME}}(/|$)": "example.com /jobs/meter(/|$)",
		"{{name}}.example.com":                            "meter.example.com ",
	} {
		rule := preview(fmt.Sprintf("{ingress: {template: %q}}", template),
			withOptions("rest.port: 9081")).Ingress.Spec.Rules[0]
		expect(t, template, rule.Host+" "+rule.HTTP.Paths[0].Path, want)
		expect(
			t,
			"backend",
			fmt.Sprint(rule.HTTP.Paths[0].Backend.Service.Name, rule.HTTP.Paths[0].Backend.Service.Port.Number),
			"meter-rest9081",
		)
	}
}

func TestProbeDoesNotSpeakPlainHTTPToTLS(t *testing.T) {
	settings := kinds.DefaultSettings()
	settings.FlinkTLS = true
	secure := deploymentWith(
		withOptions("security.ssl.rest: {enabled: true, truststore: /tls/t}, kubernetes.secrets: 'keys:/tls'"),
	)
	expect(t, "a TCP probe", previewUnder(settings, secure).main.StartupProbe.TCPSocket != nil, true)
	expect(
		t,
		"no probe",
		preview(withOptions(flinkconfig.OperatorPrefix+"jm-deployment.startup.probe.enabled: false")).main.StartupProbe,
		nil,
	)
}

func TestBadSpecsAreRefusedByName(t *testing.T) {
	for spec, phrases := range map[string][]string{
		"{flinkVersion: v1_13}":                           {"spec.flinkVersion", "1.16"},
		"{flinkVersion: '1.20'}":                          {"spec.flinkVersion", "v1_20"},
		"{mode: Native}":                                  {"spec.mode", "native, standalone"},
		"{jobManager: {replicas: 2}}":                     {"spec.jobManager.replicas", "high-availability"},
		"{jobManager: {resource: {memory: '2048'}}}":      {"spec.jobManager.resource.memory", "bytes"},
		"{taskManager: {resource: {memory: plenty}}}":     {"spec.taskManager.resource.memory", `"plenty"`, "2048m"},
		"{taskManager: {resource: null}}":                 {"spec.taskManager.resource.memory", "no memory"},
		"{taskManager: {replicas: 0}}":                    {"spec.taskManager.replicas"},
		"{taskManager: {parallelism: 1, replicas: many}}": {"spec.taskManager.replicas", `"many"`},
		"{job: {jarURI: null}}":                           {"spec.job.jarURI"},
		"{job: {parallelism: -1}}":                        {"spec.job.parallelism"},
		"{job: {upgradeMode: savepoint}}": {
			"spec.job.upgradeMode", flinkconfig.KeyCheckpointDir, flinkconfig.KeySavepointDir,
		},
		"{job: {savepointTriggerNonce: 0}}": {"spec.job.savepointTriggerNonce", flinkconfig.KeySavepointDir},
		"{ingress: {template: 'a b'}}":      {"spec.ingress.template"},
		"{flinkConfiguration: [a]}":         {"spec.flinkConfiguration", "not a map"},

		"{flinkVersion: v1_18, job: {jarURI: 's3://a.jar'}}": {"spec.job.jarURI", "local://"},
		"{jobManager: {resources: {requests: {cpu: 2}, limits: {cpu: 1}}}}": {
			"spec.jobManager.resources", "below the request",
		},
		"{podTemplate: {spec: {containers: [{name: flink}]}}}": {
			`"flink" has no image`, resources.MainContainer,
		},
		"{podTemplate: {spec: {hostPID: maybe}}}":                        {"spec.podTemplate.spec.hostPID"},
		withOptions("kubernetes.namespace: kube-system"):                 {`["kubernetes.namespace"]`},
		withOptions("kubernetes.pod-template-file.default: /etc/passwd"): {"operator's disk", "spec.podTemplate"},
		withOptions("security.kerberos.login.keytab: /k"): {
			"operator's disk", "kerberos-mount.enabled",
		},
		withOptions("high-availability.type: zookeeper"):                         {"high-availability.storageDir"},
		withOptions("rest.bind-port: 8000-9000"):                                 {"rest.bind-port", `"8000-9000"`},
		withOptions("kubernetes.secrets: hunter2"):                               {"kubernetes.secrets", "a:1,b:2"},
		withOptions(`"a\nkubernetes.namespace": x`):                              {"no option's key"},
		withOptions("kubernetes.rest-service.exposed.type: Public"):              {`"Public"`, "NodePort"},
		withOptions("kubernetes.taskmanager.tolerations: 'tolerationSeconds:x'"): {"kubernetes.taskmanager.tolerations"},
	} {
		preview(spec).expectFinding(t, finding.Error, phrases...)
	}
}

func TestSurprisesAreWarnedAbout(t *testing.T) {
	const onDisk = "execution.checkpointing.dir: 'file:///state/checkpoints'"
	mounted := func(source string) string {
		return "{podTemplate: {spec: {volumes: [{name: s, " + source + "}], " +
			"containers: [{name: flink-main-container, volumeMounts: [{name: s, mountPath: /state}]}]}}}"
	}
	preview(
		withOptions(onDisk),
		mounted("emptyDir: {}"),
	).expectFinding(t, finding.Warning, "execution.checkpointing.dir", "lost with the pod")
	expect(
		t,
		"findings with a PersistentVolumeClaim",
		len(preview(withOptions(onDisk), mounted("persistentVolumeClaim: {claimName: s}")).findings),
		0,
	)

	scaled := preview(
		"{taskManager: {replicas: 3}, job: {parallelism: 2}}",
		withOptions("taskmanager.numberOfTaskSlots: 2"),
	)
	scaled.expectFinding(t, finding.Warning, "spec.job.parallelism", "6")
	expect(t, "parallelism", scaled.options[flinkconfig.KeyParallelism], "6")
	preview("{taskManager: {jarURI: x}}").expectFinding(t, finding.Warning, "spec.taskManager.jarURI")
	preview("{podTemplate: {spec: {hostNetwork: true}}}").expectFinding(t, finding.Warning, flinkconfig.KeyHostNetwork)
}
