//go:build integration

package install_test

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	policyv1 "k8s.io/api/policy/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	psapi "k8s.io/pod-security-admission/api"
	"k8s.io/pod-security-admission/policy"

	"stoker.dev/stoker/internal/manifest"
	h "stoker.dev/stoker/test/harness"
	"stoker.dev/stoker/test/integration/testenv"
)

func renderChart(values ...string) ([]manifest.Document, error) {
	return renderWith("--set", strings.Join(values, ","))
}

func renderWith(flags ...string) ([]manifest.Document, error) {
	text, err := testenv.Cluster.Helm(append([]string{"template", "stoker", h.Path("charts", "stoker")}, flags...)...)
	if err != nil {
		return nil, err
	}
	return manifest.Read(strings.NewReader(text))
}

const withSubmitter = "submitter.enabled=true,submitter.namespaces={a},submitter.tlsSecret=server"

func TestChartsPodsAreRestrictedWithAReadOnlyRoot(t *testing.T) {
	t.Parallel()
	evaluator, pods := h.Must(policy.NewEvaluator(policy.DefaultChecks(), nil)), 0
	for _, document := range h.Must(renderChart("replicas=2", "priorityClassName=high", "nodeSelector.pool=system",
		"podLabels.team=data", withSubmitter)) {
		if !slices.Contains([]string{"Deployment", "Job", "Pod"}, document.Kind) {
			continue
		}
		pods++
		template := testenv.PodOf(document)
		results := evaluator.EvaluatePod(
			psapi.LevelVersion{Level: psapi.LevelRestricted, Version: psapi.LatestVersion()}, &template.ObjectMeta,
			&template.Spec,
		)
		h.Expect(t, document.Kind+"'s violations", policy.AggregateCheckResults(results).ForbiddenReasons == nil, true)
		h.Expect(
			t, document.Kind+"'s read-only root", *template.Spec.Containers[0].SecurityContext.ReadOnlyRootFilesystem,
			true,
		)
		ofPod, ofContainer := template.Spec.SecurityContext, template.Spec.Containers[0].SecurityContext
		h.Expect(t, document.Kind+"'s fixed user or group, which OpenShift refuses",
			cmp.Or(ofPod.RunAsUser, ofPod.RunAsGroup, ofPod.FSGroup, ofContainer.RunAsUser, ofContainer.RunAsGroup), nil)
		h.Expect(
			t, document.Kind+"'s placement", template.Spec.PriorityClassName+" "+template.Spec.NodeSelector["pool"],
			"high system",
		)
	}
	h.Expect(t, "pods", pods, 10)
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
		switch name := testenv.Decode[metav1.PartialObjectMetadata](document).Name; document.Kind {
		case "Deployment":
			pods[name] = testenv.PodOf(document)
			selectors["spread of "+name] = pods[name].Spec.TopologySpreadConstraints[0].LabelSelector.MatchLabels
		case "PodDisruptionBudget":
			selectors["budget of "+name] = testenv.Decode[policyv1.PodDisruptionBudget](document).Spec.Selector.MatchLabels
		case "NetworkPolicy":
			selectors["policy of "+name] = testenv.Decode[networkingv1.NetworkPolicy](document).Spec.PodSelector.MatchLabels
		default:
			continue
		}
		h.Must(
			testenv.Cluster.Kubectl(
				strings.ReplaceAll(string(document.JSON), `"name":"stoker"`, `"name":"dry"`), "create",
				"--dry-run=server", "--filename", "-",
			),
		)
	}
	h.Expect(t, "servers", len(pods), 3)
	for name, pod := range pods {
		server := pod.Spec.Containers[0]
		h.Expect(t, name+" has the variable", slices.Contains(server.Env, corev1.EnvVar{Name: "TZ", Value: "UTC"}), true)
		h.Expect(
			t, name+" has the mount",
			slices.ContainsFunc(server.VolumeMounts, func(m corev1.VolumeMount) bool { return m.MountPath == "/extra" }),
			true,
		)
		h.Expect(
			t, name+" waits for the submitter, and has the sidecar",
			server.StartupProbe != nil && len(pod.Spec.Containers) == 2, name == "stoker",
		)
		for _, what := range []string{"spread of ", "budget of ", "policy of "} {
			for other := range pods {
				h.Expect(
					t, "the "+what+other+" selects "+name,
					labels.SelectorFromSet(selectors[what+other]).Matches(labels.Set(pod.Labels)), other == name,
				)
			}
		}
	}
}

func TestChartRefusesBadValuesByName(t *testing.T) {
	t.Parallel()
	for value, phrase := range map[string]string{
		"watchNamespace={a}":                          "watchNamespace",
		"watchNamespaces={Not_A_Name}":                "watchNamespaces",
		"replicas=many":                               "replicas",
		"crds.skip={sparkapp}":                        testenv.SparkApplicationCRD,
		"jobServiceAccount.name=stoker":               "operator's permissions",
		"jobServiceAccount.extraNames={stoker-job-x}": "taken for a generated one",
		"clusterResources=false":                      "watchNamespaces",
		"clusterResources=false,watchNamespaces={a},placeholders.enabled=true": "placeholders.priorityClassName",
		"watchNamespaceSelector=a>b":                      `watchNamespaceSelector: "a>b" is not a term`,
		"jobSelector=a>b":                                 `jobSelector: "a>b" is not a term`,
		"confinement.allow={/var/run}":                    "confinement",
		"featureGates.Partial=true":                       "Partial",
		"featureGates.RestSubmitter=true":                 "restSubmitter.url",
		"submitter.enabled=true":                          "submitter.namespaces",
		"submitter.enabled=true,submitter.namespaces={a}": "submitter.tlsSecret",
		"flink.logConfiguration.other=x":                  "logConfiguration",
		"sparkDefaults=spark.a b":                         "featureGates.LoadSparkDefaults",
	} {
		if _, err := renderChart(value); err == nil || !strings.Contains(strings.SplitN(err.Error(), "\n", 2)[1], phrase) {
			t.Errorf("%s: got %v, want an error that says %q", value, err, phrase)
		}
	}
}

// flinkServiceAccountsOf returns the ServiceAccounts whose names end in flink, and then the subjects of the Flink
// role's binding.
func flinkServiceAccountsOf(documents []manifest.Document) string {
	var created, bound []string
	for _, document := range documents {
		switch name := testenv.Decode[metav1.PartialObjectMetadata](document).Name; {
		case !strings.HasSuffix(name, "flink"):
		case document.Kind == "ServiceAccount":
			created = append(created, name)
		case document.Kind == "RoleBinding":
			for _, subject := range testenv.Decode[rbacv1.RoleBinding](document).Subjects {
				bound = append(bound, subject.Name)
			}
		}
	}
	return strings.Join(created, ",") + " " + strings.Join(bound, ",")
}

func TestChartProvidesTheFlinkServiceAccountUnlessTheAdministratorDecides(t *testing.T) {
	t.Parallel()
	for value, want := range map[string]string{
		"replicas=1":                             "stoker-flink,flink stoker-flink,flink",
		"flinkServiceAccount.extraNames={flink}": "stoker-flink,flink stoker-flink,flink",
		"flink.createFlinkAccount=false":         "stoker-flink stoker-flink",
		"flinkServiceAccount.name=my-flink":      "my-flink my-flink",
		"flinkServiceAccount.create=false":       " stoker-flink",
		"jobServiceAccount.name=flink":           "stoker-flink,flink stoker-flink",
	} {
		h.Expect(t, value, flinkServiceAccountsOf(h.Must(renderChart(value))), want)
	}
}

func TestChartLeavesAnotherOwnersFlinkServiceAccountAlone(t *testing.T) {
	t.Parallel()
	const ownedBy = "labels: {app.kubernetes.io/managed-by: Helm}, " +
		"annotations: {meta.helm.sh/release-name: %s, meta.helm.sh/release-namespace: default}"
	const provided, leftAlone = "accounts-flink,flink accounts-flink,flink", "accounts-flink accounts-flink"
	for namespace, c := range map[string]struct{ metadata, want string }{
		"flink-account-absent":  {"", provided},
		"flink-account-ours":    {fmt.Sprintf(ownedBy, "accounts"), provided},
		"flink-account-theirs":  {fmt.Sprintf(ownedBy, "flink-kubernetes-operator"), leftAlone},
		"flink-account-by-hand": {"labels: {}", leftAlone},
	} {
		h.Must(testenv.Cluster.Kubectl("", "create", "namespace", namespace))
		if c.metadata != "" {
			account := "apiVersion: v1\nkind: ServiceAccount\nmetadata: {name: flink, " + c.metadata + "}"
			h.Must(testenv.Cluster.Kubectl(account, "create", "--namespace", namespace, "--filename", "-"))
		}
		text := h.Must(
			testenv.Cluster.Helm(
				"template", "accounts", h.Path("charts", "stoker"), "--namespace", "default", "--dry-run=server",
				"--set", "crds.install=false,jobNamespaces={"+namespace+"}", "--show-only", "templates/job-rbac.yaml",
			),
		)
		documents := slices.DeleteFunc(h.Must(manifest.Read(strings.NewReader(text))), func(document manifest.Document) bool {
			return testenv.Decode[metav1.PartialObjectMetadata](document).Namespace != namespace
		})
		h.Expect(t, namespace, flinkServiceAccountsOf(documents), c.want)
	}
}

func TestChartPassesTextWithItsDollarSigns(t *testing.T) {
	t.Parallel()
	servers := 0
	for _, document := range h.Must(renderWith(
		"--set-json", `allowedJobAccounts=["$(A)"]`,
		"--set-json", `allowedAccountAnnotations=["key=$(B)"]`,
		"--set-json", `flink.logConfiguration={"log4j-console.properties": "a = ${x}\nb = $${y} $(Z) $$(Z)"}`)) {
		if document.Kind == "Deployment" {
			servers++
			// The kubelet turns each $$ into $.
			for _, want := range []string{
				"--allowed-job-accounts=$$(A)",
				"--allowed-account-annotations=key=$$(B)",
				"--flink-log-file=log4j-console.properties=a = ${x}\nb = $$$${y} $$(Z) $$$$(Z)",
			} {
				h.Expect(t, want+" is passed", slices.Contains(testenv.PodOf(document).Spec.Containers[0].Args, want), true)
			}
		}
	}
	h.Expect(t, "servers", servers, 2)
}

func TestAPIThatIsOffGetsNothing(t *testing.T) {
	t.Parallel()
	for _, document := range h.Must(renderChart("replicas=1")) {
		if regexp.MustCompile(`"spark\.apache\.org|stackable\.tech|kueue\.x-k8s\.io"`).Match(document.JSON) {
			t.Errorf("by default, the chart has %s", document.JSON)
		}
	}
	for api, words := range map[string]*regexp.Regexp{
		"kubeflow": regexp.MustCompile("spark"),
		"flink":    regexp.MustCompile(`flink\.apache\.org|stoker-flink|taskmanagers|replicasets`),
	} {
		for _, document := range h.Must(renderChart("apis." + api + "=false")) {
			// One policy confines both engines, and grants nothing.
			if words.Match(document.JSON) && document.Kind != "ValidatingAdmissionPolicy" {
				t.Errorf("without %s, the chart still has %s", api, document.JSON)
			}
		}
	}
}
