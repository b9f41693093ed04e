//go:build integration

package spark_test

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
	"stoker.dev/stoker/internal/kube/volumes"
	"stoker.dev/stoker/internal/spark/dialect/stackable"
	h "stoker.dev/stoker/test/harness"
	"stoker.dev/stoker/test/integration/testenv"
)

func awaitPhase(r testenv.Resource, phase corev1.PodPhase) {
	r.T.Helper()
	r.AwaitStatus(string(phase), func(commonv1.JobStatus) bool {
		return testenv.StatusAs[v1alpha1.SparkApplicationStatus](r.Unstructured).Phase == phase
	})
}

func awaitMissingReference(r testenv.Resource, what string) {
	r.T.Helper()
	r.AwaitStatus("waiting for "+what, func(s commonv1.JobStatus) bool {
		return testenv.MissingPhrase(fmt.Sprint(s.Conditions), []string{"MissingReference", what}) == ""
	})
}

const (
	s3Head   = "apiVersion: s3.stackable.tech/v1alpha1, kind: "
	s3Bucket = "{" + s3Head + "S3Bucket, metadata: {name: logs}, " +
		"spec: {bucketName: logs, connection: {reference: minio}}}"
	s3Connection = "{" + s3Head + "S3Connection, metadata: {name: minio}, " +
		"spec: {host: minio, credentials: {secretClass: keys}}}"
	s3Keys = "{apiVersion: v1, kind: Secret, " +
		"metadata: {name: minio-keys, labels: {secrets.stackable.tech/class: keys}}, " +
		"stringData: {accessKey: a, secretKey: " + testenv.SecretValue + "}}"
	logsInBucket = "{logFileDirectory: {customLogDirectory: null, s3: {prefix: events/, bucket: {reference: logs}}}}"
)

func TestStackableJobWaitsForWhatItRefersToAndOutlivesItsObjects(t *testing.T) {
	env := testenv.New(t, testenv.WithAPI(stackable.API.Name))
	job := env.BuildResource(stackable.SparkApplication.Descriptor, "pi", logsInBucket).WithTemplate("base").Submit()
	awaitMissingReference(job, `SparkApplicationTemplate "base"`)
	template := env.CreateResource(
		stackable.Template, "base", "{cleanup: {afterSucceeded: 1h}, env: [{name: FROM, value: base}]}",
	)
	for _, c := range [][2]string{
		{`S3Bucket "logs"`, s3Bucket}, {`S3Connection "minio"`, s3Connection}, {`class "keys"`, s3Keys},
	} {
		awaitMissingReference(job, c[0])
		env.CreateFromYAML(c[1])
	}
	driver := job.AwaitLaunch(1)
	made := fmt.Sprint(driver.Spec, env.DriverConfigMap(driver).Data)
	h.ExpectPhrases(t, made, "FROM base", "minio-keys", `spark.eventLog.dir=s3a\://logs/events/`)
	h.Expect(t, "the key is written down", strings.Contains(made, testenv.SecretValue), false)
	env.RunPod(driver)
	awaitPhase(job, "Running")

	env.Delete(template.Unstructured)
	env.ExitPod(driver, 0)
	awaitPhase(job, "Succeeded")
	failed := env.CreateResource(stackable.SparkApplication.Descriptor, "failed")
	env.ExitPod(failed.AwaitLaunch(1), 1)
	awaitPhase(failed, "Failed")

	env.StartOperator(testenv.WithAPI(stackable.API.Name), testenv.WithClockAhead(30*time.Minute))
	awaitPhase(env.CreateResource(stackable.SparkApplication.Descriptor, "sign", "{args: [\"'\"]}"), "Failed")
	env.AwaitObjectCount("pi", testenv.ObjectsAfterEnd+2)
	env.StartOperator(testenv.WithAPI(stackable.API.Name), testenv.WithClockAhead(2*time.Hour))
	env.AwaitObjectCount("pi", 0)
	env.AwaitObjectCount("failed", testenv.ObjectsAfterEnd+2)
	job.EditSpec("{args: [again]}").AwaitCondition("EditPending", "JobFinished")
	awaitPhase(job, "Succeeded")
	h.Expect(t, "drivers after the restarts", env.Operator.PodsCreated(), 0)
}

func TestStackablesJobsAreTakenOverAndGetNoSecondDriver(t *testing.T) {
	t.Parallel()
	env := testenv.NewIdle(t)
	const retried = "{job: {config: {retryOnFailureCount: 1}}}"
	done := env.CreateResource(stackable.SparkApplication.Descriptor, "done").SetStatus("{phase: Succeeded}")
	lost := env.CreateResource(stackable.SparkApplication.Descriptor, "lost", retried).SetStatus("{phase: Running}")
	// The previous operator has stopped between creating the Job and saying so.
	submitted := env.CreateResource(stackable.SparkApplication.Descriptor, "submitted", retried)
	pod := corev1.PodSpec{
		RestartPolicy: corev1.RestartPolicyNever,
		Containers:    []corev1.Container{{Name: "spark", Image: "i"}},
	}
	submitter := &batchv1.Job{
		ObjectMeta: env.Meta("submitted"),
		Spec:       batchv1.JobSpec{Template: corev1.PodTemplateSpec{Spec: pod}},
	}
	submitter.OwnerReferences = submitted.NonControllerOwner()
	env.Create(submitter)

	env.StartOperator(testenv.WithAPI(stackable.API.Name))
	done.AwaitCondition("Complete", "Succeeded")
	lost.AwaitCondition("Failed", "DriverLost")
	env.AwaitLog("Not taking over the job yet")
	driver := &corev1.Pod{ObjectMeta: env.Meta("submitted-1234-driver"), Spec: pod}
	driver.Labels = map[string]string{
		v1alpha1.LabelInstance:  "submitted",
		v1alpha1.LabelManagedBy: "spark.stackable.tech_sparkapplication",
		"spark-role":            "driver",
	}
	driver.Spec.Volumes = []corev1.Volume{volumes.ConfigMapVolume("config", "submitted-driver-pod-template")}
	env.Create(driver)
	h.Expect(t, "driver", submitted.AwaitLaunch(1).UID, driver.UID)
	testenv.AwaitObject(
		env, driver.Name, "given the finalizer", func(p *corev1.Pod) bool { return len(p.Finalizers) == 1 },
	)
	env.ExitPod(driver, 1)
	submitted.AwaitCondition("Failed", "ApplicationFailed")
	h.Expect(t, "drivers", env.Operator.PodsCreated(), 0)
}

// This test changes a CRD, and so is not parallel.
func TestTemplatesOfEitherScopeAreRead(t *testing.T) {
	name := stackable.Template.CRDName()
	ours := h.Must(
		testenv.Cluster.Helm(
			"template", "stackable", h.Path("charts", "stoker"), "--set", testenv.OnlyAPI(stackable.API.Name),
			"--show-only", "templates/crds.yaml",
		),
	)
	h.Must(testenv.Cluster.Kubectl("", "delete", "crd", name))
	defer func() {
		h.Must(testenv.Cluster.Kubectl("", "delete", "crd", name))
		h.Must(testenv.Cluster.Kubectl(ours, "apply", "--server-side", "--force-conflicts", "--filename", "-"))
		h.Must(testenv.Cluster.Kubectl("", "wait", "--for=condition=Established", "crd", name))
	}()
	env := testenv.NewIdle(t)
	env.StartOperator(testenv.WithAPI(stackable.API.Name))
	job := env.BuildResource(stackable.SparkApplication.Descriptor, "pi").WithTemplate("everyones").Submit()
	awaitMissingReference(job, "its CRD is not installed")

	h.Must(
		testenv.Cluster.Kubectl(
			testenv.SchemalessCRD(stackable.Template.Group, stackable.Template.Kind, "Cluster"), "create", "--filename",
			"-",
		),
	)
	const others = "sparkapplications.spark.stackable.tech,sparkconnectservers.spark.stackable.tech," +
		"sparkhistoryservers.spark.stackable.tech"
	h.Check(
		t,
		testenv.Cluster.InstallChart(
			"over-older", "--take-ownership", "--set",
			testenv.OnlyAPI(stackable.API.Name)+",confinement.enabled=false,crds.skip={"+others+"}",
		),
	)
	h.Must(testenv.Cluster.Helm("uninstall", "over-older", "--namespace", "over-older", "--no-hooks"))
	env.StartOperator(testenv.WithAPI(stackable.API.Name))
	h.Eventually(t, func() error {
		const template = `{"apiVersion": "spark.stackable.tech/v1alpha1", "kind": "SparkApplicationTemplate",
			"metadata": {"name": "everyones"}, "spec": {"args": ["wide"]}}`
		_, err := testenv.Cluster.Kubectl(
			template, "create", "--raw", "/apis/spark.stackable.tech/v1alpha1/sparkapptemplates", "--filename", "-",
		)
		return err
	})
	h.ExpectPhrases(t, fmt.Sprint(job.AwaitLaunch(1).Spec.Containers[0].Args), "wide")
}

func TestHistoryServerFollowsItsSpecAndItsConnection(t *testing.T) {
	env := testenv.New(t, testenv.WithAPI(stackable.API.Name))
	server := env.CreateResource(
		stackable.SparkHistoryServer.Descriptor, "logs", logsInBucket, "{nodes: {roleGroups: {extra: {}}}}",
	)
	awaitMissingReference(server, `S3Bucket "logs"`)
	env.CreateFromYAML(s3Bucket)
	env.CreateFromYAML(s3Keys)
	connection := env.CreateFromYAML(s3Connection)
	server.EditSpec("{sparkConf: {spark.a: b}}")
	first := env.RunStatefulSet("logs-node-default", testenv.Exists)
	env.RunStatefulSet("logs-node-extra", testenv.Exists)
	server.AwaitCondition("Ready", "Ready")

	env.Patch(connection, "{spec: {port: 443}}")
	env.Operator.ClockOffset.Store(int64(time.Minute))
	env.Patch(server.Unstructured, "{metadata: {annotations: {woken: x}}}")
	h.ExpectPhrases(t, server.AwaitCondition("SpecWarnings", "SpecWarnings"), "443")
	env.RunStatefulSet("logs-node-default", func(set *appsv1.StatefulSet) bool {
		return set.UID == first.UID && set.Status.UpdateRevision != first.Status.UpdateRevision
	})
	testenv.AwaitObject(
		env, "logs-node-default", "up to date",
		func(c *corev1.ConfigMap) bool { return strings.Contains(c.Data["spark-defaults.conf"], `minio\:443`) },
	)

	server.EditSpec(
		"{nodes: {roleGroups: {extra: null}, " +
			"roleConfig: {listenerClass: external-unstable, podDisruptionBudget: {enabled: false}}}}",
	)
	testenv.AwaitObject(
		env, "logs-node", "a NodePort",
		func(s *corev1.Service) bool { return s.Spec.Type == corev1.ServiceTypeNodePort },
	)
	env.AwaitGone(&appsv1.StatefulSet{ObjectMeta: env.Meta("logs-node-extra")})
	env.AwaitGone(&policyv1.PodDisruptionBudget{ObjectMeta: env.Meta("logs-node")})
	server.AwaitCondition("Ready", "Ready")
}

func TestStackablesConnectServerTakesThePlaceOfItsStatefulSet(t *testing.T) {
	t.Parallel()
	env := testenv.NewIdle(t)
	server := env.CreateResource(
		stackable.SparkConnectServer.Descriptor, "sql",
		"{connectors: {s3connection: {reference: minio}}, clusterOperation: {reconciliationPaused: true}}",
	)
	old := server.CreatePreviousStatefulSet("server")
	// The first request for its pod is lost, so the launch has to be taken up again.
	var lost atomic.Bool
	env.StartOperator(testenv.WithAPI(stackable.API.Name), func(o *testenv.Operator) {
		o.Intercept = func(request *http.Request, _ http.RoundTripper) (*http.Response, error) {
			if testenv.DescribeRequest(request) == "POST pods" && request.URL.Query().Get("dryRun") == "" && !lost.Swap(true) {
				return nil, errors.New("the connection was lost")
			}
			return nil, nil
		}
	})
	server.AwaitCondition("ReconciliationPaused", "Suspended")
	awaitMissingReference(server.EditSpec("{clusterOperation: null}"), `S3Connection "minio"`)
	env.Get(old.Name, old)

	env.CreateFromYAML(s3Keys)
	env.CreateFromYAML(s3Connection)
	env.RunPod(server.AwaitLaunch(1))
	env.AwaitGone(old)
	server.AwaitCondition("Available", "DriverRunning")
	address := testenv.AwaitObject(env, "sql-server", "there", testenv.Exists[*corev1.Service]).Spec.ClusterIP
	testenv.AwaitObject(env, "sql-server-metrics", "there", testenv.Exists[*corev1.Service])

	server.EditSpec("{clusterOperation: {stopped: true}}").AwaitCondition("Stopped", "Suspended")
	server.EditSpec(
		"{clusterOperation: {stopped: false}, server: {roleConfig: {listenerClass: external-unstable}}}",
	).AwaitLaunch(2)
	testenv.AwaitObject(env, "sql-server", "a NodePort at the same address", func(s *corev1.Service) bool {
		return s.Spec.Type == corev1.ServiceTypeNodePort && s.Spec.ClusterIP == address
	})
}
