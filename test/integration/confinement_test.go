//go:build integration

package integration

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	autoscalingv1 "k8s.io/api/autoscaling/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/strategicpatch"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"stoker.dev/stoker/internal/access"
	h "stoker.dev/stoker/test/harness"
)

// actor is a driver's own access to the cluster.
type actor struct {
	client.Client
	w      *world
	driver *corev1.Pod
}

func (w *world) actAs(name, spec string) *actor {
	driver := w.running(name, spec)
	return &actor{h.Must(client.New(plane.As(w.namespace, driver.Spec.ServiceAccountName), client.Options{Mapper: plane.RESTMapper()})), w, driver}
}

func (a *actor) app() string { return a.driver.Labels["spark-app-selector"] }

// executor returns the executor that the driver would create, with a strategic merge patch in YAML applied.
func (a *actor) executor(patch string) *corev1.Pod {
	pod := &corev1.Pod{}
	patched := h.Must(strategicpatch.StrategicMergePatch(h.Must(json.Marshal(a.w.executorOf(a.driver, 9))), []byte(h.JSON(patch)), pod))
	h.Check(a.w.t, json.Unmarshal(patched, pod))
	return pod
}

func (a *actor) try(object client.Object) error {
	return a.Create(a.w.t.Context(), object, client.DryRunAll)
}

// expectVerdict takes an empty phrase for an action that must be allowed.
func expectVerdict(t *testing.T, action string, err error, phrase string) {
	t.Helper()
	if (err == nil) != (phrase == "") || err != nil && missing(err.Error(), []string{"ValidatingAdmissionPolicy", phrase}) != "" {
		t.Errorf("%s: got %v, want a denial only if this is not empty: %q", action, err, phrase)
	}
}

func TestJobCannotTouchItsNeighbour(t *testing.T) {
	w := newWorld(t)
	ctx := t.Context()
	a, b := w.actAs("a", "{executor: {deleteOnTermination: false}}"), w.actAs("b", "{}")
	own, theirs := w.addExecutor(a.driver, 1), w.addExecutor(b.driver, 1)
	bystander := &corev1.Pod{ObjectMeta: w.meta("bystander"), Spec: corev1.PodSpec{Containers: []corev1.Container{{Name: "c", Image: "c"}}}}
	w.create(bystander)
	patch := func(pod *corev1.Pod, text string) error {
		return a.Patch(ctx, pod.DeepCopy(), client.RawPatch(types.MergePatchType, []byte(h.JSON(text))))
	}
	deleteAll := func(by *actor, kind client.Object, app string) error {
		return by.DeleteAllOf(ctx, kind, client.InNamespace(w.namespace), client.MatchingLabels{"spark-app-selector": app})
	}
	const foreign, changed = "does not belong", "may not change"

	expectVerdict(t, "deleting another's driver", b.Delete(ctx, a.driver.DeepCopy()), foreign)
	expectVerdict(t, "deleting another's executor", b.Delete(ctx, own.DeepCopy()), foreign)
	expectVerdict(t, "deleting a bystander", b.Delete(ctx, bystander.DeepCopy()), foreign)
	expectVerdict(t, "deleting another's pods by label", deleteAll(a, &corev1.Pod{}, b.app()), foreign)
	expectVerdict(t, "deleting another's Service", deleteAll(a, &corev1.Service{}, b.app()), foreign)
	expectVerdict(t, "deleting every ConfigMap", b.DeleteAllOf(ctx, &corev1.ConfigMap{}, client.InNamespace(w.namespace)), foreign)
	expectVerdict(t, "changing another's executor", patch(theirs, "{metadata: {labels: {x: z}}}"), foreign)
	expectVerdict(t, "claiming it", patch(theirs, "{metadata: {labels: {spark-app-selector: "+a.app()+"}}}"), foreign)
	expectVerdict(t, "passing off its own as another's", patch(own, "{metadata: {labels: {spark-app-selector: "+b.app()+"}}}"), changed)
	expectVerdict(t, "dropping its finalizer", patch(a.driver, "{metadata: {finalizers: []}}"), changed)

	for change, phrase := range map[string]string{
		"{}": "",
		"{metadata: {labels: {spark-app-selector: " + b.app() + "}}}":                                                     foreign,
		"{metadata: {labels: {stoker.dev/job: b}}}":                                                                       "executors of its own job",
		"{metadata: {labels: {sparkoperator.k8s.io/app-name: b}}}":                                                        "executors of its own job",
		"{metadata: {labels: {spark-role: driver}}}":                                                                      "executors of its own job",
		"{metadata: {name: c-driver}}":                                                                                    "under the names that Spark gives",
		"{metadata: {finalizers: [example.com/stay]}}":                                                                    "no finalizer",
		"{spec: {serviceAccountName: stoker-job-kubeflow-b}}":                                                             "under that account",
		"{spec: {serviceAccountName: null, serviceAccount: null}}":                                                        "under that account",
		"{metadata: {ownerReferences: [{apiVersion: v1, kind: Pod, name: b-driver, uid: " + string(b.driver.UID) + "}]}}": "no owner but",
	} {
		expectVerdict(t, "creating an executor with "+change, a.try(a.executor(change)), phrase)
	}

	config := &corev1.ConfigMap{ObjectMeta: w.meta("spark-exec-0123456789abcdef-conf-map")}
	config.Labels = map[string]string{"spark-app-selector": b.app()}
	expectVerdict(t, "creating its executors' ConfigMap", b.Create(ctx, config), "")
	expectVerdict(t, "labelling its executor", patch(own, "{metadata: {labels: {spark-exec-inactive: 'true'}}}"), "")
	expectVerdict(t, "deleting its executor", b.Delete(ctx, theirs), "")
	expectVerdict(t, "deleting its Service", deleteAll(b, &corev1.Service{}, b.app()), "")
	expectVerdict(t, "deleting its ConfigMap", deleteAll(b, &corev1.ConfigMap{}, b.app()), "")
	w.awaitObjects("a", ofALaunch+2+6)
}

// Each thing is admitted for the job that declares it and refused for one that does not, which also shows that the
// policy and access.Reach read a pod alike.
func TestExecutorsReachOnlyWhatTheirJobDeclared(t *testing.T) {
	w := newWorld(t)
	w.create(&corev1.ServiceAccount{ObjectMeta: w.meta("reader")})
	plain := w.actAs("plain", "{}")
	volume := func(source string) string { return "{volumes: [{name: v, " + source + "}]}" }
	container := func(fields string) string { return "{initContainers: [{name: c, image: c, " + fields + "}]}" }
	long := strings.Repeat("n", 253)
	number := 0
	for spec, phrase := range map[string]string{
		volume("secret: {secretName: db}"):                                             "secret/db",
		volume("secret: {secretName: " + long + "}"):                                   "secret/nnn",
		volume("configMap: {name: tables}"):                                            "configmap/tables",
		volume("persistentVolumeClaim: {claimName: data}"):                             "claim/data",
		volume("hostPath: {path: /Var/a b}"):                                           "hostpath:/Var/a b",
		volume("nfs: {server: filer, path: /x}"):                                       "nfs:filer:/x",
		volume("csi: {driver: keys.example.com}"):                                      "csi/keys.example.com",
		volume("fc: {wwids: [a]}"):                                                     "volumes/other",
		volume("projected: {sources: [{secret: {name: a}}]}"):                          "secret/a",
		volume("projected: {sources: [{configMap: {name: a}}]}"):                       "configmap/a",
		container("env: [{name: A, valueFrom: {secretKeyRef: {name: a, key: k}}}]"):    "secret/a",
		container("env: [{name: A, valueFrom: {configMapKeyRef: {name: a, key: k}}}]"): "configmap/a",
		container("envFrom: [{secretRef: {name: a}}]"):                                 "secret/a",
		container("envFrom: [{configMapRef: {name: a}}]"):                              "configmap/a",
		container("securityContext: {privileged: true}"):                               "host/privileged",
		container("securityContext: {capabilities: {add: [SYS_ADMIN]}}"):               "capability/SYS_ADMIN",
		container("ports: [{containerPort: 1, hostPort: 1}]"):                          "host/ports",
		"{hostNetwork: true}":                                                          "host/network", "{hostPID: true}": "host/pid", "{hostIPC: true}": "host/ipc",
		"{serviceAccountName: reader}": "under that account",
		volume("ephemeral: {volumeClaimTemplate: {spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}}"): "volumes/ephemeral",
	} {
		number++
		declaring := w.actAs(fmt.Sprint("job-", number), "{executor: {template: {spec: "+spec+"}}}")
		expectVerdict(t, "declared "+spec, declaring.try(declaring.executor("{}")), "")
		expectVerdict(t, "undeclared "+spec, plain.try(plain.executor("{spec: "+spec+"}")), phrase)
	}
	expectVerdict(t, "what the administrator allows", plain.try(plain.executor("{spec: "+volume("configMap: {name: istio-ca-root-cert}")+"}")), "")
}

func TestPolicyHoldsUpToItsLimitAndAJobBeyondItStillRuns(t *testing.T) {
	w := newWorld(t)
	secrets := func(count int) string {
		var variables []string
		for i := range 3 * count {
			variables = append(variables, fmt.Sprintf("{name: V%d, valueFrom: {secretKeyRef: {name: s%d, key: k}}}", i, i%count))
		}
		return "env: [" + strings.Join(variables, ", ") + "]"
	}
	w.create(&corev1.ServiceAccount{ObjectMeta: w.meta("reader")})
	const claim = "template: {spec: {volumes: [{name: v, persistentVolumeClaim: {claimName: data}}]}}"
	const more = "{spec: {volumes: [{name: more, secret: {secretName: more}}]}}"
	full := w.actAs("full", "{executor: {serviceAccount: reader, "+claim+", "+secrets(access.MostDeclarations-1)+"}}")
	expectVerdict(t, "the most that can be checked", full.try(full.executor("{}")), "")
	expectVerdict(t, "one more", full.try(full.executor(more)), "more than the job")

	beyond := w.actAs("beyond", "{executor: {"+secrets(access.MostDeclarations+1)+"}}")
	expectVerdict(t, "more than can be checked", beyond.try(beyond.executor("{}")), "")
	expectVerdict(t, "another account", beyond.try(beyond.executor("{spec: {serviceAccountName: reader}}")), "under that account")
	w.awaitEvent("beyond", "SparkApplicationSpecWarning", "not held to them")
}

func TestClaimsAndWorkloadsAreConfined(t *testing.T) {
	w := newWorld(t)
	claims := w.actAs("claims", "{sparkConf: "+onDemandClaim("executor")+"}")
	claim := func(name string, source *corev1.TypedLocalObjectReference) *corev1.PersistentVolumeClaim {
		created := &corev1.PersistentVolumeClaim{ObjectMeta: w.meta(name), Spec: corev1.PersistentVolumeClaimSpec{
			AccessModes: []corev1.PersistentVolumeAccessMode{"ReadWriteOnce"}, DataSource: source,
			Resources: corev1.VolumeResourceRequirements{Requests: corev1.ResourceList{"storage": resource.MustParse("1Gi")}},
		}}
		created.Labels = map[string]string{"spark-app-selector": claims.app()}
		return created
	}
	expectVerdict(t, "an on-demand claim", claims.try(claim("app-0a-exec-7-pvc-0", nil)), "")
	expectVerdict(t, "another claim", claims.try(claim("data", nil)), "claim/data")
	clone := claim("app-0a-exec-7-pvc-0", &corev1.TypedLocalObjectReference{Kind: "PersistentVolumeClaim", Name: "data"})
	expectVerdict(t, "a clone", claims.try(clone), "only empty claims")

	const allocator = "{sparkConf: {spark.kubernetes.allocation.pods.allocator: "
	a, b, d := w.actAs("a", allocator+"statefulset}}"), w.actAs("b", allocator+"statefulset}}"), w.actAs("d", allocator+"deployment}}")
	set := func(by *actor, app, selected, patch string) *appsv1.StatefulSet {
		pod := by.executor(patch)
		pod.Spec.RestartPolicy = corev1.RestartPolicyAlways
		return &appsv1.StatefulSet{ObjectMeta: w.meta("spark-s-" + app + "-0"), Spec: appsv1.StatefulSetSpec{
			Replicas: new(int32(0)), Selector: &metav1.LabelSelector{MatchLabels: map[string]string{selected: pod.Labels[selected]}},
			Template: corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: pod.Labels}, Spec: pod.Spec},
		}}
	}
	const byApp = "spark-app-selector"
	expectVerdict(t, "another's name", a.try(set(a, b.app(), byApp, "{}")), "does not belong")
	expectVerdict(t, "a wide selector", a.try(set(a, a.app(), "spark-role", "{}")), "executors of its own job")
	expectVerdict(t, "host access", a.try(set(a, a.app(), byApp, "{spec: {hostPID: true}}")), "host/pid")
	own := set(a, a.app(), byApp, "{}")
	expectVerdict(t, "its own StatefulSet", a.Create(t.Context(), own), "")
	scale := func(by *actor, workload client.Object) error {
		return by.SubResource("scale").Update(t.Context(), workload, client.WithSubResourceBody(&autoscalingv1.Scale{}))
	}
	expectVerdict(t, "scaling another's", scale(b, own), "does not belong")
	expectVerdict(t, "deleting another's", b.Delete(t.Context(), own), "does not belong")
	expectVerdict(t, "scaling its own", scale(a, own), "")
	expectVerdict(t, "deleting its own", a.Delete(t.Context(), own), "")

	like := set(d, d.app(), byApp, "{}").Spec
	deployment := &appsv1.Deployment{
		ObjectMeta: w.meta("spark-d-" + d.app() + "-0"), Spec: appsv1.DeploymentSpec{Selector: like.Selector, Template: like.Template},
	}
	expectVerdict(t, "its own Deployment", d.Create(t.Context(), deployment), "")
	expectVerdict(t, "scaling it", scale(d, deployment), "")
	expectVerdict(t, "deleting it", d.Delete(t.Context(), deployment), "")
}
