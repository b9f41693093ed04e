//go:build integration

package integration

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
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

const withSubmitter = "submitter.enabled=true,submitter.namespaces={a},submitter.tlsSecret=server"

func TestChartsPodsAreRestrictedWithAReadOnlyRoot(t *testing.T) {
	t.Parallel()
	evaluator, pods := h.Must(policy.NewEvaluator(policy.DefaultChecks(), nil)), 0
	for _, document := range h.Must(renderChart("replicas=2", "priorityClassName=high", "nodeSelector.pool=system", "podLabels.team=data", withSubmitter)) {
		if !slices.Contains([]string{"Deployment", "Job", "Pod"}, document.Kind) {
			continue
		}
		pods++
		template := podOf(document)
		results := evaluator.EvaluatePod(psapi.LevelVersion{Level: psapi.LevelRestricted, Version: psapi.LatestVersion()}, &template.ObjectMeta, &template.Spec)
		expect(t, document.Kind+"'s violations", policy.AggregateCheckResults(results).ForbiddenReasons == nil, true)
		expect(t, document.Kind+"'s read-only root", *template.Spec.Containers[0].SecurityContext.ReadOnlyRootFilesystem, true)
		ofPod, ofContainer := template.Spec.SecurityContext, template.Spec.Containers[0].SecurityContext
		expect(t, document.Kind+"'s fixed user or group, which OpenShift refuses",
			cmp.Or(ofPod.RunAsUser, ofPod.RunAsGroup, ofPod.FSGroup, ofContainer.RunAsUser, ofContainer.RunAsGroup), nil)
		expect(t, document.Kind+"'s placement", template.Spec.PriorityClassName+" "+template.Spec.NodeSelector["pool"], "high system")
	}
	expect(t, "pods", pods, 10)
}

func TestEachServerGetsWhatAnAdministratorSets(t *testing.T) {
	t.Parallel()
	file := filepath.Join(t.TempDir(), "values.yaml")
	h.Check(t, os.WriteFile(file, []byte(`
replicas: 2
webhook: {replicas: 2}
submitter: {enabled: true, replicas: 2, namespaces: [default], tlsSecret: server}
featureGates: {RestSubmitter: true}
restSubmitter: {tlsSecret: client}
networkPolicy: {enabled: true, egress: [{ports: [{port: 443}]}]}
topologySpreadConstraints: [{maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule}]
extraEnv: [{name: TZ, value: UTC}]
extraVolumes: [{name: extra, emptyDir: {}}]
extraVolumeMounts: [{name: extra, mountPath: /extra}]
extraContainers: [{name: proxy, image: proxy}]`), 0o600))

	pods, selectors := map[string]*corev1.Pod{}, map[string]map[string]string{}
	for _, document := range h.Must(renderWith("--values", file)) {
		switch name := decode[metav1.PartialObjectMetadata](document).Name; document.Kind {
		case "Deployment":
			pods[name] = podOf(document)
			selectors["spread of "+name] = pods[name].Spec.TopologySpreadConstraints[0].LabelSelector.MatchLabels
		case "PodDisruptionBudget":
			selectors["budget of "+name] = decode[policyv1.PodDisruptionBudget](document).Spec.Selector.MatchLabels
		case "NetworkPolicy":
			selectors["policy of "+name] = decode[networkingv1.NetworkPolicy](document).Spec.PodSelector.MatchLabels
		default:
			continue
		}
		h.Must(plane.Kubectl(strings.ReplaceAll(string(document.JSON), `"name":"stoker"`, `"name":"dry"`), "create", "--dry-run=server", "--filename", "-"))
	}
	expect(t, "servers", len(pods), 3)
	for name, pod := range pods {
		server := pod.Spec.Containers[0]
		expect(t, name+" has the variable", slices.Contains(server.Env, corev1.EnvVar{Name: "TZ", Value: "UTC"}), true)
		expect(t, name+" has the mount", slices.ContainsFunc(server.VolumeMounts, func(m corev1.VolumeMount) bool { return m.MountPath == "/extra" }), true)
		expect(t, name+" waits for the submitter, and has the sidecar", server.StartupProbe != nil && len(pod.Spec.Containers) == 2, name == "stoker")
		for _, what := range []string{"spread of ", "budget of ", "policy of "} {
			for other := range pods {
				expect(t, "the "+what+other+" selects "+name, labels.SelectorFromSet(selectors[what+other]).Matches(labels.Set(pod.Labels)), other == name)
			}
		}
	}
}

// That is what `helm upgrade --reuse-values` renders. Each file holds a release's values.yaml, and is never edited.
func TestChartRendersWithTheDefaultsOfEachEarlierRelease(t *testing.T) {
	t.Parallel()
	want := h.Must(plane.Helm("template", "stoker", h.Path("charts", "stoker")))
	files := h.Must(filepath.Glob("testdata/values-*.yaml"))
	expect(t, "there are some", len(files) > 0, true)
	for _, file := range files {
		chart := t.TempDir()
		h.Check(t, os.CopyFS(chart, os.DirFS(h.Path("charts", "stoker"))))
		h.Check(t, os.WriteFile(filepath.Join(chart, "values.yaml"), h.Must(os.ReadFile(file)), 0o600))
		got, err := plane.Helm("template", "stoker", chart)
		h.Check(t, err)
		expect(t, file+" gives the same objects", got == want, true)
	}
}

func TestChartRefusesBadValuesByName(t *testing.T) {
	t.Parallel()
	for value, phrase := range map[string]string{
		"watchNamespace={a}":                              "watchNamespace",
		"watchNamespaces={Not_A_Name}":                    "watchNamespaces",
		"replicas=many":                                   "replicas",
		"crds.skip={sparkapp}":                            crdName,
		"jobServiceAccount.name=stoker":                   "operator's permissions",
		"jobServiceAccount.extraNames={stoker-job-x}":     "taken for a generated one",
		"clusterResources=false":                          "watchNamespaces",
		"watchNamespaceSelector=a>b":                      `watchNamespaceSelector: "a>b" is not a term`,
		"jobSelector=a>b":                                 `jobSelector: "a>b" is not a term`,
		"confinement.allow={/var/run}":                    "confinement",
		"featureGates.Partial=true":                       "Partial",
		"featureGates.RestSubmitter=true":                 "restSubmitter.url",
		"submitter.enabled=true":                          "submitter.namespaces",
		"submitter.enabled=true,submitter.namespaces={a}": "submitter.tlsSecret",
		"sparkDefaults=spark.a b":                         "featureGates.LoadSparkDefaults",
	} {
		if _, err := renderChart(value); err == nil || !strings.Contains(strings.SplitN(err.Error(), "\n", 2)[1], phrase) {
			t.Errorf("%s: got %v, want an error that says %q", value, err, phrase)
		}
	}
}

func TestAPIThatIsOffGetsNothing(t *testing.T) {
	t.Parallel()
	for _, document := range h.Must(renderChart("replicas=1")) {
		if regexp.MustCompile(`"spark\.apache\.org|stackable\.tech|kueue\.x-k8s\.io"`).Match(document.JSON) {
			t.Errorf("by default, the chart has %s", document.JSON)
		}
	}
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
