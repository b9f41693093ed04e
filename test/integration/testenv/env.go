package testenv

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	eventsv1 "k8s.io/api/events/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	jsonutil "k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"stoker.dev/stoker/internal/kinds"
	h "stoker.dev/stoker/test/harness"
)

// Env is the environment of one test: a namespace of its own, the operator that serves the namespace, and every
// status that the SparkApplications in the namespace have had.
type Env struct {
	*h.History

	T         *testing.T
	Namespace string
	// Operator is the operator that was started last.
	Operator *Operator
	// DefaultOption, if set, is applied to every operator that the test starts, before any other option.
	DefaultOption OperatorOption
}

// NewIdle returns an environment whose operator has not been started. It does not make the test parallel. The test
// fails if a Spark driver in the namespace breaks an invariant of invariantChecker.
func NewIdle(t *testing.T) *Env {
	t.Helper()
	namespace := Cluster.NewNamespace(t)
	t.Cleanup(func() {
		for _, violation := range driverInvariants.violationsIn(namespace) {
			t.Error(violation)
		}
	})
	return &Env{History: Cluster.RecordJobs(t, namespace), T: t, Namespace: namespace}
}

// New makes the test parallel, and returns an environment with a running operator.
func New(t *testing.T, options ...OperatorOption) *Env {
	t.Helper()
	t.Parallel()
	env := NewIdle(t)
	env.StartOperator(options...)
	return env
}

// Key returns the key of the named object in the test's namespace.
func (env *Env) Key(name string) client.ObjectKey {
	return client.ObjectKey{Namespace: env.Namespace, Name: name}
}

// Meta returns the metadata of the named object in the test's namespace.
func (env *Env) Meta(name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: env.Namespace, Name: name}
}

// Get reads the named object in the test's namespace, which must exist.
func (env *Env) Get(name string, into client.Object) {
	env.T.Helper()
	h.Check(env.T, Cluster.Get(env.T.Context(), env.Key(name), into))
}

// GetIfExists is Get for an object that may be missing. It then leaves into as it is.
func (env *Env) GetIfExists(name string, into client.Object) {
	env.T.Helper()
	h.Check(env.T, client.IgnoreNotFound(Cluster.Get(env.T.Context(), env.Key(name), into)))
}

// List lists objects in the test's namespace.
func (env *Env) List(into client.ObjectList, options ...client.ListOption) {
	env.T.Helper()
	h.Check(env.T, Cluster.List(env.T.Context(), into, append(options, client.InNamespace(env.Namespace))...))
}

// Create creates an object.
func (env *Env) Create(object client.Object) {
	env.T.Helper()
	h.Check(env.T, Cluster.Create(env.T.Context(), object))
}

// CreateFromYAML creates an object from YAML. A namespaced object goes into the test's namespace.
func (env *Env) CreateFromYAML(text string) *unstructured.Unstructured {
	env.T.Helper()
	object := ParseObject(text)
	object.SetNamespace(env.Namespace)
	env.Create(object)
	return object
}

// Patch applies a merge patch, written in YAML, to an object.
func (env *Env) Patch(object client.Object, patch string) {
	env.T.Helper()
	h.Check(env.T, Cluster.Patch(env.T.Context(), object, h.MergePatch(h.JSON(patch))))
}

// Delete deletes an object.
func (env *Env) Delete(object client.Object, options ...client.DeleteOption) {
	env.T.Helper()
	h.Check(env.T, Cluster.Delete(env.T.Context(), object, options...))
}

// DeleteAndAwait deletes an object with a propagation policy, and waits until the object is gone.
func (env *Env) DeleteAndAwait(resource client.Object, policy metav1.DeletionPropagation) {
	env.T.Helper()
	env.Delete(resource, client.PropagationPolicy(policy))
	env.AwaitGone(resource)
}

// AwaitGone waits until an object has been deleted, or replaced by another of the same name.
func (env *Env) AwaitGone(object client.Object) {
	env.T.Helper()
	uid := object.GetUID()
	h.Eventually(env.T, func() error {
		current := object.DeepCopyObject().(client.Object)
		err := Cluster.Get(env.T.Context(), client.ObjectKeyFromObject(object), current)
		isReplaced := err == nil && uid != "" && current.GetUID() != uid
		if apierrors.IsNotFound(err) || isReplaced {
			return nil
		}
		return errors.Join(fmt.Errorf("%s is still there", object.GetName()), err)
	})
}

// AwaitObject waits until the named object exists and passes the check, and returns the object. The description
// completes the failure message "NAME is not ...".
func AwaitObject[T any, P interface {
	*T
	client.Object
}](env *Env, name, description string, check func(P) bool) (found P) {
	env.T.Helper()
	h.Eventually(env.T, func() error {
		found = new(T)
		if err := Cluster.Get(env.T.Context(), env.Key(name), found); err != nil {
			return err
		}
		if check(found) {
			return nil
		}
		found.SetManagedFields(nil)
		return fmt.Errorf("%s is not %s: %s", name, description, h.Must(json.Marshal(found)))
	})
	return found
}

// Exists is the check for AwaitObject that every object passes.
func Exists[P client.Object](P) bool { return true }

// AwaitEvent waits for an event about the named object that has the reason and all the phrases.
func (env *Env) AwaitEvent(name, reason string, phrases ...string) {
	env.T.Helper()
	h.Eventually(env.T, func() error {
		var events eventsv1.EventList
		h.Check(env.T, Cluster.List(env.T.Context(), &events, client.InNamespace(env.Namespace)))
		var seen []string
		for _, event := range events.Items {
			if event.Regarding.Name == name && event.Reason == reason && MissingPhrase(event.Note, phrases) == "" {
				return nil
			}
			seen = append(seen, event.Reason+": "+event.Note)
		}
		return fmt.Errorf("no event %s with %q among %q", reason, phrases, seen)
	})
}

// CreateQuota gives the namespace a ResourceQuota, and waits until the quota is in force.
func (env *Env) CreateQuota(hard corev1.ResourceList) *corev1.ResourceQuota {
	env.T.Helper()
	quota := &corev1.ResourceQuota{ObjectMeta: env.Meta("quota"), Spec: corev1.ResourceQuotaSpec{Hard: hard}}
	env.Create(quota)
	h.Must(
		Cluster.Kubectl(
			"", "wait", "--namespace", env.Namespace, "quota/quota", "--for=jsonpath={.status.used}", "--timeout=2m",
		),
	)
	return quota
}

// ChangeRoleRules applies a change to every rule of the named Role.
func (env *Env) ChangeRoleRules(name string, change func(*rbacv1.PolicyRule)) {
	env.T.Helper()
	role := &rbacv1.Role{}
	h.Check(env.T, Cluster.Get(env.T.Context(), env.Key(name), role))
	for i := range role.Rules {
		change(&role.Rules[i])
	}
	h.Check(env.T, Cluster.Update(env.T.Context(), role))
}

// UnrelatedOwner creates an object that has nothing to do with any job, and returns an owner reference to the object.
func (env *Env) UnrelatedOwner() []metav1.OwnerReference {
	owner := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: env.Namespace, GenerateName: "owner-"}}
	env.Create(owner)
	return []metav1.OwnerReference{{APIVersion: "v1", Kind: "ConfigMap", Name: owner.Name, UID: owner.UID}}
}

// User returns a runner of the stoker command, as an administrator in the test's namespace.
func (env *Env) User() *h.User {
	return &h.User{T: env.T, Binary: Binary(), Kubeconfig: Cluster.Kubeconfig, Namespace: env.Namespace}
}

// ExpectArgoCDHealth runs the health check that Stoker ships for Argo CD on the named resource, and compares the
// result.
func (env *Env) ExpectArgoCDHealth(kind *kinds.Descriptor, name, want string) {
	env.T.Helper()
	status, message := h.ArgoCDHealth(
		kind,
		[]byte(h.Must(Cluster.Kubectl("", "get", kind.CRDName(), name, "--namespace", env.Namespace, "--output", "json"))),
	)
	h.Expect(env.T, "Argo CD's verdict on "+name+", which says "+message, status, want)
}

// ParseObject parses an object from YAML.
func ParseObject(text string) *unstructured.Unstructured {
	object := &unstructured.Unstructured{}
	if err := jsonutil.Unmarshal([]byte(h.JSON(text)), &object.Object); err != nil {
		panic(err)
	}
	return object
}

// MissingPhrase returns the first phrase that the text lacks, or "" if the text has them all.
func MissingPhrase(text string, phrases []string) string {
	for _, phrase := range phrases {
		if !strings.Contains(text, phrase) {
			return phrase
		}
	}
	return ""
}
