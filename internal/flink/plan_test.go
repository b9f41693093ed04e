package flink

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/finding"
	"stoker.dev/stoker/test/crd"
	h "stoker.dev/stoker/test/harness"
)

const storage = "state.checkpoints.dir: 's3://c', state.savepoints.dir: 's3://s'"

func TestWhatAnEditUpgrades(t *testing.T) {
	base := options(storage + ", a.b: 1, " + keyOverrides + ": 'x:1,y:2'")
	reactive := "{mode: standalone, flinkConfiguration: {scheduler-mode: reactive}}"
	for _, c := range []struct {
		context, edit string
		upgrades      bool
	}{
		{"{}", "{image: other}", true},
		{"{}", "{job: {args: [x]}}", true},
		{"{}", "{job: {parallelism: 2}}", true},
		{"{}", "{taskManager: {replicas: 2}}", true},
		{"{}", options("a.b: 2"), true},
		{"{}", "{ingress: {template: /x}}", true},
		{"{}", "{podTemplate: {spec: {hostname: x}}}", true},
		{"{}", options(keyOverrides + ": 'x:1,y:3'"), true},
		{"{mode: standalone}", "{taskManager: {replicas: 2}}", true},

		{"{}", "{job: {upgradeMode: savepoint, initialSavepointPath: x, allowNonRestoredState: true, savepointTriggerNonce: 1}}", false},
		{"{}", "{mode: native, jobManager: {replicas: 1}, job: {state: running, args: []}}", false},
		{"{}", "{cleanup: {afterFailed: 1h}, activeDeadlineSeconds: 5}", false},
		{"{}", options("a.b: null, a: {b: '1'}"), false},
		{"{}", options(keyOverrides + ": 'y:2,x:1'"), false},
		{"{}", options("kubernetes.operator.job.restart.failed: true, job.autoscaler.metrics.window: 1m, parallelism.default: 4"), false},
		{"{}", "{podTemplate: {apiVersion: v1, kind: Pod}}", false},
		{reactive, "{taskManager: {replicas: 2}, job: {parallelism: 2}}", false},
	} {
		expect(t, c.edit+" upgrades", build(base, c.context).plan.Fingerprint != build(base, c.context, c.edit).plan.Fingerprint, c.upgrades)
	}
}

func withDefaults(defaults map[string]string) *dialect.Settings {
	settings := dialect.DefaultSettings()
	settings.FlinkDefaults = defaults
	return settings
}

func TestDefaultsLieUnderTheSpecAndUpgradeNothing(t *testing.T) {
	defaults := map[string]string{"execution.checkpointing.dir": "s3://theirs", operatorPrefix + "job.restart.failed": "true"}
	for layer, keys := range map[string]string{
		"": "abcde", "namespace.jobs.": "bcde", "namespace.other.": "abcde",
		"flink-version.v1_18+.": "cde", "flink-version.v1_20+.": "de", "flink-version.v1_20.": "e", "flink-version.v2_0+.": "abcde",
	} {
		for _, key := range keys {
			defaults[map[bool]string{true: layerPrefix}[layer != ""]+layer+string(key)] = "from " + layer
		}
	}
	object := meter(options("state.checkpoints.dir: 's3://mine'"))
	c := previewUnder(withDefaults(defaults), object)
	expect(t, "layers", strings.Join([]string{c.options["a"], c.options["b"], c.options["c"], c.options["d"], c.options["e"]}, ", "),
		"from, from namespace.jobs., from flink-version.v1_18+., from flink-version.v1_20+., from flink-version.v1_20.")
	expect(t, "folders", c.options["state.checkpoints.dir"]+c.options["execution.checkpointing.dir"], "s3://mine")
	expect(t, "an operator's key", c.plan.Options.RestartFailed, true)
	expect(t, "fingerprint", c.plan.Fingerprint, previewOf(object).plan.Fingerprint)
	expect(t, "findings", len(c.findings)+len(CheckDefaults(withDefaults(defaults))), 0)

	findings := CheckDefaults(withDefaults(map[string]string{operatorPrefix + "rate-limiter.limit": "5", layerPrefix + "region.x": "1"}))
	expect(t, "what is wrong with defaults", findings[0].Field+" "+findings[1].Field, operatorPrefix+"rate-limiter.limit "+layerPrefix+"region.x")
	findings = CheckDefaults(withDefaults(map[string]string{operatorPrefix + "label.selector": "shard=a"}))
	expect(t, "the remedy for a selector", findings[0].Remedy, "set the chart's jobSelector in its place")
}

// Each key that the manual lists is read without a warning, by those who may set it.
func TestOperatorKeysAreHonouredOrWarnedAbout(t *testing.T) {
	_, manual, _ := strings.Cut(string(h.Must(os.ReadFile(h.Path("docs", "flink.md")))), "## Keys")
	ofJobs, ofAdministrators, _ := strings.Cut(manual, "Only an administrator")
	rows := regexp.MustCompile("(?m)^\\| `([a-z.-]+)` \\| `?([^|`]*)`? \\|")
	for table, wantWarning := range map[string]bool{ofJobs: false, ofAdministrators: true} {
		found := rows.FindAllStringSubmatch(table, -1)
		expect(t, "the table has rows", len(found) > 10, true)
		for _, row := range found {
			value := map[bool]string{true: "1", false: row[2]}[row[2] == "none"]
			if strings.HasSuffix(row[1], "header") {
				value = "a:b"
			}
			c := build(options(fmt.Sprintf("%s, %s%s: %q", storage, operatorPrefix, row[1], value)))
			expect(t, row[1]+" is for administrators", strings.Contains(c.findings.Summary(finding.Warning), "only an administrator"), wantWarning)
			expect(t, row[1]+" has other findings", len(c.findings), map[bool]int{true: 1}[wantWarning])
			if row[2] != "none" && !wantWarning {
				expect(t, row[1]+"'s default", fmt.Sprint(c.plan.Options), fmt.Sprint(build(options(storage)).plan.Options))
			}
		}
	}
	build(options(operatorPrefix+"snapshot.resource.enabled: false")).expectFinding(t, finding.Warning, "snapshot.resource.enabled", "does not honour")
	build(options(operatorPrefix+"deployment.readiness.timeout: soon")).expectFinding(t, finding.Error, `"soon" is not a duration`)
}

func TestDurationsAndSchedules(t *testing.T) {
	for text, want := range map[string]time.Duration{
		"30000": 30 * time.Second, "10 s": 10 * time.Second, "10min": 10 * time.Minute, "2M": 2 * time.Minute, "1 Day": 24 * time.Hour,
		"5 millis": 5 * time.Millisecond, "1.5 h": -1, "1h30m": -1, "-1 s": -1, "3 weeks": -1,
	} {
		if got, ok := parseDuration(text); ok != (want >= 0) || ok && got != want {
			t.Errorf("%q: got %v and %t, want %v", text, got, ok, want)
		}
	}
	friday := time.Date(2026, 12, 25, 12, 0, 0, 0, time.UTC)
	for text, want := range map[string]string{
		"6 h": "Fri 18:00", "0 30 3 * * ?": "Sat 03:30", "0 0 3 ? * 1": "Sun 03:00", "0 0 3 ? * 2-6 *": "Mon 03:00", "0 0 13 ? * 7,6": "Fri 13:00",
		"0 0/20 * * * ?": "Fri 12:20", "0 0 3 ? * TUE": "Tue 03:00", "0": "never", "": "never",
		"0 3 * * *": "refused", "0 0 3 L * ?": "refused", "0 0 3 ? * 0": "refused", "0 0 3 * * ? 2030": "refused",
	} {
		c, got := build(options(fmt.Sprintf("%s, %speriodic.savepoint.interval: %q", storage, operatorPrefix, text))), "never"
		if schedule := c.plan.Options.Snapshots.Savepoints; schedule != nil {
			got = schedule(friday).Format("Mon 15:04")
		} else if c.plan.Invalid != "" {
			got = "refused"
		}
		expect(t, text, got, want)
	}
}

func TestClusterGetsWhatItsModeNeeds(t *testing.T) {
	ha := options("high-availability: kubernetes, high-availability.storageDir: 's3://ha'")
	for spec, want := range map[string]string{
		"{}": "[run-taskmanagers] tokens: true false", ha: "[run-taskmanagers keep-ha-data] tokens: true true", "{mode: standalone}": "[] tokens: false false",
		options(keyHostNetwork + ": true"): "[run-taskmanagers publish-ports] tokens: true false",
	} {
		c := build("{serviceAccount: null}", spec)
		workers := c.ConfigMaps[len(c.ConfigMaps)-1].Data[TaskManagerTemplateFile] + string(h.Must(json.Marshal(c.TaskManagers)))
		expect(t, spec, fmt.Sprint(c.Calls, " tokens: ", c.manager.AutomountServiceAccountToken == nil, !strings.Contains(workers, "automount")), want)
		expect(t, "accounts", c.manager.ServiceAccountName+" "+c.options["kubernetes.taskmanager.service-account"], c.Account.Name+" stoker-job-flink-meter")
	}
	expect(t, "an account beside a named one", build().Account, nil)
	build("{serviceAccount: stoker-job-flink-other}").expectFinding(t, finding.Error, "spec.serviceAccount", "generated account")
	build("{taskManager: {podTemplate: {spec: {serviceAccountName: stoker-job-x}}}, serviceAccount: null}").expectFinding(t, finding.Error, "serviceAccountName")
}

func TestKeyStoreIsFollowedToItsSecret(t *testing.T) {
	settings := dialect.DefaultSettings()
	secure := options("security.ssl: {enabled: true, truststore: /tls/trust.jks, truststore-password: word}")
	previewUnder(settings, meter(secure)).expectFinding(t, finding.Error, "finds it in no Secret")
	held := previewUnder(settings, meter(secure, options("kubernetes.secrets: 'keys:/tls'")))
	held.expectFinding(t, finding.Warning, "flink.restTLS")
	expect(t, "it renders, and is not started", held.plan.Preview != nil && strings.Contains(held.plan.Invalid, "flink.restTLS"), true)
	settings.FlinkTLS = true
	for mount, want := range map[string]string{
		options("kubernetes.secrets: 'keys:/tls'"): "keys trust.jks word",
		`{podTemplate: {spec: {volumes: [{name: v, secret: {secretName: other, items: [{key: store, path: deep/t}]}}],
          containers: [{name: flink-main-container, volumeMounts: [{name: v, mountPath: /tls/trust.jks, subPath: deep/t}]}]}}}`: "other store word",
	} {
		trust := previewUnder(settings, meter(secure, mount)).plan.Cluster.Endpoint.Trust
		expect(t, "trust store", trust.Secret+" "+trust.Key+" "+trust.Password, want)
	}
}

func TestApplicationNeverFindsAnEarlierJobInZooKeeper(t *testing.T) {
	const key = "high-availability.cluster-id"
	under := func(kind string) string {
		return options("high-availability: {type: " + kind + ", storageDir: 's3://ha'}")
	}
	expect(t, "an application's is its start's", regexp.MustCompile(`^meter-[0-9a-f-]{32,}$`).MatchString(build(under("zookeeper")).options[key]), true)
	expect(t, "a session cluster's", build(under("zookeeper"), "{job: null}").options[key], "meter")
	expect(t, "under Kubernetes HA", build(under("kubernetes")).options[key], "meter")
}

func guest(settings *dialect.Settings, host *Plan, patches ...string) *Plan {
	spec := h.Merge(append([]string{"{deploymentName: meter, job: {jarURI: 'https://example.com/a.jar'}}"}, patches...)...)
	return ReadSessionJob(settings, meter(), spec, host)
}

func TestSessionJob(t *testing.T) {
	settings := withDefaults(map[string]string{keyHeaders: "Authorization:operators"})
	host := previewUnder(settings, meter("{job: null}", options("state.checkpoints.dir: 's3://c', "+operatorPrefix+"job.restart.failed: true"))).plan
	plan := guest(settings, host, "{job: {upgradeMode: last-state, args: [x]}}", options("a: 1, "+operatorPrefix+"job.drain-on-savepoint-deletion: true"))
	expect(t, "options", fmt.Sprint(plan.Findings, plan.Options.RestartFailed, plan.Options.Drain, plan.Options.Headers), "[] true true map[]")
	request := plan.Run("guest", Start{JobID: "id", RestorePath: "s3://s"})
	expect(t, "request", string(h.Must(json.Marshal(request))), `{"jobId":"id","programArgsList":["x"],"savepointPath":"s3://s",`+
		`"flinkConfiguration":{"a":"1","execution.checkpointing.externalized-checkpoint-retention":"RETAIN_ON_CANCELLATION",`+
		`"execution.checkpointing.interval":"5 min","pipeline.name":"guest"}}`)

	blank := guest(withDefaults(map[string]string{keyHeaders + ".Authorization": "operators"}), host, options(keyHeaders+": ' '"))
	expect(t, "the operator's headers, under a blank", len(blank.Options.Headers), 0)

	for edit, phrase := range map[string]string{
		"{job: {jarURI: 'file:///a.jar'}}": "operator's disk", "{job: {jarURI: 'http://example.com'}}": "allowed-schemes",
		"{job: {jarURI: 'gs://a'}}": "fetches no jar by gs", "{job: {jarURI: a.jar}}": "not a URL", "{job: null}": "there is no job",
		"{job: {jarURI: 's3://a'}}": "names no object", "{job: {jarURI: 's3a://a/b.jar'}}": "allowed-schemes",
		"{job: {upgradeMode: savepoint}}": keySavepointDir, "{deploymentName: Meter}": "spec.deploymentName",
	} {
		if invalid := guest(settings, host, edit).Invalid; !strings.Contains(invalid, phrase) {
			t.Errorf("%s: %q does not say %q", edit, invalid, phrase)
		}
	}
	expect(t, "on an application", strings.Contains(guest(settings, build().plan).Invalid, "has a job of its own"), true)
}

// Invariant 5: each field of the CRDs changes what is built or how it is run, or gets a warning by name.
func TestEveryFieldIsHonouredOrWarnedAbout(t *testing.T) {
	samples := map[string][2]string{
		"flinkVersion": {"v1_20", "v2_1"}, "mode": {"native", "standalone"}, "imagePullPolicy": {"Always", "Never"}, "memory": {"2g", "3g"},
		"ephemeralStorage": {"1Gi", "2Gi"}, "state": {"running", "suspended"}, "upgradeMode": {"savepoint", "last-state"},
		"afterSucceeded": {"1m", "2m"}, "afterFailed": {"1m", "2m"}, "jarURI": {"https://aa", "https://bb"}, "template": {"/aa", "/bb"},
		"podTemplate": {"{spec: {hostname: aa}}", "{spec: {hostname: bb}}"}, "flinkConfiguration": {"{a: 1}", "{a: 2}"},
	}
	keys := map[string]string{"logConfiguration": log4jFile, "serviceAccountAnnotations": "iam.gke.io/a"}
	settings, context := dialect.DefaultSettings(), options(storage+", high-availability: kubernetes, high-availability.storageDir: 's3://ha'")
	for kind, read := range map[*dialect.Kind]func(patch string) *Plan{
		Deployment: func(patch string) *Plan {
			return build(context, "{serviceAccount: null, ingress: {template: /x}}", patch).plan
		},
		SessionJob: func(patch string) *Plan { return guest(settings, build(context, "{job: null}").plan, patch) },
	} {
		for path, field := range maps.Collect(crd.Fields(crd.Load(kind.CRD()))) {
			if !strings.HasPrefix(path, "spec.") || len(field.Properties) > 0 || field.Items != nil || field.AdditionalProperties != nil {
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
						name = map[bool]string{true: keys[names[at-1]], false: "example.com/a"}[keys[names[at-1]] != ""]
					}
					value = fmt.Sprintf(map[bool]string{true: "{%q: [%s]}", false: "{%q: %s}"}[isList], name, value)
				}
				plan := read(value)
				if plan.Invalid != "" {
					t.Errorf("%s: the test's value is refused: %s", path, plan.Invalid)
				}
				effect := []any{plan.Preview, plan.Policy, plan.Nonces(), plan.IsSuspended(), plan.UpgradeMode(), plan.Session, plan.Job.AutoscalerResetNonce}
				if kind == SessionJob {
					effect = append(effect, plan.Run("guest", Start{JobID: "id", RestorePath: plan.Job.InitialSavepointPath}), plan.Job.JarURI)
				}
				if effects[i] = string(h.Must(json.Marshal(effect))); strings.Contains(plan.Warnings(), path) {
					effects[i] += value
				}
			}
			if effects[0] == effects[1] {
				t.Errorf("%s of a %s has no effect and gets no warning", path, kind.Kind)
			}
		}
	}
}
