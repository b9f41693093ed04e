package rbac

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"
)

func parsePod(t *testing.T, text string) *corev1.Pod {
	t.Helper()
	pod := &corev1.Pod{}
	if err := yaml.UnmarshalStrict([]byte(text), pod); err != nil {
		t.Fatal(err)
	}
	return pod
}

func TestDeclarationsOfAPod(t *testing.T) {
	for name, test := range map[string]struct {
		spec string
		want []string
	}{
		"volumes inside the pod": {`{volumes: [{name: a}, {name: b, emptyDir: {}}, {name: c, downwardAPI: {}}]}`, nil},
		"a Secret that is used twice": {
			`{volumes: [{secret: {secretName: db}}], containers: [{envFrom: [{secretRef: {name: db}}]}]}`,
			[]string{"secret/db"},
		},
		"a projected volume": {
			`{volumes: [{projected: {sources: [{secret: {name: a}}, {configMap: {name: b}}]}}]}`,
			[]string{"configmap/b", "secret/a"},
		},
		"storage": {
			`{volumes: [{persistentVolumeClaim: {claimName: data}}, {hostPath: {path: /tmp}}, {iscsi: {}}]}`,
			[]string{"claim/data", "hostpath:/tmp", "volumes/other"},
		},
		"a host port":        {`{containers: [{ports: [{hostPort: 80}]}]}`, []string{"host/ports"}},
		"the host's network": {`{hostNetwork: true, containers: [{ports: [{hostPort: 80}]}]}`, []string{"host/network"}},
		"a privileged init container": {
			`{initContainers: [{securityContext: {privileged: true, capabilities: {add: [NET_ADMIN]}}}]}`,
			[]string{"capability/NET_ADMIN", "host/privileged"},
		},
	} {
		if diff := cmp.Diff(test.want, DeclarationsOf(&parsePod(t, "spec: "+test.spec).Spec)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestDeclarationsForWhatAWebhookAdds(t *testing.T) {
	sent := parsePod(t, `spec: {volumes: [{secret: {secretName: db}}]}`)
	admitted := parsePod(t, `
metadata: {name: exec-1, finalizers: [mesh.example.com/drain]}
spec:
  serviceAccountName: mesh
  initContainers: [{name: proxy, securityContext: {capabilities: {add: [NET_ADMIN]}}}]
  volumes:
    - {secret: {secretName: db}}
    - {secret: {secretName: exec-1-certs}}
    - {configMap: {name: kube-root-ca.crt}}`)

	want := []string{
		"capability/NET_ADMIN@proxy", "secret/{pod}-certs", "finalizer/mesh.example.com/drain", "account/mesh",
	}
	if diff := cmp.Diff(want, InjectedDeclarations(sent, admitted)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
