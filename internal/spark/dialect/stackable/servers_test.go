package stackable_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"

	"stoker.dev/stoker/api/stackable/v1alpha1"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/manifest/finding"
	"stoker.dev/stoker/internal/spark/dialect/stackable"
	"stoker.dev/stoker/internal/spark/stateful"
	h "stoker.dev/stoker/test/harness"
	"stoker.dev/stoker/test/plans"
)

var history, connect = stackable.SparkHistoryServer, stackable.SparkConnectServer

func planHistoryServer(patches ...string) *stateful.Plan {
	settings, obj := kinds.DefaultSettings(), plans.NewObject(history.Descriptor, patches...)
	return history.Plan(settings, obj, history.Open(settings, obj), kinds.StaticResolver{})
}

func defaultsOf(t *testing.T, plan *stateful.Plan, group string) map[string]string {
	return plans.ParseProperties(
		plans.Find[*corev1.ConfigMap](t, plan.Objects, "tally-node-"+group).Data["spark-defaults.conf"],
	)
}

func TestHistoryServerHasAStatefulSetForEachGroup(t *testing.T) {
	plan := planHistoryServer(
		`{sparkConf: {spark.a: spec, spark.b: spec}, nodes: {config: {resources: {memory: {limit: 2Gi}, cpu: {max: 2}}},
 configOverrides: {spark-defaults.conf: {spark.b: role}}, roleConfig: {listenerClass: external-unstable},
 roleGroups: {default: {replicas: 2}, sweep: {config: {cleaner: true, resources: {memory: {limit: 1Gi}}}}}},
 objectOverrides: [{kind: StatefulSet, metadata: {name: tally-node-sweep}, spec: {minReadySeconds: 7}},
     {kind: Listener, metadata: {name: tally-node}}]}`,
	)
	h.Expect(
		t,
		"objects",
		fmt.Sprint(plans.KindsAndNames(plan.Objects)),
		"[ServiceAccount/stoker-job-history-tally ConfigMap/tally-node-default "+
			"StatefulSet/tally-node-default ConfigMap/tally-node-sweep StatefulSet/tally-node-sweep "+
			"Service/tally-node PodDisruptionBudget/tally-node]",
	)
	h.Expect(
		t,
		"default",
		fmt.Sprint(defaultsOf(t, plan, "default")),
		"map[spark.a:spec spark.b:role spark.history.fs.logDirectory:file:///logs]",
	)
	h.Expect(t, "cleaner", defaultsOf(t, plan, "sweep")["spark.history.fs.cleaner.enabled"], "true")
	sweep, service := plans.Find[*appsv1.StatefulSet](
		t,
		plan.Objects,
		"tally-node-sweep",
	), plans.Find[*corev1.Service](t, plan.Objects, "tally-node")
	h.Expect(
		t,
		"limits",
		plans.ToJSON(sweep.Spec.Template.Spec.Containers[0].Resources.Limits),
		`{"cpu":"2","memory":"1Gi"}`,
	)
	h.Expect(t, "override and type", fmt.Sprintln(sweep.Spec.MinReadySeconds, service.Spec.Type), "7 NodePort\n")
	for _, set := range plan.StatefulSets() {
		h.Expect(
			t,
			"the Service selects "+set.Name,
			labels.SelectorFromSet(service.Spec.Selector).Matches(labels.Set(set.Spec.Template.Labels)),
			true,
		)
	}
	plans.ExpectFinding(t, plan.Findings, finding.Warning, "spec.objectOverrides[1]")

	override := func(kind, suffix, part string) string {
		return "{objectOverrides: [{kind: " + kind + ", metadata: {name: tally-node" + suffix + "}, " + part + "}]}"
	}
	for patch, field := range map[string]string{
		"{nodes: {config: {cleaner: true}, roleGroups: {other: {}}}}": "spec.nodes.roleGroups.other.config.cleaner",

		"{nodes: {roleGroups: {default: {replicas: 2, config: {cleaner: true}}}}}": "" +
			"spec.nodes.roleGroups.default.config.cleaner",

		override("StatefulSet", "-default", "$patch: delete"):       "spec.objectOverrides[0]",
		override("Service", "", "spec: {externalIPs: [192.0.2.1]}"): "spec.objectOverrides[0].spec.externalIPs",

		override("Service", "", "spec: {ports: [{port: {a: 1}}, {port: {a: 1}}]}"): "spec.objectOverrides[0]",

		"{nodes: {roleGroups: {default: null}}}":         "spec.nodes.roleGroups",
		"{logFileDirectory: {customLogDirectory: null}}": "spec.logFileDirectory",
	} {
		plans.ExpectFinding(t, planHistoryServer(patch).Findings, finding.Error, field)
	}
}

func TestPort443WithoutTLSIsWarnedAboutAndItsCorrectionRollsOut(t *testing.T) {
	const noFolder, key = "{logFileDirectory: {customLogDirectory: null}}", "spark.hadoop.fs.s3a.bucket.logs.endpoint"
	plain := planHistoryServer(noFolder, eventLogsInS3("host: s3, port: 443"))
	secure := planHistoryServer(
		noFolder,
		eventLogsInS3("host: s3, port: 443, tls: {verification: {server: {caCert: {webPki: {}}}}}"),
	)
	plans.ExpectFinding(t, plain.Findings, finding.Warning,
		"spec.logFileDirectory.s3.bucket.inline.connection.inline.port")
	h.Expect(
		t,
		"endpoints",
		defaultsOf(t, plain, "default")[key]+" "+defaultsOf(t, secure, "default")[key],
		"http://s3:443 https://s3:443",
	)
	h.Expect(t, "findings", len(secure.Findings), 0)
	h.Expect(
		t,
		"the same pods",
		plans.ToJSON(plain.StatefulSets()[0].Spec.Template) == plans.ToJSON(secure.StatefulSets()[0].Spec.Template),
		false,
	)
}

func TestConnectServer(t *testing.T) {
	obj := plans.NewObject(connect.Descriptor, `{args: ["--packages g:a:1 --conf 'spark.a=b c'"],
 connectors: {s3buckets: [{inline: {bucketName: b, connection: {inline: {host: s3}}}}]},
 server: {roleConfig: {listenerClass: external-stable},
     configOverrides: {spark-defaults.conf: {spark.executor.cores: "3"}}}}`)
	job := plans.DecodePlan(t, connect.Preview(kinds.DefaultSettings(), obj))
	h.ExpectPhrases(t, job.Args(), "--class org.apache.spark.sql.connect.service.SparkConnectServer")
	job.ExpectProperties("spark.jars.packages", "g:a:1", "spark.a", "b c", "spark.executor.cores", "3",
		"spark.executor.memory", "976m", "spark.executor.memoryOverhead", "0m", "spark.hadoop.fs.s3a.bucket.b.endpoint",
		"http://s3")
	var services []string
	for _, service := range job.PersistentServices {
		services = append(services, fmt.Sprint(service.Name, ":", service.Spec.Ports[0].Port, service.Spec.Type))
		selector := labels.SelectorFromSet(service.Spec.Selector)
		h.Expect(
			t,
			"whom it selects",
			fmt.Sprint(selector.Matches(labels.Set(job.Driver.Labels)), selector.Matches(labels.Set(job.Executor.Labels))),
			"true false",
		)
	}
	h.Expect(t, "Services", fmt.Sprint(job.Driver.Name, services),
		"tally-server[tally-server:15002LoadBalancer tally-server-headless:15002 tally-server-metrics:4040]")
	plans.ExpectFinding(
		t,
		connect.Validate(kinds.DefaultSettings(), plans.NewObject(connect.Descriptor, "{args: [other.jar]}"), nil),
		finding.Error,
		"spec.args",
	)
}

func TestConnectServerIsStoppedPausedAndReplaced(t *testing.T) {
	sim := plans.NewSimulation(t, connect).Settle()
	expectTrueConditions := func(want string, attempts int32) {
		t.Helper()
		var status v1alpha1.SparkConnectServerStatus
		h.Check(t, json.Unmarshal(sim.Object.Status, &status))
		var trueConditions []string
		for _, condition := range status.Conditions[len(status.Conditions)-5:] {
			if condition.Status == "True" {
				trueConditions = append(trueConditions, condition.Type)
			}
		}
		h.Expect(
			t,
			"conditions and attempts",
			fmt.Sprintln(strings.Join(trueConditions, " "), sim.Status.Record.LatestAttempt().Number),
			fmt.Sprintln(want, attempts),
		)
	}
	expectTrueConditions("Progressing", 1)
	sim.SetDriver(plans.Ready).Edit("{server: {roleConfig: {listenerClass: external-stable}}}")
	expectTrueConditions("Available", 1)
	sim.Edit("{clusterOperation: {reconciliationPaused: true, stopped: true}, args: [--conf spark.a=b]}")
	expectTrueConditions("Available ReconciliationPaused", 1)
	sim.Edit("{clusterOperation: {reconciliationPaused: false}}")
	expectTrueConditions("Stopped", 1)
	sim.Edit("{clusterOperation: {stopped: false}}").SetDriver(plans.Crashed)
	expectTrueConditions("Progressing Degraded", 2)

	sim = plans.NewSimulation(t, connect, "{clusterOperation: {reconciliationPaused: true}}").Settle()
	expectTrueConditions("ReconciliationPaused", 0)
}
