package flinkplan

import (
	"fmt"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"stoker.dev/stoker/internal/flink/operatorconfig"
	"stoker.dev/stoker/internal/flink/resources"
)

func TestTargetOfARESTService(t *testing.T) {
	services := preview(withOptions("rest.port: 80, rest.bind-port: 8090")).Services
	for want, change := range map[string]func(*corev1.ServiceSpec){
		"{meter-rest.jobs.svc 10.96.0.7 80}":  func(*corev1.ServiceSpec) {},
		"{meter-rest.jobs.svc 10.1.0.9 8090}": func(s *corev1.ServiceSpec) { s.ClusterIP = corev1.ClusterIPNone },
		"10.96.0.7 80": func(s *corev1.ServiceSpec) {
			s.Ports = append([]corev1.ServicePort{{Name: "metrics", Port: 9249}}, s.Ports...)
		},
		"ExternalName":         func(s *corev1.ServiceSpec) { s.Type = corev1.ServiceTypeExternalName },
		"does not select":      func(s *corev1.ServiceSpec) { s.Selector = nil },
		"select the cluster's": func(s *corev1.ServiceSpec) { s.Selector["app"] = "other" },
		"no port named rest":   func(s *corev1.ServiceSpec) { s.Ports = nil },
		"no address":           func(s *corev1.ServiceSpec) { s.ClusterIP = "" },
	} {
		service := services[len(services)-1].DeepCopy()
		service.Spec.ClusterIP = "10.96.0.7"
		change(&service.Spec)
		if got := fmt.Sprint(resources.RESTServiceTarget(service, "meter", "10.1.0.9")); !strings.Contains(got, want) {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestOnlyAnAdministratorChoosesTheRoute(t *testing.T) {
	expect(
		t,
		"by the manifest",
		preview(withOptions(operatorconfig.KeyUseService+": true")).plan.Options.Install.Route.UsesService,
		false,
	)
	expect(
		t,
		"by the defaults",
		operatorconfig.ReadInstallOptions(
			withDefaults(map[string]string{operatorconfig.KeyUseService: "true"}),
		).Route.UsesService,
		true,
	)
}
