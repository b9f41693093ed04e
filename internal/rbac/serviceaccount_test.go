package rbac

import (
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/util/validation"

	"stoker.dev/stoker/internal/manifest/finding"
)

func TestGeneratedServiceAccountNameIsADNSLabel(t *testing.T) {
	for name, test := range map[string]struct {
		job, wantPrefix string
		namesJob        bool
	}{
		"short name": {"pi", "stoker-job-kubeflow-pi", true},
		"dot":        {"a.b", "stoker-job-kubeflow-a-b-", false},
		"long name":  {strings.Repeat("x", 60), "stoker-job-kubeflow-" + strings.Repeat("x", 34) + "-", false},
	} {
		got := ServiceAccountName("kubeflow", test.job)
		if !strings.HasPrefix(got, test.wantPrefix) || len(validation.IsDNS1123Label(got)) > 0 {
			t.Errorf("%s: got %q, want a DNS label that starts with %q", name, got, test.wantPrefix)
		}
		if ServiceAccountNamesJob(got, test.job) != test.namesJob {
			t.Errorf("%s: whether %q names the job is not %t", name, got, test.namesJob)
		}
	}
}

func TestAdministratorLimitsNamesAndAnnotations(t *testing.T) {
	serviceAccounts := ServiceAccounts{
		Allowed: []string{
			"spark",
			"etl-*",
			"finance/ledger",
			"{namespace}-jobs",
			"stoker*",
		},
		Reserved:           []string{"home/stoker"},
		AllowedAnnotations: []string{"iam.gke.io/*", "eks.amazonaws.com/role-arn=arn:*:role/*/{namespace}"},
	}
	for qualifiedName, phrase := range map[string]string{
		"a/spark":                     "",
		"a/etl-7":                     "",
		"finance/ledger":              "",
		"a/a-jobs":                    "",
		"a/stoker":                    "",
		"a/ledger":                    "may not name",
		"b/a-jobs":                    "may not name",
		"a/sparky":                    "may not name",
		"a/my-etl-7":                  "may not name",
		"home/stoker":                 "Stoker's own",
		"a/stoker-job-kubeflow-other": "generated ServiceAccount",
	} {
		var findings finding.List
		namespace, name, _ := strings.Cut(qualifiedName, "/")
		serviceAccounts.CheckName(&findings, "field", namespace, name)
		expectError(t, qualifiedName, findings, phrase)
	}
	for annotation, phrase := range map[string]string{
		"iam.gke.io/gcp-service-account=x":                            "",
		"eks.amazonaws.com/role-arn=arn:aws:iam::1:role/spark/jobs/a": "",
		"eks.amazonaws.com/role-arn=arn:aws:iam::1:role/spark/b":      "may not put",
		"eks.amazonaws.com/role-arn=arn:role/a":                       "may not put",
		"example.com/iam.gke.io=x":                                    "may not put",
	} {
		var findings finding.List
		key, value, _ := strings.Cut(annotation, "=")
		serviceAccounts.CheckAnnotations(&findings, "field", "a", map[string]string{key: value})
		expectError(t, annotation, findings, phrase)
	}
}

func expectError(t *testing.T, what string, findings finding.List, phrase string) {
	t.Helper()
	if got := findings.Summary(finding.Error); (got == "") != (phrase == "") || !strings.Contains(got, phrase) {
		t.Errorf("%s: got %q, want %q", what, got, phrase)
	}
}
