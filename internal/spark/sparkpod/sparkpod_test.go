package sparkpod

import (
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/manifest/finding"
	"stoker.dev/stoker/internal/spark/sparkconf"
)

// parseRole returns a role whose pod spec is the given YAML.
func parseRole(t *testing.T, podSpec string) *RoleSpec {
	t.Helper()
	role := &RoleSpec{Field: "spec.driver"}
	if err := yaml.UnmarshalStrict([]byte(podSpec), &role.Template.Spec); err != nil {
		t.Fatal(err)
	}
	return role
}

func TestSparkContainerIsSelectedAndComesFirst(t *testing.T) {
	for name, c := range map[string]struct{ podSpec, want string }{
		"no container":       {"{}", "usual"},
		"no matching name":   {"{containers: [{name: a}, {name: b}]}", "a"},
		"the default name":   {"{containers: [{name: a}, {name: usual}]}", "usual"},
		"the last name wins": {"{containers: [{name: usual}, {name: custom}]}", "custom"},
	} {
		t.Run(name, func(t *testing.T) {
			role := parseRole(t, c.podSpec)
			role.SelectSparkContainer("usual", "custom")
			containers := NewBuilder(sparkconf.Driver, role, DriverContainer).Build().Spec.Containers
			if containers[0].Name != c.want || len(containers) != len(role.Template.Spec.Containers) {
				t.Errorf("got the containers %v, want %s first", containers, c.want)
			}
		})
	}
}

func TestValidate(t *testing.T) {
	for name, c := range map[string]struct{ podSpec, want string }{
		"valid":               {"{volumes: [{name: v}], containers: [{volumeMounts: [{name: v, mountPath: /v}]}]}", ""},
		"duplicate volume":    {"{volumes: [{name: v}, {name: v}]}", `two volumes named "v"`},
		"missing volume":      {"{containers: [{volumeMounts: [{name: v, mountPath: /v}]}]}", "no such volume"},
		"sidecar lacks image": {"{containers: [{name: spark}, {name: side}]}", `"side" has no image`},
		"invalid port":        {"{containers: [{ports: [{containerPort: 70000}]}]}", "70000 is not a valid port"},
	} {
		t.Run(name, func(t *testing.T) {
			role := parseRole(t, c.podSpec)
			role.SelectSparkContainer("spark")
			var findings finding.List
			NewBuilder(sparkconf.Driver, role, DriverContainer).Validate(&findings)
			if got := findings.Summary(finding.Error); (got == "") != (c.want == "") || !strings.Contains(got, c.want) {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestAnnotateSparkContainer(t *testing.T) {
	for want, podSpec := range map[string]string{
		DriverContainer: "{containers: [{name: proxy}, {name: spark-kubernetes-driver}]}",
		"has-app-id":    "{containers: [{name: proxy}, {name: has-app-id, env: [{name: SPARK_APPLICATION_ID}]}]}",
		"first":         "{containers: [{name: first}, {name: second}]}",
	} {
		pod := &corev1.Pod{Spec: parseRole(t, podSpec).Template.Spec}
		AnnotateSparkContainer(pod)
		if got := pod.Annotations[commonv1.AnnotationSparkContainer]; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
