package flinkplan

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"stoker.dev/stoker/internal/flink/flinkconfig"
	"stoker.dev/stoker/internal/flink/flinkkinds"
	"stoker.dev/stoker/internal/flink/operatorconfig"
	"stoker.dev/stoker/internal/flink/resources"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/manifest/finding"
	"stoker.dev/stoker/test/crd"
	"stoker.dev/stoker/test/documented"
	h "stoker.dev/stoker/test/harness"
)

const stateDirectories = "state.checkpoints.dir: 's3://c', state.savepoints.dir: 's3://s'"

func TestWhichEditsCauseAnUpgrade(t *testing.T) {
	base := withOptions(stateDirectories + ", a.b: 1, " + flinkconfig.KeyParallelismOverrides + ": 'x:1,y:2'")
	reactive := "{mode: standalone, flinkConfiguration: {scheduler-mode: reactive}}"
	for _, c := range []struct {
		context, edit string
		upgrades      bool
	}{
		{"{}", "{image: other}", true},
		{"{}", "{job: {args: [x]}}", true},
		{"{}", "{job: {parallelism: 2}}", true},
		{"{}", "{taskManager: {replicas: 2}}", true},
		{"{}", withOptions("a.b: 2"), true},
		{"{}", "{ingress: {template: /x}}", true},
		{"{}", "{podTemplate: {spec: {hostname: x}}}", true},
		{"{}", withOptions(flinkconfig.KeyParallelismOverrides + ": 'x:1,y:3'"), true},
		{"{mode: standalone}", "{taskManager: {replicas: 2}}", true},

		{
			"{}", "{job: {upgradeMode: savepoint, initialSavepointPath: x, allowNonRestoredState: true, " +
				"savepointTriggerNonce: 1}}", false,
		},
		{"{}", "{mode: native, jobManager: {replicas: 1}, job: {state: running, args: []}}", false},
		{"{}", "{cleanup: {afterFailed: 1h}, activeDeadlineSeconds: 5}", false},
		{"{}", withOptions("a.b: null, a: {b: '1'}"), false},
		{"{}", withOptions(flinkconfig.KeyParallelismOverrides + ": 'y:2,x:1'"), false},
		{
			"{}", withOptions("kubernetes.operator.job.restart.failed: true, job.autoscaler.metrics.window: 1m, " +
				"parallelism.default: 4"), false,
		},
		{"{}", "{podTemplate: {apiVersion: v1, kind: Pod}}", false},
		{reactive, "{taskManager: {replicas: 2}, job: {parallelism: 2}}", false},
	} {
		expect(
			t,
			c.edit+" upgrades",
			preview(base, c.context).plan.Fingerprint != preview(base, c.context, c.edit).plan.Fingerprint,
			c.upgrades,
		)
	}
}

func withDefaults(defaults map[string]string) *kinds.Settings {
	settings := kinds.DefaultSettings()
	settings.FlinkDefaults = defaults
	return settings
}

func TestSpecOverridesDefaultsAndDefaultsCauseNoUpgrade(t *testing.T) {
	defaults := map[string]string{
		"execution.checkpointing.dir":                     "s3://theirs",
		flinkconfig.OperatorPrefix + "job.restart.failed": "true",
	}
	for layer, keys := range map[string]string{
		"": "abcde", "namespace.jobs.": "bcde", "namespace.other.": "abcde",
		"flink-version.v1_18+.": "cde", "flink-version.v1_20+.": "de", "flink-version.v1_20.": "e",
		"flink-version.v2_0+.": "abcde",
	} {
		for _, key := range keys {
			layeredKey := string(key)
			if layer != "" {
				layeredKey = flinkconfig.LayerPrefix + layer + layeredKey
			}
			defaults[layeredKey] = "from " + layer
		}
	}
	object := deploymentWith(withOptions("state.checkpoints.dir: 's3://mine'"))
	c := previewUnder(withDefaults(defaults), object)
	expect(
		t,
		"layers",
		strings.Join([]string{c.options["a"], c.options["b"], c.options["c"], c.options["d"], c.options["e"]}, ", "),
		"from, from namespace.jobs., from flink-version.v1_18+., from flink-version.v1_20+., from flink-version.v1_20.",
	)
	expect(t, "folders", c.options["state.checkpoints.dir"]+c.options["execution.checkpointing.dir"], "s3://mine")
	expect(t, "an operator's key", c.plan.Options.RestartFailed, true)
	expect(t, "fingerprint", c.plan.Fingerprint, previewOf(object).plan.Fingerprint)
	expect(t, "findings", len(c.findings)+len(operatorconfig.CheckDefaults(withDefaults(defaults))), 0)

	findings := operatorconfig.CheckDefaults(
		withDefaults(
			map[string]string{
				flinkconfig.OperatorPrefix + "dynamic.config.enabled": "true",
				flinkconfig.LayerPrefix + "region.x":                  "1",
			},
		),
	)
	expect(
		t,
		"what is wrong with defaults",
		findings[0].Field+" "+findings[1].Field,
		flinkconfig.OperatorPrefix+"dynamic.config.enabled "+flinkconfig.LayerPrefix+"region.x",
	)
	findings = operatorconfig.CheckDefaults(
		withDefaults(map[string]string{flinkconfig.OperatorPrefix + "label.selector": "shard=a"}),
	)
	expect(t, "the remedy for a selector", findings[0].Remedy, "set the chart's jobSelector in its place")
}

// previewWithOperatorKey previews a resource that sets a documented key to its default, or to a valid value if the key
// has no default.
func previewWithOperatorKey(key documented.ConfigKey) *cluster {
	value := key.Default
	switch {
	case flinkconfig.OperatorPrefix+key.Name == flinkconfig.KeyOnRecreate:
		value = operatorconfig.RecreateAsk
	case value == "":
		value = "1"
	}
	return preview(withOptions(fmt.Sprintf("%s, %s%s: %q", stateDirectories, flinkconfig.OperatorPrefix, key.Name, value)))
}

func TestResourceKeysAreReadAndHaveTheirDocumentedDefaults(t *testing.T) {
	expect(t, "the list has keys", len(documented.FlinkResourceKeys) > 5, true)
	defaults := fmt.Sprint(preview(withOptions(stateDirectories)).plan.Options)
	for _, key := range documented.FlinkResourceKeys {
		c := previewWithOperatorKey(key)
		expect(t, key.Name+"'s findings", fmt.Sprint(c.findings), "[]")
		if key.Default != "" {
			expect(t, key.Name+"'s default", fmt.Sprint(c.plan.Options), defaults)
		}
	}
}

func TestAdministratorKeysGetAWarningInAResource(t *testing.T) {
	expect(t, "the list has keys", len(documented.FlinkAdministratorKeys) > 5, true)
	for _, key := range documented.FlinkAdministratorKeys {
		c := previewWithOperatorKey(key)
		warnings := c.findings.Summary(finding.Warning)
		expect(t, key.Name+" is for administrators", strings.Contains(warnings, "only an administrator"), true)
		expect(t, key.Name+"'s number of findings", len(c.findings), 1)
	}
}

func TestUnsupportedOperatorKeyGetsAWarning(t *testing.T) {
	c := preview(withOptions(flinkconfig.OperatorPrefix + "checkpoint.type: INCREMENTAL"))
	c.expectFinding(t, finding.Warning, "checkpoint.type", "does not honor")
}

func TestClusterGetsWhatItsModeNeeds(t *testing.T) {
	ha := withOptions("high-availability: kubernetes, high-availability.storageDir: 's3://ha'")
	for spec, want := range map[string]string{
		"{}": "[run-taskmanagers] tokens: true false", ha: "[run-taskmanagers keep-ha-data] tokens: true true",
		"{mode: standalone}": "[] tokens: false false",
		withOptions(flinkconfig.KeyHostNetwork + ": true"): "[run-taskmanagers publish-ports] tokens: true false",
	} {
		c := preview("{serviceAccount: null}", spec)
		workers := c.ConfigMaps[len(c.ConfigMaps)-1].Data[resources.TaskManagerTemplateFile] + string(
			h.Must(json.Marshal(c.TaskManagers)),
		)
		expect(
			t,
			spec,
			fmt.Sprint(
				c.RBACFeatures,
				" tokens: ",
				c.manager.AutomountServiceAccountToken == nil,
				!strings.Contains(workers, "automount"),
			),
			want,
		)
		expect(
			t,
			"ServiceAccounts",
			c.manager.ServiceAccountName+" "+c.options["kubernetes.taskmanager.service-account"],
			c.ServiceAccount.Name+" stoker-job-flink-meter",
		)
	}
	expect(t, "a generated ServiceAccount beside a named one", preview().ServiceAccount, nil)
	preview("{serviceAccount: stoker-job-flink-other}").expectFinding(t, finding.Error, "spec.serviceAccount", "generated")
	preview(
		"{taskManager: {podTemplate: {spec: {serviceAccountName: stoker-job-x}}}, serviceAccount: null}",
	).expectFinding(t, finding.Error, "serviceAccountName")
}

func TestKeyStoreIsFollowedToItsSecret(t *testing.T) {
	settings := kinds.DefaultSettings()
	secure := withOptions("security.ssl: {enabled: true, truststore: /tls/trust.jks, truststore-password: word}")
	previewUnder(settings, deploymentWith(secure)).expectFinding(t, finding.Error, "finds it in no Secret")
	held := previewUnder(settings, deploymentWith(secure, withOptions("kubernetes.secrets: 'keys:/tls'")))
	held.expectFinding(t, finding.Warning, "flink.restTLS")
	expect(
		t,
		"it renders, and is not started",
		held.plan.Preview != nil && strings.Contains(held.plan.Invalid, "flink.restTLS"),
		true,
	)
	settings.FlinkTLS = true
	for mount, want := range map[string]string{
		withOptions("kubernetes.secrets: 'keys:/tls'"): "keys trust.jks word",
		`{podTemplate: {spec: {volumes: [{name: v, secret: {secretName: other, items: [{key: store, path: deep/t}]}}],
          containers: [{name: flink-main-container, volumeMounts: [{name: v, mountPath: /tls/trust.jks,
            subPath: deep/t}]}]}}}`: "other store word",
	} {
		trust := previewUnder(settings, deploymentWith(secure, mount)).plan.Cluster.Endpoint.TrustStore
		expect(t, "trust store", trust.Secret+" "+trust.Key+" "+trust.Password, want)
	}
}

func TestApplicationNeverFindsAnEarlierJobInZooKeeper(t *testing.T) {
	const key = "high-availability.cluster-id"
	under := func(kind string) string {
		return withOptions("high-availability: {type: " + kind + ", storageDir: 's3://ha'}")
	}
	expect(
		t,
		"an application's is its start's",
		regexp.MustCompile(`^meter-[0-9a-f-]{32,}$`).MatchString(preview(under("zookeeper")).options[key]),
		true,
	)
	expect(t, "a session cluster's", preview(under("zookeeper"), "{job: null}").options[key], "meter")
	expect(t, "under Kubernetes HA", preview(under("kubernetes")).options[key], "meter")
}

// readSessionJobWith reads a small session job on a cluster, with merge patches in YAML applied to its spec.
func readSessionJobWith(settings *kinds.Settings, host *Plan, patches ...string) *Plan {
	spec := h.Merge(append([]string{"{deploymentName: meter, job: {jarURI: 'https://example.com/a.jar'}}"}, patches...)...)
	return ReadSessionJob(settings, deploymentWith(), spec, host)
}

func TestSessionJob(t *testing.T) {
	settings := withDefaults(map[string]string{flinkconfig.KeyArtifactHeaders: "Authorization:operators"})
	host := previewUnder(
		settings,
		deploymentWith(
			"{job: null}",
			withOptions("state.checkpoints.dir: 's3://c', "+flinkconfig.OperatorPrefix+"job.restart.failed: true"),
		),
	).plan
	plan := readSessionJobWith(
		settings,
		host,
		"{job: {upgradeMode: last-state, args: [x]}}",
		withOptions("a: 1, "+flinkconfig.OperatorPrefix+"job.drain-on-savepoint-deletion: true"),
	)
	expect(
		t,
		"options",
		fmt.Sprint(plan.Findings, plan.Options.RestartFailed, plan.Options.Drain, plan.Options.JarHeaders),
		"[] true true map[]",
	)
	request := plan.RunJarRequest("guest", resources.Start{JobID: "id", RestorePath: "s3://s"})
	expect(
		t,
		"request",
		string(h.Must(json.Marshal(request))),
		`{"jobId":"id","programArgsList":["x"],"savepointPath":"s3://s",`+
			`"flinkConfiguration":{"a":"1","execution.checkpointing.`+
			`externalized-checkpoint-retention":"RETAIN_ON_CANCELLATION",`+
			`"execution.checkpointing.interval":"5 min","pipeline.name":"guest"}}`,
	)

	blank := readSessionJobWith(
		withDefaults(map[string]string{flinkconfig.KeyArtifactHeaders + ".Authorization": "operators"}),
		host,
		withOptions(flinkconfig.KeyArtifactHeaders+": ' '"),
	)
	expect(t, "the operator's headers, under a blank", len(blank.Options.JarHeaders), 0)

	for edit, phrase := range map[string]string{
		"{job: {jarURI: 'file:///a.jar'}}": "operator's disk", "{job: {jarURI: 'http://example.com'}}": "allowed-schemes",
		"{job: {jarURI: 'gs://a'}}": "with the scheme gs", "{job: {jarURI: a.jar}}": "not a URL",
		"{job: null}":               "there is no job",
		"{job: {jarURI: 's3://a'}}": "names no object", "{job: {jarURI: 's3a://a/b.jar'}}": "allowed-schemes",
		"{job: {upgradeMode: savepoint}}": flinkconfig.KeySavepointDir, "{deploymentName: Meter}": "spec.deploymentName",
	} {
		if invalid := readSessionJobWith(settings, host, edit).Invalid; !strings.Contains(invalid, phrase) {
			t.Errorf("%s: %q does not say %q", edit, invalid, phrase)
		}
	}
	expect(
		t,
		"on an application",
		strings.Contains(readSessionJobWith(settings, preview().plan).Invalid, "has a job of its own"),
		true,
	)
}

// Each field of the CRDs changes what is built or how it is run, or gets a warning by name.
func TestEveryFieldIsHonouredOrWarnedAbout(t *testing.T) {
	samples := map[string][2]string{
		"flinkVersion": {
			"v1_20",
			"v2_1",
		},
		"mode":             {"native", "standalone"},
		"imagePullPolicy":  {"Always", "Never"},
		"memory":           {"2g", "3g"},
		"ephemeralStorage": {"1Gi", "2Gi"},
		"state":            {"running", "suspended"},
		"upgradeMode":      {"savepoint", "last-state"},
		"afterSucceeded": {
			"1m",
			"2m",
		},
		"afterFailed":        {"1m", "2m"},
		"jarURI":             {"https://aa", "https://bb"},
		"template":           {"/aa", "/bb"},
		"podTemplate":        {"{spec: {hostname: aa}}", "{spec: {hostname: bb}}"},
		"flinkConfiguration": {"{a: 1}", "{a: 2}"},
	}
	keys := map[string]string{"logConfiguration": flinkconfig.Log4jFile, "serviceAccountAnnotations": "iam.gke.io/a"}
	settings, context := kinds.DefaultSettings(), withOptions(
		stateDirectories+", high-availability: kubernetes, high-availability.storageDir: 's3://ha'",
	)
	for kind, read := range map[*kinds.Type]func(patch string) *Plan{
		flinkkinds.Deployment: func(patch string) *Plan {
			return preview(context, "{serviceAccount: null, ingress: {template: /x}}", patch).plan
		},
		flinkkinds.SessionJob: func(patch string) *Plan {
			return readSessionJobWith(settings, preview(context, "{job: null}").plan, patch)
		},
	} {
		for path, field := range maps.Collect(crd.Fields(crd.Load(kind.CRDName()))) {
			if !strings.HasPrefix(path, "spec.") || len(field.Properties) > 0 || field.Items != nil ||
				field.AdditionalProperties != nil {
				continue
			}
			names := strings.Split(path, ".")[1:]
			values, known := samples[names[len(names)-1]]
			if len(names) > 3 && names[1] == "resources" && names[3] == "*" {
				names[3], values, known = "memory", samples["memory"], true
			}
			if !known {
				values = map[string][2]string{"string": {"aa", "bb"}, "boolean": {"true", "false"}}[field.Type]
			}
			var effects [2]string
			for i, value := range values {
				if value == "" {
					value = fmt.Sprint(i + 1)
				}
				for at, name := range slices.Backward(names) {
					name, isList := strings.CutSuffix(name, "[]")
					if name == "*" {
						name = cmp.Or(keys[names[at-1]], "example.com/a")
					}
					if isList {
						value = "[" + value + "]"
					}
					value = fmt.Sprintf("{%q: %s}", name, value)
				}
				plan := read(value)
				if plan.Invalid != "" {
					t.Errorf("%s: the test's value is refused: %s", path, plan.Invalid)
				}
				effect := []any{
					plan.Preview,
					plan.Policy,
					plan.Nonces(),
					plan.IsSuspended(),
					plan.UpgradeMode(),
					plan.SessionCluster,
					plan.Job.AutoscalerResetNonce,
				}
				if kind == flinkkinds.SessionJob {
					effect = append(
						effect,
						plan.RunJarRequest("guest", resources.Start{JobID: "id", RestorePath: plan.Job.InitialSavepointPath}),
						plan.Job.JarURI,
					)
				}
				effects[i] = string(h.Must(json.Marshal(effect)))
				if strings.Contains(plan.Warnings(), path) {
					effects[i] += value
				}
			}
			if effects[0] == effects[1] {
				t.Errorf("%s of a %s has no effect and gets no warning", path, kind.Kind)
			}
		}
	}
}
