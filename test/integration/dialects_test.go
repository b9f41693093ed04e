//go:build integration

package integration

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	jsonutil "k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/controller-runtime/pkg/client"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/apis"
	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/dialect/apache"
	"stoker.dev/stoker/internal/dialect/stackable"
	h "stoker.dev/stoker/test/harness"
)

// only returns the values of a release that serves one API, with all its features, and so has no other's permissions.
func only(api string) string {
	return "apis.kubeflow=false,apis.flink=false,apis." + api + "=true,kueue.enabled=true,stackable.findSecretsByLabel=true"
}

func looseCRD(group, kind, scope string) string {
	plural := strings.ToLower(kind) + "s"
	if kind == stackable.Template.Kind {
		plural = stackable.Template.Plural
	}
	return fmt.Sprintf(`{"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition", "metadata": {"name": "%s.%s"},
	"spec": {"group": %[2]q, "scope": %q, "names": {"kind": %q, "plural": %[1]q}, "versions": [{"name": "v1alpha1", "served": true, "storage": true,
	"schema": {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": true}}}]}}`, plural, group, scope, kind)
}

// withDialects installs a release for each of Apache's and Stackable's APIs, and the kinds that their jobs refer to.
func withDialects(p *h.ControlPlane) {
	p.Prepare = func(p *h.ControlPlane) error {
		args := []string{"create", "--filename=-"}
		for _, route := range []string{"httproutes", "grpcroutes"} {
			args = append(args, "--filename="+h.InModule("sigs.k8s.io/gateway-api", "config/crd/standard/gateway.networking.k8s.io_"+route+".yaml"))
		}
		for _, plural := range []string{"workloads", "resourceflavors", "workloadpriorityclasses"} {
			args = append(args, "--filename="+h.Cached("kueue", "config", "components", "crd", "bases", "kueue.x-k8s.io_"+plural+".yaml"))
		}
		_, err := p.Kubectl(looseCRD("s3.stackable.tech", "S3Connection", "Namespaced")+looseCRD("s3.stackable.tech", "S3Bucket", "Namespaced"), args...)
		for _, api := range []string{apache.API, stackable.API} {
			// The first release's policy confines these jobs too.
			err = errors.Join(err, p.InstallChart(api, "--set", only(api)+",confinement.enabled=false"))
		}
		return err
	}
}

func awaitDialects() (err error) {
	for _, kind := range h.Must(apis.Select([]string{apache.API, stackable.API})) {
		if !kind.IsData {
			err = errors.Join(err, h.AwaitOwners(plane.As(kind.API, kind.API), kind.API, kind.GroupVersionKind))
		}
	}
	return err
}

// serving has an operator run as that API's release does.
func serving(api string) func(*operator) {
	return func(o *operator) {
		o.config, o.options.Kinds = plane.As(api, api), h.Must(apis.Select([]string{api}))
		o.options.Settings.Accounts.RolePrefix, o.options.Settings.Kueue, o.options.Settings.SecretsByLabel = api+"-job-", true, true
	}
}

// item is a resource of one of Apache's or Stackable's kinds.
type item struct {
	*world
	*unstructured.Unstructured
}

func (w *world) draft(kind *dialect.Kind, name string, patches ...string) item {
	return item{w, h.Raw(kind, w.namespace, name, patches...)}
}

func (w *world) put(kind *dialect.Kind, name string, patches ...string) item {
	w.t.Helper()
	return w.draft(kind, name, patches...).store()
}

func (r item) store() item {
	r.t.Helper()
	r.create(r.Unstructured)
	return r
}

func (r item) change(spec string) item {
	r.t.Helper()
	r.patch(r.Unstructured, "{spec: "+spec+"}")
	return r
}

// leave gives it a status, as another operator would have.
func (r item) leave(status string) item {
	r.t.Helper()
	r.Object["status"] = yamlObject(status).Object
	h.Check(r.t, plane.Status().Update(r.t.Context(), r.Unstructured))
	return r
}

// ownerOfLegacy is how Apache's operator names an owner: not as the controller.
func (r item) ownerOfLegacy() []metav1.OwnerReference {
	return []metav1.OwnerReference{{APIVersion: r.GetAPIVersion(), Kind: r.GetKind(), Name: r.GetName(), UID: r.GetUID()}}
}

func podOfOne(container string) corev1.PodSpec {
	return corev1.PodSpec{Containers: []corev1.Container{{Name: container, Image: "old"}}}
}

// addLegacySet gives it a StatefulSet, as its former operator would have.
func (r item) addLegacySet(role string) *appsv1.StatefulSet {
	r.t.Helper()
	labels := map[string]string{"spark-role": role}
	set := &appsv1.StatefulSet{ObjectMeta: r.meta(r.GetName() + "-" + role), Spec: appsv1.StatefulSetSpec{
		Selector: &metav1.LabelSelector{MatchLabels: labels},
		Template: corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: labels}, Spec: podOfOne(role)},
	}}
	set.OwnerReferences = r.ownerOfLegacy()
	r.create(set)
	return set
}

func statusAs[T any](object *unstructured.Unstructured) (status T) {
	fields, _ := object.Object["status"].(map[string]any)
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(fields, &status); err != nil {
		panic(err)
	}
	return status
}

// until waits for a status that is up to date with the spec and passes the check.
func (r item) until(what string, check func(commonv1.JobStatus) bool) (status commonv1.JobStatus) {
	r.t.Helper()
	h.Eventually(r.t, func() error {
		if err := plane.Get(r.t.Context(), r.key(r.GetName()), r.Unstructured); err != nil {
			return err
		}
		if status = statusAs[commonv1.JobStatus](r.Unstructured); status.ObservedGeneration != r.GetGeneration() || !check(status) {
			return fmt.Errorf("%s is not %s: %v", r.GetName(), what, r.Object["status"])
		}
		return nil
	})
	return status
}

// holds waits until a condition has that reason, and returns its message.
func (r item) holds(condition, reason string) string {
	r.t.Helper()
	return meta.FindStatusCondition(r.until(condition+" for "+reason, func(s commonv1.JobStatus) bool {
		found := meta.FindStatusCondition(s.Conditions, condition)
		return found != nil && found.Reason == reason
	}).Conditions, condition).Message
}

// launched waits for an attempt's driver.
func (r item) launched(attempt int32) *corev1.Pod {
	r.t.Helper()
	status := r.until(fmt.Sprint("at attempt ", attempt), func(s commonv1.JobStatus) bool {
		return len(s.Attempts) > 0 && s.Attempts[len(s.Attempts)-1].Number == attempt && s.Attempts[len(s.Attempts)-1].DriverUID != ""
	})
	return awaitObject(r.world, status.Attempts[len(status.Attempts)-1].DriverPod, "there", exists[*corev1.Pod])
}

func yamlObject(text string) *unstructured.Unstructured {
	object := &unstructured.Unstructured{}
	if err := jsonutil.Unmarshal([]byte(h.JSON(text)), &object.Object); err != nil {
		panic(err)
	}
	return object
}

// add creates any object, in the world's namespace if it is in one.
func (w *world) add(text string) *unstructured.Unstructured {
	w.t.Helper()
	object := yamlObject(text)
	object.SetNamespace(w.namespace)
	w.create(object)
	return object
}

// bringUp starts each pod of a StatefulSet until all are of its newest revision, and returns it.
func (w *world) bringUp(name string, check func(*appsv1.StatefulSet) bool) *appsv1.StatefulSet {
	w.t.Helper()
	return awaitObject(w, name, "up", func(set *appsv1.StatefulSet) bool {
		for i := range *set.Spec.Replicas {
			pod := &corev1.Pod{}
			if plane.Get(w.t.Context(), w.key(fmt.Sprint(name, "-", i)), pod) == nil && pod.Spec.NodeName != "" && pod.Status.Phase == corev1.PodPending {
				// It may be replaced meanwhile.
				_ = plane.UpdatePod(w.t.Context(), pod, h.MakeReady)
			}
		}
		status := set.Status
		return check(set) && status.ObservedGeneration == set.Generation && status.ReadyReplicas == *set.Spec.Replicas && status.UpdatedReplicas == status.Replicas
	})
}

// The in-process operators fill their caches by a streaming watch, and have ClusterRoles. These do neither.
func TestEachAPIRunsAsTheChartInstallsIt(t *testing.T) {
	t.Parallel()
	for _, kind := range []*dialect.Kind{apache.SparkApplication, stackable.SparkApplication} {
		w := newIdleWorld(t)
		r := install(t, "only-"+kind.API, only(kind.API), "watchNamespaces={"+w.namespace+"}")
		r.env = []string{"KUBE_FEATURE_WatchListClient=false"}
		operator := r.startOperator()
		r.startWebhook()
		for _, served := range h.Must(apis.Select([]string{kind.API})) {
			h.Eventually(t, func() error {
				err := plane.Create(t.Context(), h.Raw(served, w.namespace, "bad", "{serviceAccountAnnotations: {other: x}}"), client.DryRunAll)
				// A template is judged only as part of a job.
				if (err == nil) != served.IsData || err != nil && !strings.Contains(err.Error(), "spec.serviceAccountAnnotations") {
					return fmt.Errorf("the webhook's answer to a bad %s is %w", served.Kind, err)
				}
				return nil
			})
		}
		job := w.put(kind, "pi")
		w.crash(job.launched(1), "ValueError: no")
		expectPhrases(t, job.holds("Failed", "ApplicationFailed"), "ValueError: no")
		label := `{kind="` + kind.Label() + `"`
		h.AwaitPage(t, operator.metrics, "/metrics", "stoker_launches_total"+label+"} 1", "stoker_failures_total"+label+`,reason="ApplicationFailed"} 1`,
			"stoker_jobs"+label+`,state="Failed"} 1`)
		for _, served := range h.Must(apis.Select([]string{kind.API}))[1:] {
			if !served.IsData {
				w.put(served, "other").until("seen", func(commonv1.JobStatus) bool { return true })
			}
		}
		operator.stopAfter(t, "has every permission")
		_, err := r.test()
		h.Check(t, err)
		expect(t, "may read Kubeflow's jobs", may(r.name, r.name, "get "+crdName+" --namespace "+w.namespace), false)
	}
}
