//go:build integration

// Package integration runs the operator against a real API server, controller manager and scheduler, under the
// chart's roles. The tests play the kubelet. Each has a namespace and an operator of its own.
package integration

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	eventsv1 "k8s.io/api/events/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"stoker.dev/stoker/api/kubeflow/v1beta2"
	"stoker.dev/stoker/internal/access"
	"stoker.dev/stoker/test/consumers"
	h "stoker.dev/stoker/test/harness"
)

var plane *h.ControlPlane

func TestMain(m *testing.M) { os.Exit(runAndJudge(m)) }

func runAndJudge(m *testing.M) int {
	plane = h.Must(h.StartWithChart(h.Audited, withDialects))
	if err := awaitDialects(); err != nil {
		panic(errors.Join(err, plane.Stop()))
	}
	defer func() { _ = plane.Stop() }()
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	startNode(ctx)
	binaryFolder = h.Must(os.MkdirTemp("", "stoker-binary"))
	defer os.RemoveAll(binaryFolder)
	code := m.Run()

	gate := h.Gate{IdentityOf: identityOf}
	if code == 0 && flag.Lookup("test.run").Value.String() == "" {
		gate.Minimal = []access.Identity{access.Operator, access.Webhook, access.Submitter}
	}
	if err := gate.Judge(plane.Requests()); err != nil {
		fmt.Printf("FAIL: the audit log shows:\n%v\n", err)
		return 1
	}
	return code
}

// denialPrefix starts the name of each release whose accounts are meant to be denied something.
const denialPrefix = "denial"

// identityOf relies on each release having a namespace of its own name. Real drivers are judged in the end-to-end tier.
func identityOf(request h.Request) access.Identity {
	switch release := request.AccountNamespace; {
	case strings.HasPrefix(release, denialPrefix):
	case request.Account == release, request.Account == renamed+"operator":
		return access.Operator
	case request.Account == release+"-webhook":
		return access.Webhook
	case request.Account == release+"-submitter":
		return access.Submitter
	}
	return ""
}

type job = v1beta2.SparkApplication

// world is one test's namespace, with all the statuses that its jobs have had.
type world struct {
	*h.History
	t         *testing.T
	namespace string
	operator  *operator
	// always is applied to each of its operators, if it is not nil.
	always func(*operator)
}

// newIdleWorld has no operator yet.
func newIdleWorld(t *testing.T) *world {
	t.Helper()
	namespace := plane.NewNamespace(t)
	t.Cleanup(func() {
		for _, fault := range drivers.faultsIn(namespace) {
			t.Error(fault)
		}
	})
	return &world{History: plane.Record(t, namespace), t: t, namespace: namespace}
}

func newWorld(t *testing.T, changes ...func(*operator)) *world {
	t.Helper()
	t.Parallel()
	w := newIdleWorld(t)
	w.start(changes...)
	return w
}

// apply creates a small JVM job, with a JSON merge patch applied to its spec.
func (w *world) apply(name, spec string) {
	w.t.Helper()
	h.Check(w.t, w.tryApply(name, spec))
}

func (w *world) tryApply(name, spec string) error {
	return plane.Create(w.t.Context(), h.RawJob(w.namespace, name, spec))
}

// edit patches a job's spec, and waits until the history has the edit.
func (w *world) edit(name, spec string) {
	w.t.Helper()
	edited := h.RawJob(w.namespace, name, "{}")
	h.Check(w.t, plane.Patch(w.t.Context(), edited, client.RawPatch(types.MergePatchType, []byte(`{"spec":`+h.JSON(spec)+`}`))))
	h.Eventually(w.t, func() error {
		if versions := w.Versions(name); len(versions) == 0 || versions[len(versions)-1].Generation < edited.GetGeneration() {
			return fmt.Errorf("the edit of %s has not been seen", name)
		}
		return nil
	})
}

// patch applies a merge patch in YAML to any object.
func (w *world) patch(object client.Object, patch string) {
	w.t.Helper()
	h.Check(w.t, plane.Patch(w.t.Context(), object, client.RawPatch(types.MergePatchType, []byte(h.JSON(patch)))))
}

// awaitObject waits until an object of the world exists and passes the check.
func awaitObject[T any, P interface {
	*T
	client.Object
}](w *world, name, what string, check func(P) bool) (found P) {
	w.t.Helper()
	h.Eventually(w.t, func() error {
		found = new(T)
		if err := plane.Get(w.t.Context(), w.key(name), found); err != nil || check(found) {
			return err
		}
		found.SetManagedFields(nil)
		return fmt.Errorf("%s is not %s: %s", name, what, h.Must(json.Marshal(found)))
	})
	return found
}

func exists[P client.Object](P) bool { return true }

func (w *world) key(name string) client.ObjectKey {
	return client.ObjectKey{Namespace: w.namespace, Name: name}
}

func (w *world) meta(name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: w.namespace, Name: name}
}

func (w *world) create(object client.Object) {
	w.t.Helper()
	h.Check(w.t, plane.Create(w.t.Context(), object))
}

func (w *world) delete(object client.Object, options ...client.DeleteOption) {
	w.t.Helper()
	h.Check(w.t, plane.Delete(w.t.Context(), object, options...))
}

// driver waits until that attempt at a job has its driver, and returns the pod.
func (w *world) driver(name string, attempt int32) *corev1.Pod {
	w.t.Helper()
	launched := w.Await(name, fmt.Sprint("at attempt ", attempt), func(j *job) bool {
		return newest(j).Number == attempt && newest(j).DriverUID != ""
	})
	pod := &corev1.Pod{}
	h.Check(w.t, plane.Get(w.t.Context(), w.key(newest(launched).DriverPod), pod))
	return pod
}

// running applies a job and brings it to RUNNING.
func (w *world) running(name, spec string) *corev1.Pod {
	w.t.Helper()
	w.apply(name, spec)
	driver := w.driver(name, 1)
	w.run(driver)
	w.AwaitState(name, v1beta2.StateRunning)
	return driver
}

func (w *world) awaitReason(name, reason string) *job {
	w.t.Helper()
	return w.Await(name, reason, func(j *job) bool { return j.Status.Lifecycle.Reason == reason })
}

func (w *world) awaitGone(object client.Object) {
	w.t.Helper()
	uid := object.GetUID()
	h.Eventually(w.t, func() error {
		current := object.DeepCopyObject().(client.Object)
		err := plane.Get(w.t.Context(), client.ObjectKeyFromObject(object), current)
		if apierrors.IsNotFound(err) || err == nil && uid != "" && current.GetUID() != uid {
			return nil
		}
		return fmt.Errorf("%s is still there (%w)", object.GetName(), err)
	})
}

// ofALaunch is how many objects a plain job has: its account, two bindings, the ConfigMap, the Service and the pod.
const ofALaunch = 6

var kindsOfAJob = map[string][]string{
	"v1":                           {"Pod", "ConfigMap", "Service", "PersistentVolumeClaim", "ServiceAccount", "Secret"},
	"rbac.authorization.k8s.io/v1": {"RoleBinding"},
	"policy/v1":                    {"PodDisruptionBudget"},
}

// objects returns all that carries the job's label.
func (w *world) objects(name string) (found []string) {
	w.t.Helper()
	for version, kinds := range kindsOfAJob {
		for _, kind := range kinds {
			list := &metav1.PartialObjectMetadataList{TypeMeta: metav1.TypeMeta{APIVersion: version, Kind: kind + "List"}}
			h.Check(w.t, plane.List(w.t.Context(), list, client.InNamespace(w.namespace), client.MatchingLabels{"stoker.dev/job": name}))
			for _, item := range list.Items {
				found = append(found, kind+"/"+item.Name)
			}
		}
	}
	return found
}

func (w *world) awaitObjects(name string, want int) {
	w.t.Helper()
	h.Eventually(w.t, func() error {
		if found := w.objects(name); len(found) != want {
			return fmt.Errorf("%s has %v, want %d objects", name, found, want)
		}
		return nil
	})
}

// awaitEvent waits for an event on a job whose note holds all the phrases.
func (w *world) awaitEvent(name, reason string, phrases ...string) {
	w.t.Helper()
	h.Eventually(w.t, func() error {
		var events eventsv1.EventList
		h.Check(w.t, plane.List(w.t.Context(), &events, client.InNamespace(w.namespace)))
		var seen []string
		for _, event := range events.Items {
			if event.Regarding.Name == name && event.Reason == reason && missing(event.Note, phrases) == "" {
				return nil
			}
			seen = append(seen, event.Reason+": "+event.Note)
		}
		return fmt.Errorf("no event %s with %q among %q", reason, phrases, seen)
	})
}

func missing(text string, phrases []string) string {
	for _, phrase := range phrases {
		if !strings.Contains(text, phrase) {
			return phrase
		}
	}
	return ""
}

func expectPhrases(t *testing.T, text string, phrases ...string) {
	t.Helper()
	if phrase := missing(text, phrases); phrase != "" {
		t.Errorf("%q does not say %q", text, phrase)
	}
}

func expect[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

var newest = consumers.NewestAttempt
