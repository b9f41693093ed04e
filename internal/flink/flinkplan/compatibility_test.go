package flinkplan

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"stoker.dev/stoker/internal/flink/flinkconfig"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/manifest/finding"
	"stoker.dev/stoker/internal/status/timers"
	h "stoker.dev/stoker/test/harness"
)

func TestSpecsThatTheApacheOperatorRunsHaveNoFindings(t *testing.T) {
	for _, spec := range []string{
		"{taskManager: {resource: {memory: 1.5g}}}",
		"{taskManager: {resource: null, resources: {requests: {memory: 2gi}, limits: {memory: 3GiB}}}}",
		"{flinkVersion: v2_1, job: {jarURI: null, entryClass: Meter}}",
		"{job: {jarURI: null, args: [-py, /job.py]}}",
		"{job: {jarURI: null, args: [--pyModule, job]}}",
		"{flinkVersion: v1_18, mode: standalone, job: {args: [--channel, '#alerts']}}",
		withOptions("high-availability: kubernetes, high-availability.zookeeper.storageDir: 's3://ha'"),
		withOptions(flinkconfig.OperatorPrefix + "cluster.health-check.restarts.threshold: 0"),
		withOptions(flinkconfig.OperatorPrefix + "jm-deployment.shutdown-ttl: PT10M"),
	} {
		expect(t, spec, fmt.Sprint(preview(spec).findings), "[]")
	}
	preview(
		"{flinkVersion: v2_0, job: {jarURI: null, entryClass: Meter}}",
	).expectFinding(t, finding.Error, "spec.job.jarURI")

	unnamed := preview("{image: null}")
	unnamed.expectFinding(t, finding.Warning, "spec.image")
	expect(t, "the image", unnamed.main.Image, "flink:1.20")

	rule := preview("{ingress: {template: 'flink.example.com:8443/{{name}}/a:1'}}").Ingress.Spec.Rules[0]
	expect(t, "an Ingress without the port", rule.Host+" "+rule.HTTP.Paths[0].Path, "flink.example.com /meter/a:1")
}

func TestAnyCountOfToleratedCheckpointFailuresGivesAWindow(t *testing.T) {
	for _, count := range []string{"100000", "2147483647"} {
		c := preview(withOptions(flinkconfig.OperatorPrefix+"cluster.health-check.enabled: true"),
			withOptions("execution.checkpointing: {interval: 1 min, tolerable-failed-checkpoints: "+count+"}"))
		window := c.plan.Options.Health.CheckpointWindow
		expect(t, count, len(c.findings) == 0 && window.Hours() > 10000 && window <= timers.MaxDuration, true)
	}
}

// The sizes are those that TaskExecutorProcessUtils of Flink 2.1.0 derives.
func TestTaskManagerIsSizedFromItsParts(t *testing.T) {
	parts := []string{
		"{mode: standalone, taskManager: {resource: null}}",
		withOptions("taskmanager.memory: {task.heap.size: 1g, managed.size: 1g}"),
	}
	for keys, want := range map[string]int64{
		"": 3128, "network.min: 128m, network.max: 128m": 2986, "network.fraction: 0.2, task.off-heap.size: 256m": 3840,
		"task.heap.size: 20g": 25457, "flink.size: 4g": 4835,
	} {
		c := preview(parts[0], parts[1], withOptions("taskmanager.memory: {"+keys+"}"))
		expect(
			t,
			keys,
			c.TaskManagers.Spec.Template.Spec.Containers[0].Resources.Requests.Memory().Value()/flinkconfig.Mebibyte,
			want,
		)
	}
	// These options reach Flink unchanged.
	preview(parts[0], parts[1], withOptions("taskmanager.memory: {managed.size: 1.5g}")).expectFinding(t,
		finding.Error, "managed.size", "1536m")
}

func TestStandaloneJobWithoutEntryClassGetsOneJarToSearch(t *testing.T) {
	const ownVolume = "podTemplate: {spec: {volumes: [{name: lib, emptyDir: {}}], " +
		"containers: [{name: flink-main-container, volumeMounts: [{name: lib, mountPath: /opt/flink/usrlib}]}]}}"
	for spec, want := range map[string]string{
		"":                         "user-lib-volume file:///meter.jar",
		ownVolume:                  "lib file:///meter.jar",
		"job: {entryClass: Meter}": " file:///meter.jar",
		"job: null":                " ",
		"job: {jarURI: 'local:///opt/flink/usrlib/a.jar'}":                " ",
		"job: {jarURI: 'local:///opt/flink/usrlib/a.jar', entryClass: A}": " file:///opt/flink/usrlib/a.jar",
		"job: {jarURI: 'local:///opt/flink/usrlib2/a.jar'}":               "user-lib-volume file:///opt/flink/usrlib2/a.jar",
	} {
		c, volume := preview("{mode: standalone, "+spec+"}"), ""
		if at := slices.IndexFunc(
			c.main.VolumeMounts,
			func(m corev1.VolumeMount) bool { return m.MountPath == "/opt/flink/usrlib" },
		); at >= 0 {
			volume = c.main.VolumeMounts[at].Name
		}
		expect(t, spec, volume+" "+c.options[flinkconfig.KeyClasspaths], want)
	}
}

func TestStandaloneArgumentsComeFromTheMergedConfiguration(t *testing.T) {
	for _, key := range flinkconfig.AllNames(flinkconfig.KeyIgnoreUnclaimedState) {
		c := preview(
			"{mode: standalone}",
			withOptions(key+": true, "+flinkconfig.KeyMainClass+": Meter, "+flinkconfig.KeyProgramArgs+": 'a;#b'"),
		)
		expect(t, key, strings.Join(c.main.Args, " "), "standalone-job --job-classname Meter --allowNonRestoredState a #b")
		c = preview("{mode: standalone, job: {allowNonRestoredState: false}}", withOptions(key+": true"))
		expect(t, key+" under the typed field", strings.Join(c.main.Args, " "), "standalone-job")
	}
}

func TestEmptyValueClearsADefault(t *testing.T) {
	const restart = flinkconfig.OperatorPrefix + "job.restart.failed"
	settings := withDefaults(map[string]string{
		"a": "1",
		"b": "1",
		"c": "1",
		"d": "1",
		flinkconfig.LayerPrefix + "namespace.jobs.d": "",
		"execution.checkpointing.dir":                "s3://c",
		restart:                                      "true",
	})
	c := previewUnder(
		settings,
		deploymentWith(withOptions("a: '', b: [], "+flinkconfig.KeyCheckpointDir+": '', "+restart+": ''")),
	)
	for key, want := range map[string]bool{
		"a": false, "b": false, "c": true, "d": false, "execution.checkpointing.dir": false,
	} {
		_, isSet := c.options[key]
		expect(t, key+" is set", isSet, want)
	}
	expect(t, "findings and the operator key", fmt.Sprint(c.findings, c.plan.Options.RestartFailed), "[] false")

	job := readSessionJobWith(
		settings,
		previewUnder(settings, deploymentWith("{job: null}")).plan,
		withOptions(flinkconfig.KeyCheckpointDir+": '', "+restart+": ''"),
	)
	expect(
		t,
		"a session job keeps its cluster's Flink option",
		fmt.Sprint(job.config.Get(flinkconfig.KeyCheckpointDir), " ", job.Options.RestartFailed),
		"s3://c false",
	)
}

func TestListsAndMapsMayBeYAMLInAString(t *testing.T) {
	c := preview(
		withOptions(
			`kubernetes.container.image.pull-secrets: "[main, mirror]", kubernetes.jobmanager.labels: "{v: 1.10, w: on}",
		kubernetes.jobmanager.tolerations: "[{key: a, operator: Exists}]", my.pattern: "[a, b]"`,
		),
	)
	labels := c.JobManager.Labels
	expect(
		t,
		"the pod",
		fmt.Sprint(c.manager.ImagePullSecrets, labels["v"], labels["w"], c.manager.Tolerations[0].Key),
		"[{main} {mirror}]1.10ona",
	)
	expect(
		t,
		"what the JobManager reads",
		c.options["kubernetes.container.image.pull-secrets"]+" "+c.options["my.pattern"],
		"main;mirror [a, b]",
	)
}

func TestMountWithoutVolumeIsRefused(t *testing.T) {
	for _, mode := range []string{"native", "standalone"} {
		for _, containers := range []string{
			"containers: [{name: flink-main-container", "containers: [{name: a, image: a", "initContainers: [{name: a, image: a",
		} {
			template := func(volume string) string {
				return "podTemplate: {spec: {" + containers + ", volumeMounts: [{name: " + volume + ", mountPath: /v}]}]}}"
			}
			for _, r := range []string{"jobManager", "taskManager"} {
				preview(
					"{mode: "+mode+", "+r+": {"+template("scratch")+"}}",
				).expectFinding(t, finding.Error, "spec."+r+".podTemplate", `"scratch"`)
			}
			expect(
				t,
				"a volume that Flink adds",
				len(preview("{mode: "+mode+", "+template("flink-config-volume")+"}").findings),
				0,
			)
		}
	}
}

func TestLogFilesComeFromTheSpecTheAdministratorOrStoker(t *testing.T) {
	settings := kinds.DefaultSettings()
	defaultLogback := string(h.Must(os.ReadFile("../resources/" + flinkconfig.LogbackFile)))
	settings.FlinkLogFiles = map[string]string{flinkconfig.Log4jFile: "administrator"}
	files := previewUnder(settings, deploymentWith()).ConfigMaps[0].Data
	expect(t, "by default", files[flinkconfig.Log4jFile]+files[flinkconfig.LogbackFile], "administrator"+defaultLogback)
	files = previewUnder(settings,
		deploymentWith("{logConfiguration: {"+flinkconfig.LogbackFile+": spec}}")).ConfigMaps[0].Data
	expect(t, "with a file in the spec", files[flinkconfig.Log4jFile]+files[flinkconfig.LogbackFile], "spec")
	expect(t, "the administrator's files", len(settings.FlinkLogFiles), 1)
}
