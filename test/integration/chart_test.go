//go:build integration

package integration

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	psapi "k8s.io/pod-security-admission/api"
	"k8s.io/pod-security-admission/policy"

	"stoker.dev/stoker/internal/manifest"
	h "stoker.dev/stoker/test/harness"
)

func renderChart(values ...string) ([]manifest.Document, error) {
	return renderWith("--set", strings.Join(values, ","))
}

func renderWith(flag, value string) ([]manifest.Document, error) {
	text, err := plane.Helm("template", "stoker", h.Path("charts", "stoker"), flag, value)
	if err != nil {
		return nil, err
	}
	return manifest.Read(strings.NewReader(text))
}

func TestChartsPodsAreRestrictedWithAReadOnlyRoot(t *testing.T) {
	t.Parallel()
	evaluator, pods := h.Must(policy.NewEvaluator(policy.DefaultChecks(), nil)), 0
	for _, document := range h.Must(renderChart("replicas=2", "priorityClassName=high", "nodeSelector.pool=system", "podLabels.team=data")) {
		if !slices.Contains([]string{"Deployment", "Job", "Pod"}, document.Kind) {
			continue
		}
		pods++
		template := podOf(document)
		results := evaluator.EvaluatePod(psapi.LevelVersion{Level: psapi.LevelRestricted, Version: psapi.LatestVersion()}, &template.ObjectMeta, &template.Spec)
		expect(t, document.Kind+"'s violations", policy.AggregateCheckResults(results).ForbiddenReasons == nil, true)
		expect(t, document.Kind+"'s read-only root", *template.Spec.Containers[0].SecurityContext.ReadOnlyRootFilesystem, true)
		expect(t, document.Kind+"'s placement", template.Spec.PriorityClassName+" "+template.Spec.NodeSelector["pool"], "high system")
	}
	expect(t, "pods", pods, 8)
}

func TestChartRefusesBadValuesByName(t *testing.T) {
	t.Parallel()
	for value, phrase := range map[string]string{
		"watchNamespace={a}":                          "watchNamespace",
		"watchNamespaces={Not_A_Name}":                "watchNamespaces",
		"replicas=many":                               "replicas",
		"crds.skip={sparkapp}":                        crdName,
		"jobServiceAccount.name=stoker":               "operator's permissions",
		"jobServiceAccount.extraNames={stoker-job-x}": "taken for a generated one",
		"clusterResources=false":                      "watchNamespaces",
		"watchNamespaceSelector=a>b":                  "not a term",
		"confinement.allow={/var/run}":                "confinement",
	} {
		if _, err := renderChart(value); err == nil || !strings.Contains(strings.SplitN(err.Error(), "\n", 2)[1], phrase) {
			t.Errorf("%s: got %v, want an error that says %q", value, err, phrase)
		}
	}
}

func TestAPIThatIsOffGetsNothing(t *testing.T) {
	t.Parallel()
	for api, words := range map[string]*regexp.Regexp{
		"kubeflow": regexp.MustCompile("spark"), "flink": regexp.MustCompile(`flink\.apache\.org|stoker-flink|taskmanagers|replicasets`),
	} {
		for _, document := range h.Must(renderChart("apis." + api + "=false")) {
			// One policy confines both engines, and grants nothing.
			if words.Match(document.JSON) && document.Kind != "ValidatingAdmissionPolicy" {
				t.Errorf("without %s, the chart still has %s", api, document.JSON)
			}
		}
	}
}
