//go:build integration

package integration

import (
	"encoding/json"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	psapi "k8s.io/pod-security-admission/api"
	"k8s.io/pod-security-admission/policy"

	"stoker.dev/stoker/internal/manifest"
	h "stoker.dev/stoker/test/harness"
)

func renderChart(values ...string) ([]manifest.Document, error) {
	text, err := plane.Helm("template", "stoker", h.Path("charts", "stoker"), "--set", strings.Join(values, ","))
	if err != nil {
		return nil, err
	}
	return manifest.Read(strings.NewReader(text))
}

func TestChartsPodsAreRestrictedWithAReadOnlyRoot(t *testing.T) {
	t.Parallel()
	evaluator, pods := h.Must(policy.NewEvaluator(policy.DefaultChecks(), nil)), 0
	for _, document := range h.Must(renderChart("replicas=2", "priorityClassName=high", "nodeSelector.pool=system", "podLabels.team=data")) {
		if document.Kind != "Deployment" && document.Kind != "Job" {
			continue
		}
		pods++
		// A Job keeps its template in the same place.
		var workload appsv1.Deployment
		h.Check(t, json.Unmarshal(document.JSON, &workload))
		template := workload.Spec.Template
		results := evaluator.EvaluatePod(psapi.LevelVersion{Level: psapi.LevelRestricted, Version: psapi.LatestVersion()}, &template.ObjectMeta, &template.Spec)
		expect(t, document.Kind+"'s violations", policy.AggregateCheckResults(results).ForbiddenReasons == nil, true)
		expect(t, document.Kind+"'s read-only root", *template.Spec.Containers[0].SecurityContext.ReadOnlyRootFilesystem, true)
		expect(t, document.Kind+"'s placement", template.Spec.PriorityClassName+" "+template.Spec.NodeSelector["pool"], "high system")
	}
	expect(t, "pods", pods, 2)
}

func TestChartRefusesBadValuesByName(t *testing.T) {
	t.Parallel()
	for value, phrase := range map[string]string{
		"watchNamespace={a}":            "watchNamespace",
		"watchNamespaces={Not_A_Name}":  "watchNamespaces",
		"replicas=many":                 "replicas",
		"crds.skip={sparkapp}":          crdName,
		"jobServiceAccount.name=stoker": "operator's permissions",
	} {
		if _, err := renderChart(value); err == nil || !strings.Contains(strings.SplitN(err.Error(), "\n", 2)[1], phrase) {
			t.Errorf("%s: got %v, want an error that says %q", value, err, phrase)
		}
	}
}

func TestAPIThatIsOffGetsNothing(t *testing.T) {
	t.Parallel()
	for _, document := range h.Must(renderChart("apis.kubeflow=false")) {
		if strings.Contains(string(document.JSON), "spark") {
			t.Errorf("the chart still has %s", document.JSON)
		}
	}
}

func TestOperatorAndJobAccountsStayApart(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ account, verb, resource, want string }{
		{"stoker-spark", "deletecollection", "services", "yes"},
		{"stoker-spark", "get", "sparkapplications", "no"},
		{"stoker-spark", "get", "secrets", "no"},
		{"stoker", "get", "sparkapplications", "yes"},
		{"stoker", "update", "sparkapplications", "no"},
		{"stoker", "list", "secrets", "no"},
		{"stoker", "deletecollection", "pods", "no"},
	} {
		answer, _ := plane.Kubectl("", "auth", "can-i", c.verb, c.resource, "--namespace", "stoker", "--as", "system:serviceaccount:stoker:"+c.account)
		expect(t, c.account+" may "+c.verb+" "+c.resource, strings.TrimSpace(answer), c.want)
	}
}
