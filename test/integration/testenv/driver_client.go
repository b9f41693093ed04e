package testenv

import (
	"encoding/json"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/strategicpatch"
	"sigs.k8s.io/controller-runtime/pkg/client"

	h "stoker.dev/stoker/test/harness"
)

// DriverClient is a client with the token of a driver's ServiceAccount, for tests of what a driver may do.
type DriverClient struct {
	client.Client
	env    *Env
	Driver *corev1.Pod
}

// NewDriverClient returns a client that acts as the driver.
func (env *Env) NewDriverClient(driver *corev1.Pod) *DriverClient {
	config := Cluster.ConfigFor(env.Namespace, driver.Spec.ServiceAccountName)
	asDriver := h.Must(client.New(config, client.Options{Mapper: Cluster.RESTMapper()}))
	return &DriverClient{Client: asDriver, env: env, Driver: driver}
}

// AppID returns the driver's Spark application ID.
func (a *DriverClient) AppID() string { return a.Driver.Labels["spark-app-selector"] }

// Executor returns the executor that the driver would create, with a strategic merge patch in YAML applied.
func (a *DriverClient) Executor(patch string) *corev1.Pod {
	pod := &corev1.Pod{}
	patched := h.Must(
		strategicpatch.StrategicMergePatch(
			h.Must(json.Marshal(a.env.BuildExecutor(a.Driver, 9))), []byte(h.JSON(patch)), pod,
		),
	)
	h.Check(a.env.T, json.Unmarshal(patched, pod))
	return pod
}

// DryRunCreate asks whether the driver may create an object.
func (a *DriverClient) DryRunCreate(object client.Object) error {
	return a.Create(a.env.T.Context(), object, client.DryRunAll)
}

// ExpectAdmission expects the admission policy to have denied an action with a message that has the phrase. An empty
// phrase expects the action to have been allowed.
func ExpectAdmission(t *testing.T, action string, err error, phrase string) {
	t.Helper()
	if phrase == "" {
		if err != nil {
			t.Errorf("%s: got %v, want it to be allowed", action, err)
		}
		return
	}
	if err == nil || MissingPhrase(err.Error(), []string{"ValidatingAdmissionPolicy", phrase}) != "" {
		t.Errorf("%s: got %v, want a denial by the admission policy that says %q", action, err, phrase)
	}
}
