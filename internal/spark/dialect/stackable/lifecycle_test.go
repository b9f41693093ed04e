package stackable_test

import (
	"encoding/json"
	"fmt"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"

	"stoker.dev/stoker/api/stackable/v1alpha1"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/manifest/finding"
	"stoker.dev/stoker/internal/spark/dialect/stackable"
	h "stoker.dev/stoker/test/harness"
	"stoker.dev/stoker/test/plans"
)

func statusOf(sim *plans.Simulation) (status v1alpha1.SparkApplicationStatus) {
	h.Check(sim.T, json.Unmarshal(sim.Object.Status, &status))
	return status
}

func expectPhase(sim *plans.Simulation, phase corev1.PodPhase, attempts int32) {
	sim.T.Helper()
	h.Expect(
		sim.T,
		"phase and attempts",
		fmt.Sprint(statusOf(sim).Phase, " ", sim.Status.Record.LatestAttempt().Number),
		fmt.Sprint(phase, " ", attempts),
	)
}

func keptFor(sim *plans.Simulation) string {
	if record := sim.Status.Record; record.CleanupTime != nil {
		return record.CleanupTime.Sub(record.FinishTime.Time).String()
	}
	return "ever"
}

func TestCleanupHasADefaultForEachOutcome(t *testing.T) {
	for spec, want := range map[string]string{
		"{}": "10m0s 24h0m0s",
		"{cleanup: {afterSucceeded: 0s, afterFailed: 2d}}": "0s 48h0m0s",
		"{cleanup: {afterFailed: never}}":                  "10m0s ever",
	} {
		succeeded, failed := plans.NewSimulation(t, kind, spec).Settle().SetDriver(
			plans.Succeeded,
		), plans.NewSimulation(t, kind, spec).Settle().SetDriver(
			plans.Crashed,
		)
		h.Expect(t, spec, keptFor(succeeded)+" "+keptFor(failed), want)
	}
}

func TestJobThatHasRunNeverRunsAgain(t *testing.T) {
	sim := plans.NewSimulation(t, kind).Settle()
	expectPhase(sim, "Pending", 1)
	expectPhase(sim.SetDriver(plans.Ready).Edit("{args: [a]}"), "Running", 1)
	h.Expect(t, "condition", sim.ConditionReason("EditPending"), "NextAttempt")
	expectPhase(sim.SetDriver(plans.Succeeded).Wait(time.Hour).Edit("{args: [b]}"), "Succeeded", 1)
	h.Expect(t, "driver after cleanup", sim.Facts.Driver, nil)

	for _, phase := range []corev1.PodPhase{"Succeeded", "Failed", "Running", "Pending", "Unknown"} {
		sim = plans.NewSimulation(t, kind, "{job: {config: {retryOnFailureCount: 3}}}")
		sim.Object.Status = []byte(`{"phase": "` + phase + `"}`)
		want := corev1.PodFailed
		if phase == corev1.PodSucceeded {
			want = corev1.PodSucceeded
		}
		expectPhase(sim.Wait(time.Hour).Wait(time.Hour).Edit("{args: [a]}"), want, 1)
	}
}

func TestRetriesAndDisruptions(t *testing.T) {
	expectPhase(plans.NewSimulation(t, kind).Settle().SetDriver(plans.Evicted), "Failed", 1)
	sim := plans.NewSimulation(t, kind, "{job: {config: {retryOnFailureCount: 1}}}").Settle()
	expectPhase(sim.SetDriver(plans.Evicted).Wait(time.Minute).SetDriver(plans.Crashed), "Pending", 2)
	expectPhase(sim.Wait(time.Minute).SetDriver(plans.Crashed), "Failed", 3)
}

func template(name, spec string) *kinds.Object {
	obj := plans.NewObject(stackable.Template, spec)
	obj.Name = name
	return obj
}

func templateAnnotations(names map[string]string) map[string]string {
	annotations := map[string]string{v1alpha1.TemplateAnnotations + "merge": "true"}
	for key, value := range names {
		annotations[v1alpha1.TemplateAnnotations+key] = value
	}
	return annotations
}

func TestTemplatesAreMergedInOrderAndTheApplicationWins(t *testing.T) {
	layer := func(name, memory string) string {
		return fmt.Sprintf(
			`{args: [%[1]s], env: [{name: LAST, value: %[1]s}], sparkConf: {spark.last: %[1]s, spark.%[1]s: here},
 driver: {config: {resources: {memory: {limit: %s}}, affinity: {nodeSelector: {%[1]s: here}}},
     jvmArgumentOverrides: {add: [-D%[1]s]},
 podOverrides: {spec: {nodeSelector: {pod-%[1]s: here}, containers: [{name: spark, env: [{name: %[1]s,
     value: here}]}]}}}}`,
			name,
			memory,
		)
	}
	obj := plans.NewObject(kind.Descriptor, layer("own", "2Gi"), "{mainClass: null}")
	obj.Annotations = templateAnnotations(map[string]string{"10.name": "ten", "2.name": "two"})
	resolver := kinds.StaticResolver{
		template("ten", layer("ten", "3Gi")),
		template(
			"two",
			string(
				h.Patched(layer("two", "4Gi"), "{mainClass: com.example.Two, driver: {config: {resources: {cpu: {max: 3}}}}}"),
			),
		),
	}
	job := plans.DecodePlan(t, kind.PreviewWithResolver(kinds.DefaultSettings(), obj, resolver))
	h.ExpectPhrases(t, job.Args(), "--class com.example.Two local:///srv/tally.jar two ten own")
	job.ExpectProperties("spark.last", "own", "spark.two", "here", "spark.ten", "here", "spark.driver.cores", "3")
	h.ExpectPhrases(t, job.Properties["spark.driver.extraJavaOptions"], "-Dtwo -Dten -Down")
	h.Expect(
		t,
		"the rest",
		fmt.Sprintln(
			job.MemoryRequest(),
			plans.Env(job.Driver, "LAST"),
			plans.Env(job.Driver, "two"),
			job.Driver.Spec.NodeSelector,
		),
		"2Gi own here map[own:here pod-own:here pod-ten:here pod-two:here]\n",
	)
	h.Expect(t, "findings", len(job.Findings), 0)
	h.Expect(
		t,
		"findings of the webhook, which reads no template",
		len(kind.Validate(kinds.DefaultSettings(), obj, nil)),
		0,
	)
}

func TestMissingTemplateIsWaitedForAndItsCleanupOutlivesIt(t *testing.T) {
	sim := plans.NewSimulation(t, kind, "{cleanup: {afterFailed: 1m}}")
	sim.Object.Annotations = templateAnnotations(map[string]string{"0.name": "base"})
	expectPhase(sim.Wait(time.Hour), "Pending", 1)
	h.ExpectPhrases(
		t,
		sim.Plan.Findings.Summary(finding.Missing),
		`SparkApplicationTemplate "base"`,
		"spark-application.template.0.name",
	)

	sim.Resolver = kinds.StaticResolver{
		template(
			"base",
			"{cleanup: {afterSucceeded: 2h, afterFailed: 3h}, sparkConf: {spark.kubernetes.driver.pod.name: chosen}}",
		),
	}
	h.Expect(t, "driver", sim.Settle().Status.Record.LatestAttempt().DriverPod, "chosen")
	h.Expect(t, "after a failure", *sim.Plan.Policy.Cleanup.AfterFailed, time.Minute)
	sim.Resolver = nil
	expectPhase(sim.SetDriver(plans.Ready), "Running", 1)
	h.Expect(t, "kept for", keptFor(sim.SetDriver(plans.Succeeded)), "2h0m0s")
	h.Expect(t, "templates", fmt.Sprint(statusOf(sim).ResolvedTemplateRef), "[{base uid-of-tally}]")
}

func TestAnnotationsForTemplatesAreChecked(t *testing.T) {
	for _, tc := range []struct {
		key, value string
		severity   finding.Severity
	}{
		{"merge", "yes", finding.Error},
		{"0.name", "a/b", finding.Error},
		{"256.name", "a", finding.Warning},
		{"updateStrategy", "always", finding.Warning},
	} {
		sim := plans.NewSimulation(t, kind)
		sim.Object.Annotations = templateAnnotations(map[string]string{tc.key: tc.value})
		plans.ExpectFinding(
			t,
			sim.Settle().Plan.Findings,
			tc.severity,
			`metadata.annotations["spark-application.template.`+tc.key+`"]`,
		)
		sim.Object.Annotations = nil
		expectPhase(sim.Settle(), "Pending", 1)
	}
}
