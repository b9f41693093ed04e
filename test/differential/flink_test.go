//go:build differential

package differential

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/flink/flinkconfig"
	"stoker.dev/stoker/internal/flink/flinkplan"
	"stoker.dev/stoker/internal/flink/resources"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/manifest"
	"stoker.dev/stoker/test/documented"
	h "stoker.dev/stoker/test/harness"
)

var flinkDifferences = []difference{
	{name: "Owners", line: `\S+\.owner: ours none, theirs "Deployment"`},
	{
		name: "The client's options",
		line: `options\.(execution\.(attached|shutdown-on-attached-exit)|` +
			`kubernetes\.pod-template-file\.\w+): ours none, theirs .*|` +
			`options\.execution\.state-recovery\.(claim-mode|ignore-unclaimed-state): ours none, theirs "(NO_CLAIM|false)"|` +
			`options\.\S+: ours none, theirs ""`,
	},
	{name: "Stoker's labels", line: `\S+\.labels\S*stoker\.dev/\w+\S*: ours \S+, theirs none`},
	{name: "Startup probe", line: `deployment\.\S+\.startupProbe\.\S+: ours \S+, theirs none`},
}

// TestObjectsEqualTheFlinkClients proves that Stoker builds the same objects as Flink's client, except for the
// listed differences.
func TestObjectsEqualTheFlinkClients(t *testing.T) {
	var used sync.Map
	t.Run("clusters", func(t *testing.T) {
		clusters := string(h.Must(os.ReadFile("testdata/clusters.yaml")))
		for i, document := range h.Must(manifest.Read(strings.NewReader(clusters))) {
			for v, version := range h.FlinkVersions {
				if !h.Full && i%len(h.FlinkVersions) != v {
					continue
				}
				object, name := &kinds.Object{}, "v"+strings.ReplaceAll(strings.TrimSuffix(version, ".0"), ".", "_")
				h.Check(t, json.Unmarshal([]byte(strings.ReplaceAll(string(document.JSON), "$VERSION", name)), object))
				t.Run(object.Name+"/"+version, func(t *testing.T) {
					t.Parallel()
					theirs := flattenCluster(t, deployWithFlink(t, object, version))
					for _, created := range buildCluster(t, object).All() {
						h.Check(t, plane.Create(t.Context(), created))
					}
					expectExplained(t, flinkDifferences, &used, object.Name, flattenCluster(t, object.Namespace), theirs)
				})
			}
		}
	})
	expectListed(t, flinkDifferences, &used, documented.FlinkClientDifferences)
}

// buildCluster builds the cluster for a new namespace.
func buildCluster(t *testing.T, object *kinds.Object) *resources.Objects {
	object.Namespace = newNamespace(t)
	plan := flinkplan.ReadDeployment(kinds.DefaultSettings(), object, object.Spec)
	if plan.Preview == nil {
		t.Fatal(plan.Findings)
	}
	return plan.Preview
}

// derivedByClient matches the lines of our configuration that Flink's client has to come up with by itself.
var derivedByClient = regexp.MustCompile(
	`(?m)^"?(execution\.target|internal\.cluster\.execution-mode|kubernetes\.internal\.jobmanager\.entrypoint\.class|` +
		`jobmanager\.rpc\.address|high-availability\.(cluster-id|jobmanager\.port)|` +
		`pipeline\.jars|\$internal\.application\.[\w-]+)"?: .*\n|` +
		`^"?(blob\.server\.port"?: "?6124|taskmanager\.rpc\.port"?: "?6122)"?\n`,
)

// deployWithFlink has the real client read our own configuration file, and returns the namespace that it deployed to.
func deployWithFlink(t *testing.T, object *kinds.Object, version string) string {
	var spec v1beta1.FlinkDeploymentSpec
	h.Check(t, json.Unmarshal(object.Spec, &spec))
	folder := t.TempDir()
	write := func(name string, text []byte) string {
		h.Check(t, os.WriteFile(filepath.Join(folder, name), text, 0o600))
		return filepath.Join(folder, name)
	}
	for name, text := range buildCluster(t, object).ConfigMaps[0].Data {
		write(name, []byte(derivedByClient.ReplaceAllString(text, "")))
	}
	var args []string
	byRole := map[string]*runtime.RawExtension{
		"jobmanager":  spec.JobManager.PodTemplate,
		"taskmanager": spec.TaskManager.PodTemplate,
	}
	for role, template := range byRole {
		if template != nil {
			args = append(args, "-Dkubernetes.pod-template-file."+role+"="+write(role+".yaml", template.Raw))
		}
	}
	class := "org.apache.flink.kubernetes.cli.KubernetesSessionCli"
	if job := spec.Job; job != nil {
		action := map[bool]string{true: "run-application", false: "run"}[strings.HasPrefix(version, "1.")]
		class, args = "org.apache.flink.client.cli.CliFrontend", append(
			[]string{action, "--target", "kubernetes-application"},
			args...)
		if job.EntryClass != "" {
			args = append(args, "--class", job.EntryClass)
		}
		args = append(append(args, job.JarURI), job.Args...)
	}
	if output, err := plane.FlinkClient(t.Context(), version, folder, class, args...).CombinedOutput(); err != nil {
		t.Fatalf("flink: %v\n%s", err, output)
	}
	return object.Namespace
}

func flattenCluster(t *testing.T, namespace string) flat {
	var (
		deployments appsv1.DeploymentList
		services    corev1.ServiceList
		configMaps  corev1.ConfigMapList
	)
	for _, list := range []client.ObjectList{&deployments, &services, &configMaps} {
		h.Check(t, plane.List(t.Context(), list, client.InNamespace(namespace)))
	}
	if len(deployments.Items) != 1 {
		t.Fatalf("got %d Deployments, want 1", len(deployments.Items))
	}
	f := flat{}
	f.addObject("deployment", deployments.Items[0].ObjectMeta, deployments.Items[0].Spec)
	for i, container := range deployments.Items[0].Spec.Template.Spec.Containers {
		f.add(fmt.Sprint("deployment.container", i), container.Name)
	}
	for _, service := range services.Items {
		if service.Spec.ClusterIPs = nil; service.Spec.ClusterIP != corev1.ClusterIPNone {
			service.Spec.ClusterIP = "allocated"
		}
		f.addObject("service["+service.Name+"]", service.ObjectMeta, service.Spec)
	}
	for _, configMap := range configMaps.Items {
		f.addObject("configMap["+configMap.Name+"]", configMap.ObjectMeta, nil)
		for file, text := range configMap.Data {
			f.addFlinkFile(t, file, text)
		}
	}
	return f
}

func (f flat) addFlinkFile(t *testing.T, file, text string) {
	switch file {
	case flinkconfig.FlatFile:
		for line := range strings.Lines(text) {
			key, value, _ := strings.Cut(strings.TrimSpace(line), ": ")
			f.add("options."+key, value)
		}
	case flinkconfig.YAMLFile:
		var options map[string]any
		h.Check(t, yaml.Unmarshal([]byte(text), &options))
		f.addOptions(t, "options", options)
	case resources.TaskManagerTemplateFile:
		var template corev1.Pod
		h.Check(t, yaml.Unmarshal([]byte(text), &template))
		f.addObject("taskManagerTemplate", template.ObjectMeta, template.Spec)
	default:
		f.add("files."+file, text)
	}
}

// addOptions takes nested keys too, which the client writes.
func (f flat) addOptions(t *testing.T, key string, value any) {
	if nested, isNested := value.(map[string]any); isNested {
		for name, member := range nested {
			f.addOptions(t, key+"."+name, member)
		}
		return
	}
	// The client writes a list that it has only passed on as YAML within a string, and reads both forms alike.
	if text, isText := value.(string); isText && strings.HasPrefix(text, "[") {
		var items []any
		h.Check(t, yaml.Unmarshal([]byte(text), &items))
		value = items
	}
	f.add(key, value)
}
