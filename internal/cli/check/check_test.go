package check

import (
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/client-go/rest"

	"stoker.dev/stoker/internal/cli/jobclient"
	"stoker.dev/stoker/internal/jobview"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/spark/cron"
	"stoker.dev/stoker/internal/spark/dialect/kubeflow"
	h "stoker.dev/stoker/test/harness"
)

const (
	kubeflowAPI = "/apis/sparkoperator.k8s.io/v1beta2"
	webhookAPI  = "/apis/admissionregistration.k8s.io/v1"
)

// runChecks runs the checks against a fake API server, which answers the given paths with the given YAML.
// It returns one line for each result.
func runChecks(t *testing.T, options Options, responses map[string]string) string {
	all := map[string]string{
		"/version":                  "gitVersion: v1.33.0",
		"/apis/apps/v1/deployments": "items: []",
		kubeflowAPI:                 "resources: [{name: sparkapplications, namespaced: true}]",

		kubeflowAPI + "/sparkapplications":              "items: []",
		webhookAPI + "/mutatingwebhookconfigurations":   "items: []",
		webhookAPI + "/validatingwebhookconfigurations": "items: []",
	}
	maps.Copy(all, responses)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		if all[r.URL.Path] == "" {
			w.WriteHeader(http.StatusNotFound)
			return
		}
		_, _ = io.WriteString(w, h.JSON("{"+all[r.URL.Path]+"}"))
	}))
	defer server.Close()

	options.Settings = kinds.DefaultSettings()
	parseArgs := func([]string) (jobview.OperatorConfig, error) {
		served := []*kinds.Descriptor{kubeflow.SparkApplication.Descriptor, cron.Kind}
		return jobview.OperatorConfig{Instance: "stoker", Kinds: served, Settings: options.Settings}, nil
	}
	cluster := h.Must(jobclient.New(&rest.Config{Host: server.URL, QPS: -1}, parseArgs))

	var lines []string
	for _, result := range h.Must(Run(t.Context(), cluster, options)) {
		lines = append(lines, fmt.Sprintf("%s %s: %s", result.Level, result.Check, result.Message))
	}
	return strings.Join(lines, "\n")
}

func TestChecksOfTheInstallation(t *testing.T) {
	const stoker = `{metadata: {namespace: ops, name: stoker, labels: {app.kubernetes.io/name: stoker}},
		spec: {template: {spec: {containers: [{image: "stoker:0.0.1", args: [controller, start]}]}}},
		status: {readyReplicas: 1}}`
	const previous = `{metadata: {namespace: ops, name: old, labels: {app.kubernetes.io/name: spark-operator}},
		spec: {template: {spec: {containers: [{image: spark-operator}]}}}, status: {replicas: 1}}`

	for name, test := range map[string]struct {
		responses map[string]string
		want      []string
	}{
		"nothing is installed": {nil, []string{"ok kubernetes", "error operator: no Stoker is installed", "ok manifests"}},
		"Kubernetes is too old": {
			map[string]string{"/version": "gitVersion: v1.29.9"},
			[]string{"error kubernetes: Kubernetes is v1.29.9"},
		},
		"the operators cannot be listed": {
			map[string]string{"/apis/apps/v1/deployments": ""},
			[]string{"warning operator: this could not be checked"},
		},
		"a migration is unfinished": {
			map[string]string{
				"/apis/apps/v1/deployments": "items: [" + stoker + "," + previous + "]",
				webhookAPI + "/mutatingwebhookconfigurations": `items: [{metadata: {name: old}, webhooks: [
					{name: mutate.sparkoperator.k8s.io, clientConfig: {service: {namespace: ops, name: old}}}]}]`,
			},
			[]string{
				`warning operator: ops/stoker runs the tag "0.0.1"`,
				"error crds: sparkapplications.sparkoperator.k8s.io is another operator's",
				"error crds: scheduledsparkapplications.sparkoperator.k8s.io is missing",
				"ok webhook: ops/stoker has no webhook",
				"warning leftovers: ops/old, the previous operator for the API kubeflow, still runs",
				"error leftovers: the previous operator's mutatingwebhookconfiguration old calls a Service",
			},
		},
		"the webhook is not reached": {
			map[string]string{
				"/apis/apps/v1/deployments":                       "items: [" + stoker + "]",
				webhookAPI + "/validatingwebhookconfigurations":   "items: [{metadata: {name: stoker}}]",
				kubeflowAPI + "/namespaces/ops/sparkapplications": "metadata: {name: accepted}",
			},
			[]string{"error webhook: the webhook of ops/stoker lets a bad job through", "ok leftovers"},
		},
	} {
		t.Run(name, func(t *testing.T) { h.ExpectPhrases(t, runChecks(t, Options{}, test.responses), test.want...) })
	}
}

func TestChecksOfManifests(t *testing.T) {
	const (
		invalidSpec = `{sparkVersion: "1.0"}`
		scheduled   = ", ownerReferences: [{apiVersion: sparkoperator.k8s.io/v1beta2, kind: ScheduledSparkApplication}]"
		reconciled  = "{conditions: [{type: Ready, status: 'True'}]}"
	)
	for name, test := range map[string]struct{ metadata, spec, status, want string }{
		"an invalid spec": {
			"", invalidSpec, "{}", "error manifests: sparkapplication.sparkoperator.k8s.io/pi in team would be refused",
		},
		"no ServiceAccount":   {"", string(h.Spec()), "{}", "would run differently: spec: it names no ServiceAccount"},
		"a cloud role":        {"", string(h.Spec()), "{}", "would lose the cloud role that eks.amazonaws.com/role-arn"},
		"a run of a schedule": {scheduled, invalidSpec, "{}", "ok manifests: of the 0 resources"},
		"a reconciled job":    {"", invalidSpec, reconciled, "ok manifests: of the 0 resources"},
	} {
		t.Run(name, func(t *testing.T) {
			job := fmt.Sprintf("{metadata: {namespace: team, name: pi%s}, spec: %s, status: %s}", test.metadata, test.spec,
				test.status)
			results := runChecks(t, Options{IsBeforeInstall: true}, map[string]string{
				kubeflowAPI + "/sparkapplications":                "items: [" + job + "]",
				"/api/v1/namespaces/team/serviceaccounts/default": "metadata: {annotations: {eks.amazonaws.com/role-arn: a}}",
			})
			h.ExpectPhrases(t, results, test.want)
		})
	}
}

func TestScopesOverlap(t *testing.T) {
	shard := func(name string) labels.Selector { return labels.SelectorFromSet(labels.Set{"shard": name}) }
	in := func(namespaces ...string) jobview.OperatorConfig {
		return jobview.OperatorConfig{Namespaces: namespaces}
	}

	for name, test := range map[string]struct {
		a, b jobview.OperatorConfig
		want bool
	}{
		"both watch all namespaces":  {in(), in(), true},
		"one watches all namespaces": {in("a"), in(), true},
		"a shared namespace":         {in("a", "b"), in("b"), true},
		"different namespaces":       {in("a"), in("b"), false},
		"a namespace selector":       {in("a"), jobview.OperatorConfig{NamespaceSelector: shard("a")}, false},
		"different job selectors": {
			jobview.OperatorConfig{JobSelector: shard("a")}, jobview.OperatorConfig{JobSelector: shard("b")}, false,
		},
		"only one has a job selector": {jobview.OperatorConfig{JobSelector: shard("a")}, in(), true},
	} {
		a := &jobview.Operator{OperatorConfig: test.a}
		b := &jobview.Operator{OperatorConfig: test.b}
		h.Expect(t, name+", with no kind in common", scopesOverlap(a, b), false)

		a.Kinds = []*kinds.Descriptor{cron.Kind}
		b.Kinds = a.Kinds
		h.Expect(t, name, scopesOverlap(a, b), test.want)
	}
}
