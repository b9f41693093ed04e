package testenv

import (
	"strings"

	networkingv1 "k8s.io/api/networking/v1"

	"stoker.dev/stoker/api/flink/v1beta1"
	h "stoker.dev/stoker/test/harness"
)

// BlueGreen returns a handle for the FlinkBlueGreenDeployment "count", which need not exist.
func (env *FlinkEnv) BlueGreen() *h.BlueGreen {
	return &h.BlueGreen{Flink: *env.FlinkResource("FlinkBlueGreenDeployment", "count")}
}

// BlueGreenSpec returns the spec of a blue/green deployment with an Ingress, with patches applied to its template.
func BlueGreenSpec(template ...string) string {
	return `{ingress: {template: "{{name}}.example.com"}, template: {metadata: {labels: {team: data}}, spec: ` +
		string(h.Merge(append([]string{SpecCluster, SpecApplication, SpecCheckpoints}, template...)...)) + "}}"
}

// RunBlueGreen creates the blue/green deployment, and waits until blue serves.
func (env *FlinkEnv) RunBlueGreen(template ...string) *h.BlueGreen {
	env.T.Helper()
	blueGreen := env.BlueGreen()
	blueGreen.Apply(BlueGreenSpec(template...))
	blueGreen.AwaitServing(v1beta1.Blue)
	return blueGreen
}

// HasBlueGreenReason returns a check of the reason in a blue/green deployment's status.
func HasBlueGreenReason(reason string) func(*v1beta1.BlueGreenStatus) bool {
	return func(s *v1beta1.BlueGreenStatus) bool { return s.Lifecycle.Reason == reason }
}

// IngressBackend returns the Service that the blue/green deployment's Ingress leads to, or "" if there is no Ingress.
func (env *FlinkEnv) IngressBackend() string {
	found := &networkingv1.Ingress{}
	if Cluster.Get(env.T.Context(), env.Key("count"), found) != nil {
		return ""
	}
	return found.Spec.Rules[0].HTTP.Paths[0].Backend.Service.Name
}

// AwaitIngressBackend waits until the Ingress leads to the Service.
func (env *FlinkEnv) AwaitIngressBackend(service string) {
	env.T.Helper()
	env.AwaitThat("the Ingress to lead to "+service, func() bool { return env.IngressBackend() == service })
}

// ExpectOverlappingStarts is ExpectStarts for jobs that are meant to run beside each other, and so to repeat output.
func (env *FlinkEnv) ExpectOverlappingStarts(starts string, savepoints int) {
	env.T.Helper()
	history := env.Storage.History()
	h.Expect(env.T, "starts", strings.Join(history.Starts, ", "), starts)
	h.Expect(env.T, "savepoints", history.Savepoints, savepoints)
}
