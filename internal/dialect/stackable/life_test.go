package stackable_test

import (
	"encoding/json"
	"fmt"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"

	"stoker.dev/stoker/api/stackable/v1alpha1"
	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/dialect/stackable"
	"stoker.dev/stoker/internal/finding"
	h "stoker.dev/stoker/test/harness"
	"stoker.dev/stoker/test/plans"
)

func statusOf(r *plans.Run) (status v1alpha1.SparkApplicationStatus) {
	h.Check(r.T, json.Unmarshal(r.Object.Status, &status))
	return status
}

func expectPhase(r *plans.Run, phase corev1.PodPhase, attempts int32) {
	r.T.Helper()
	h.Expect(r.T, "phase and attempts", fmt.Sprint(statusOf(r).Phase, " ", r.Report.Record.Newest().Number), fmt.Sprint(phase, " ", attempts))
}

func keptFor(r *plans.Run) string {
	if record := r.Report.Record; record.CleanupTime != nil {
		return record.CleanupTime.Sub(record.FinishTime.Time).String()
	}
	return "ever"
}

// Fault 11.
func TestCleanupHasADefaultForEachOutcome(t *testing.T) {
	for spec, want := range map[string]string{
		"{}": "10m0s 24h0m0s", "{cleanup: {afterSucceeded: 0s, afterFailed: 2d}}": "0s 48h0m0s", "{cleanup: {afterFailed: never}}": "10m0s ever",
	} {
		succeeded, failed := plans.Start(t, kind, spec).Settle().Driver(plans.Succeeded), plans.Start(t, kind, spec).Settle().Driver(plans.Crashed)
		h.Expect(t, spec, keptFor(succeeded)+" "+keptFor(failed), want)
	}
}

// Fault 10.
func TestJobThatHasRunNeverRunsAgain(t *testing.T) {
	r := plans.Start(t, kind).Settle()
	expectPhase(r, "Pending", 1)
	expectPhase(r.Driver(plans.Ready).Edit("{args: [a]}"), "Running", 1)
	h.Expect(t, "condition", r.Condition("EditPending"), "NextAttempt")
	expectPhase(r.Driver(plans.Succeeded).Wait(time.Hour).Edit("{args: [b]}"), "Succeeded", 1)
	h.Expect(t, "driver after cleanup", r.Facts.Driver, nil)

	for _, phase := range []corev1.PodPhase{"Succeeded", "Failed", "Running", "Pending", "Unknown"} {
		r = plans.Start(t, kind, "{job: {config: {retryOnFailureCount: 3}}}")
		r.Object.Status = []byte(`{"phase": "` + phase + `"}`)
		expectPhase(r.Wait(time.Hour).Wait(time.Hour).Edit("{args: [a]}"), map[bool]corev1.PodPhase{true: phase, false: "Failed"}[phase == "Succeeded"], 1)
	}
}

func TestRetriesAndDisruptions(t *testing.T) {
	expectPhase(plans.Start(t, kind).Settle().Driver(plans.Evicted), "Failed", 1)
	r := plans.Start(t, kind, "{job: {config: {retryOnFailureCount: 1}}}").Settle()
	expectPhase(r.Driver(plans.Evicted).Wait(time.Minute).Driver(plans.Crashed), "Pending", 2)
	expectPhase(r.Wait(time.Minute).Driver(plans.Crashed), "Failed", 3)
}

func template(name, spec string) *dialect.Object {
	o := plans.Object(stackable.Template, spec)
	o.Name = name
	return o
}

func naming(names map[string]string) map[string]string {
	annotations := map[string]string{v1alpha1.TemplateAnnotations + "merge": "true"}
	for key, value := range names {
		annotations[v1alpha1.TemplateAnnotations+key] = value
	}
	return annotations
}

func TestTemplatesAreMergedInOrderAndTheApplicationWins(t *testing.T) {
	layer := func(name, memory string) string {
		return fmt.Sprintf(`{args: [%[1]s], env: [{name: LAST, value: %[1]s}], sparkConf: {spark.last: %[1]s, spark.%[1]s: here},
 driver: {config: {resources: {memory: {limit: %s}}, affinity: {nodeSelector: {%[1]s: here}}}, jvmArgumentOverrides: {add: [-D%[1]s]},
 podOverrides: {spec: {nodeSelector: {pod-%[1]s: here}, containers: [{name: spark, env: [{name: %[1]s, value: here}]}]}}}}`, name, memory)
	}
	o := plans.Object(kind, layer("own", "2Gi"), "{mainClass: null}")
	o.Annotations = naming(map[string]string{"10.name": "ten", "2.name": "two"})
	shelf := dialect.Shelf{
		template("ten", layer("ten", "3Gi")),
		template("two", string(h.Patched(layer("two", "4Gi"), "{mainClass: com.example.Two, driver: {config: {resources: {cpu: {max: 3}}}}}"))),
	}
	l := plans.Take(t, kind.PreviewAmong(dialect.DefaultSettings(), o, shelf))
	h.ExpectPhrases(t, l.Args(), "--class com.example.Two local:///srv/tally.jar two ten own")
	l.ExpectProperties("spark.last", "own", "spark.two", "here", "spark.ten", "here", "spark.driver.cores", "3")
	h.ExpectPhrases(t, l.Properties["spark.driver.extraJavaOptions"], "-Dtwo -Dten -Down")
	h.Expect(t, "the rest", fmt.Sprintln(l.MemoryRequest(), plans.Env(l.Driver, "LAST"), plans.Env(l.Driver, "two"), l.Driver.Spec.NodeSelector),
		"2Gi own here map[own:here pod-own:here pod-ten:here pod-two:here]\n")
	h.Expect(t, "findings", len(l.Findings), 0)
	h.Expect(t, "findings of the webhook, which reads no template", len(kind.Findings(dialect.DefaultSettings(), o, nil)), 0)
}

func TestMissingTemplateIsWaitedForAndItsCleanupOutlivesIt(t *testing.T) {
	r := plans.Start(t, kind, "{cleanup: {afterFailed: 1m}}")
	r.Object.Annotations = naming(map[string]string{"0.name": "base"})
	expectPhase(r.Wait(time.Hour), "Pending", 1)
	h.ExpectPhrases(t, r.Plan.Findings.Summary(finding.Missing), `SparkApplicationTemplate "base"`, "spark-application.template.0.name")

	r.Shelf = dialect.Shelf{template("base", "{cleanup: {afterSucceeded: 2h, afterFailed: 3h}, sparkConf: {spark.kubernetes.driver.pod.name: chosen}}")}
	h.Expect(t, "driver", r.Settle().Report.Record.Newest().DriverPod, "chosen")
	h.Expect(t, "after a failure", *r.Plan.Policy.Cleanup.AfterFailed, time.Minute)
	r.Shelf = nil
	expectPhase(r.Driver(plans.Ready), "Running", 1)
	h.Expect(t, "kept for", keptFor(r.Driver(plans.Succeeded)), "2h0m0s")
	h.Expect(t, "templates", fmt.Sprint(statusOf(r).ResolvedTemplateRef), "[{base uid-of-tally}]")
}

func TestAnnotationsForTemplatesAreChecked(t *testing.T) {
	for _, c := range []struct {
		key, value string
		severity   finding.Severity
	}{{"merge", "yes", finding.Error}, {"0.name", "a/b", finding.Error}, {"256.name", "a", finding.Warning}, {"updateStrategy", "always", finding.Warning}} {
		r := plans.Start(t, kind)
		r.Object.Annotations = naming(map[string]string{c.key: c.value})
		plans.ExpectFinding(t, r.Settle().Plan.Findings, c.severity, `metadata.annotations["spark-application.template.`+c.key+`"]`)
		r.Object.Annotations = nil
		expectPhase(r.Settle(), "Pending", 1)
	}
}
