//go:build differential

package differential

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/magiconair/properties"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"stoker.dev/stoker/internal/spark/resources"
	h "stoker.dev/stoker/test/harness"
)

// random matches what differs between any two launches, also of spark-submit itself.
var random = regexp.MustCompile(
	`[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|[0-9a-f]{32}|[0-9a-f]{16}|(?:kube-api-access|test)-[a-z0-9]{5}\b|pvc-\d+`,
)

// flat maps the path of each value in a launch's objects to that value.
type flat map[string]string

// flatten reads all that a launch has stored in a namespace.
func flatten(t *testing.T, namespace string) flat {
	var (
		pods       corev1.PodList
		services   corev1.ServiceList
		configMaps corev1.ConfigMapList
		claims     corev1.PersistentVolumeClaimList
		secrets    corev1.SecretList
	)
	for _, list := range []client.ObjectList{&pods, &services, &configMaps, &claims, &secrets} {
		h.Check(t, plane.List(t.Context(), list, client.InNamespace(namespace)))
	}
	if len(pods.Items) != 1 || len(services.Items) != 1 || len(secrets.Items) != 0 {
		t.Fatalf("got %d pods, %d Services and %d Secrets, want 1, 1 and 0", len(pods.Items), len(services.Items),
			len(secrets.Items))
	}

	f := flat{}
	pod := pods.Items[0]
	f.addObject("pod", pod.ObjectMeta, pod.Spec)
	var containers []string
	for _, container := range pod.Spec.Containers {
		containers = append(containers, container.Name)
	}
	f["pod.containerOrder"] = strings.Join(containers, ",")
	f.addObject("service", services.Items[0].ObjectMeta, services.Items[0].Spec)
	for _, claim := range claims.Items {
		f.addObject("claim["+claim.Spec.Resources.Requests.Storage().String()+"]", claim.ObjectMeta, claim.Spec)
	}
	for _, configMap := range configMaps.Items {
		f.addConfigMap(t, configMap)
	}
	return f
}

func (f flat) addObject(path string, meta metav1.ObjectMeta, spec any) {
	f.add(path+".name", meta.Name)
	f.add(path+".labels", toGenericJSON(meta.Labels))
	f.add(path+".annotations", toGenericJSON(meta.Annotations))
	for _, owner := range meta.OwnerReferences {
		f.add(path+".owner", owner.Kind)
	}
	f.add(path, toGenericJSON(spec))
}

func (f flat) addConfigMap(t *testing.T, configMap corev1.ConfigMap) {
	for key, text := range configMap.Data {
		switch key {
		case resources.PropertiesFile:
			f.addObject("configMap", configMap.ObjectMeta, map[string]any{"immutable": configMap.Immutable})
			loader := properties.Loader{Encoding: properties.UTF8, DisableExpansion: true}
			f.add("properties", toGenericJSON(h.Must(loader.LoadBytes([]byte(text))).Map()))
		case resources.ExecutorTemplateFile:
			var template corev1.Pod
			h.Check(t, json.Unmarshal([]byte(text), &template))
			f.addObject("executorTemplate", template.ObjectMeta, template.Spec)
		default:
			f.add("configMap.data."+key, text)
		}
	}
}

func toGenericJSON(value any) (decoded any) {
	if err := json.Unmarshal(h.Must(json.Marshal(value)), &decoded); err != nil {
		panic(err)
	}
	return decoded
}

// add keys the items of a list by name where they have one, since Spark's order for most of them is a hash map's.
func (f flat) add(path string, value any) {
	switch v := value.(type) {
	case nil:
	case map[string]any:
		for key, member := range v {
			f.add(path+"."+key, member)
		}
		if len(v) == 0 && strings.HasSuffix(path, "emptyDir") {
			f.add(path, "{}")
		}
	case []any:
		for i, item := range v {
			key := fmt.Sprint(i)
			if member, ok := item.(map[string]any); ok && member["name"] != nil {
				key = fmt.Sprint(member["name"])
				// Spark deals the scratch folders out to their volumes at random.
				if strings.HasPrefix(key, resources.LocalDirPrefix) && member["mountPath"] != nil {
					key, member["name"] = random.ReplaceAllString(fmt.Sprint(member["mountPath"]), "*"), resources.LocalDirPrefix
				}
			}
			f.add(path+"["+key+"]", item)
		}
	default:
		text := random.ReplaceAllString(fmt.Sprint(v), "*")
		if strings.HasSuffix(path, "[SPARK_LOCAL_DIRS].value") {
			text = strings.Join(slices.Sorted(strings.SplitSeq(text, ",")), ",")
		}
		path = random.ReplaceAllString(path, "*")
		// A name that stands twice in a list keeps both of its values, in order.
		f[path] += fmt.Sprintf("%q", text)
	}
}
