//go:build integration

package integration

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/api/stackable/v1alpha1"
	"stoker.dev/stoker/internal/dialect/stackable"
	"stoker.dev/stoker/internal/spark"
	h "stoker.dev/stoker/test/harness"
)

func (r item) awaitPhase(phase corev1.PodPhase) {
	r.t.Helper()
	r.until(string(phase), func(commonv1.JobStatus) bool {
		return statusAs[v1alpha1.SparkApplicationStatus](r.Unstructured).Phase == phase
	})
}

func (r item) over(template string) item {
	r.SetAnnotations(map[string]string{v1alpha1.TemplateAnnotations + "merge": "true", v1alpha1.TemplateAnnotations + "0.name": template})
	return r
}

func (r item) awaitMissing(what string) {
	r.t.Helper()
	r.until("waiting for "+what, func(s commonv1.JobStatus) bool {
		return missing(fmt.Sprint(s.Conditions), []string{"MissingReference", what}) == ""
	})
}

const (
	s3Head       = "apiVersion: s3.stackable.tech/v1alpha1, kind: "
	s3Bucket     = "{" + s3Head + "S3Bucket, metadata: {name: logs}, spec: {bucketName: logs, connection: {reference: minio}}}"
	s3Connection = "{" + s3Head + "S3Connection, metadata: {name: minio}, spec: {host: minio, credentials: {secretClass: keys}}}"
	s3Keys       = "{apiVersion: v1, kind: Secret, metadata: {name: minio-keys, labels: {secrets.stackable.tech/class: keys}}, " +
		"stringData: {accessKey: a, secretKey: " + confidential + "}}"
	logsInBucket = "{logFileDirectory: {customLogDirectory: null, s3: {prefix: events/, bucket: {reference: logs}}}}"
)

// Faults 10 and 11.
func TestStackableJobWaitsForWhatItRefersToAndOutlivesItsObjects(t *testing.T) {
	w := newWorld(t, serving(stackable.API))
	job := w.draft(stackable.SparkApplication, "pi", logsInBucket).over("base").store()
	job.awaitMissing(`SparkApplicationTemplate "base"`)
	template := w.put(stackable.Template, "base", "{cleanup: {afterSucceeded: 1h}, env: [{name: FROM, value: base}]}")
	for _, c := range [][2]string{{`S3Bucket "logs"`, s3Bucket}, {`S3Connection "minio"`, s3Connection}, {`class "keys"`, s3Keys}} {
		job.awaitMissing(c[0])
		w.add(c[1])
	}
	driver := job.launched(1)
	made := fmt.Sprint(driver.Spec, w.confMap(driver).Data)
	expectPhrases(t, made, "FROM base", "minio-keys", `spark.eventLog.dir=s3a\://logs/events/`)
	expect(t, "the key is written down", strings.Contains(made, confidential), false)
	w.run(driver)
	job.awaitPhase("Running")

	w.delete(template.Unstructured)
	w.exit(driver, 0)
	job.awaitPhase("Succeeded")
	failed := w.put(stackable.SparkApplication, "failed")
	w.exit(failed.launched(1), 1)
	failed.awaitPhase("Failed")

	w.start(serving(stackable.API), ahead(30*time.Minute))
	w.put(stackable.SparkApplication, "sign", "{args: [\"'\"]}").awaitPhase("Failed")
	w.awaitObjects("pi", ofALaunch+2)
	w.start(serving(stackable.API), ahead(2*time.Hour))
	w.awaitObjects("pi", 0)
	w.awaitObjects("failed", ofALaunch+2)
	job.change("{args: [again]}").holds("EditPending", "JobFinished")
	job.awaitPhase("Succeeded")
	expect(t, "drivers after the restarts", w.operator.podsCreated(), 0)
}

// Fault 9.
func TestStackablesJobsAreAdoptedAndGetNoSecondDriver(t *testing.T) {
	t.Parallel()
	w := newIdleWorld(t)
	const retried = "{job: {config: {retryOnFailureCount: 1}}}"
	done := w.put(stackable.SparkApplication, "done").leave("{phase: Succeeded}")
	lost := w.put(stackable.SparkApplication, "lost", retried).leave("{phase: Running}")
	// That operator has stopped between creating the Job and saying so.
	submitted := w.put(stackable.SparkApplication, "submitted", retried)
	pod := corev1.PodSpec{RestartPolicy: corev1.RestartPolicyNever, Containers: []corev1.Container{{Name: "spark", Image: "i"}}}
	submitter := &batchv1.Job{ObjectMeta: w.meta("submitted"), Spec: batchv1.JobSpec{Template: corev1.PodTemplateSpec{Spec: pod}}}
	submitter.OwnerReferences = submitted.ownerOfLegacy()
	w.create(submitter)

	w.start(serving(stackable.API))
	done.holds("Complete", "Succeeded")
	lost.holds("Failed", "DriverLost")
	w.awaitLog("Not adopting the job yet")
	driver := &corev1.Pod{ObjectMeta: w.meta("submitted-1234-driver"), Spec: pod}
	driver.Labels = map[string]string{
		v1alpha1.LabelInstance: "submitted", v1alpha1.LabelManagedBy: "spark.stackable.tech_sparkapplication", "spark-role": "driver",
	}
	driver.Spec.Volumes = []corev1.Volume{spark.ConfigMapVolume("config", "submitted-driver-pod-template")}
	w.create(driver)
	expect(t, "driver", submitted.launched(1).UID, driver.UID)
	awaitObject(w, driver.Name, "held", func(p *corev1.Pod) bool { return len(p.Finalizers) == 1 })
	w.exit(driver, 1)
	submitted.holds("Failed", "ApplicationFailed")
	expect(t, "drivers", w.operator.podsCreated(), 0)
}

// Fault 14. It changes a CRD, and so is not parallel.
func TestTemplatesOfEitherScopeAreRead(t *testing.T) {
	name := stackable.Template.CRD()
	ours := h.Must(plane.Helm("template", "stackable", h.Path("charts", "stoker"), "--set", only(stackable.API), "--show-only", "templates/crds.yaml"))
	h.Must(plane.Kubectl("", "delete", "crd", name))
	defer func() {
		h.Must(plane.Kubectl("", "delete", "crd", name))
		h.Must(plane.Kubectl(ours, "apply", "--server-side", "--force-conflicts", "--filename", "-"))
		h.Must(plane.Kubectl("", "wait", "--for=condition=Established", "crd", name))
	}()
	w := newIdleWorld(t)
	w.start(serving(stackable.API))
	job := w.draft(stackable.SparkApplication, "pi").over("everyones").store()
	job.awaitMissing("its CRD is not installed")

	h.Must(plane.Kubectl(looseCRD(stackable.Template.Group, stackable.Template.Kind, "Cluster"), "create", "--filename", "-"))
	const others = "sparkapplications.spark.stackable.tech,sparkconnectservers.spark.stackable.tech,sparkhistoryservers.spark.stackable.tech"
	h.Check(t, plane.InstallChart("over-older", "--take-ownership", "--set", only(stackable.API)+",confinement.enabled=false,crds.skip={"+others+"}"))
	h.Must(plane.Helm("uninstall", "over-older", "--namespace", "over-older", "--no-hooks"))
	w.start(serving(stackable.API))
	h.Eventually(t, func() error {
		const template = `{"apiVersion": "spark.stackable.tech/v1alpha1", "kind": "SparkApplicationTemplate",
			"metadata": {"name": "everyones"}, "spec": {"args": ["wide"]}}`
		_, err := plane.Kubectl(template, "create", "--raw", "/apis/spark.stackable.tech/v1alpha1/sparkapptemplates", "--filename", "-")
		return err
	})
	expectPhrases(t, fmt.Sprint(job.launched(1).Spec.Containers[0].Args), "wide")
}

// Fault 15.
func TestHistoryServerFollowsItsSpecAndItsConnection(t *testing.T) {
	w := newWorld(t, serving(stackable.API))
	server := w.put(stackable.SparkHistoryServer, "logs", logsInBucket, "{nodes: {roleGroups: {extra: {}}}}")
	server.awaitMissing(`S3Bucket "logs"`)
	w.add(s3Bucket)
	w.add(s3Keys)
	connection := w.add(s3Connection)
	server.change("{sparkConf: {spark.a: b}}")
	first := w.bringUp("logs-node-default", exists)
	w.bringUp("logs-node-extra", exists)
	server.holds("Ready", "Ready")

	w.patch(connection, "{spec: {port: 443}}")
	w.operator.ahead.Store(int64(time.Minute))
	w.patch(server.Unstructured, "{metadata: {annotations: {woken: x}}}")
	expectPhrases(t, server.holds("SpecWarnings", "SpecWarnings"), "443")
	w.bringUp("logs-node-default", func(set *appsv1.StatefulSet) bool {
		return set.UID == first.UID && set.Status.UpdateRevision != first.Status.UpdateRevision
	})
	awaitObject(w, "logs-node-default", "up to date", func(c *corev1.ConfigMap) bool { return strings.Contains(c.Data["spark-defaults.conf"], `minio\:443`) })

	server.change("{nodes: {roleGroups: {extra: null}, roleConfig: {listenerClass: external-unstable, podDisruptionBudget: {enabled: false}}}}")
	awaitObject(w, "logs-node", "a NodePort", func(s *corev1.Service) bool { return s.Spec.Type == corev1.ServiceTypeNodePort })
	w.awaitGone(&appsv1.StatefulSet{ObjectMeta: w.meta("logs-node-extra")})
	w.awaitGone(&policyv1.PodDisruptionBudget{ObjectMeta: w.meta("logs-node")})
	server.holds("Ready", "Ready")
}

func TestStackablesConnectServerTakesThePlaceOfItsStatefulSet(t *testing.T) {
	t.Parallel()
	w := newIdleWorld(t)
	server := w.put(stackable.SparkConnectServer, "sql", "{connectors: {s3connection: {reference: minio}}, clusterOperation: {reconciliationPaused: true}}")
	old := server.addLegacySet("server")
	// The first request for its pod is lost, so the launch has to be taken up again.
	var lost atomic.Bool
	w.start(serving(stackable.API), func(o *operator) {
		o.intercept = func(request *http.Request, _ http.RoundTripper) (*http.Response, error) {
			if describe(request) == "POST pods" && request.URL.Query().Get("dryRun") == "" && !lost.Swap(true) {
				return nil, errors.New("the connection was lost")
			}
			return nil, nil
		}
	})
	server.holds("ReconciliationPaused", "Suspended")
	server.change("{clusterOperation: null}").awaitMissing(`S3Connection "minio"`)
	h.Check(t, plane.Get(t.Context(), w.key(old.Name), old))

	w.add(s3Keys)
	w.add(s3Connection)
	w.run(server.launched(1))
	w.awaitGone(old)
	server.holds("Available", "DriverRunning")
	address := awaitObject(w, "sql-server", "there", exists[*corev1.Service]).Spec.ClusterIP
	awaitObject(w, "sql-server-metrics", "there", exists[*corev1.Service])

	server.change("{clusterOperation: {stopped: true}}").holds("Stopped", "Suspended")
	server.change("{clusterOperation: {stopped: false}, server: {roleConfig: {listenerClass: external-unstable}}}").launched(2)
	awaitObject(w, "sql-server", "a NodePort at the same address", func(s *corev1.Service) bool {
		return s.Spec.Type == corev1.ServiceTypeNodePort && s.Spec.ClusterIP == address
	})
}
