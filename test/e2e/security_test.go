//go:build e2e

package e2e

import (
	"fmt"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/api/meta"

	h "stoker.dev/stoker/test/harness"
)

// TestWebhook proves that the webhook refuses a job that names the operator's ServiceAccount.
func TestWebhook(t *testing.T) {
	ensureChart(t)
	err := cluster.Create(t.Context(), h.RawJob("stoker", "strong", "{driver: {serviceAccount: stoker}}"))
	if err == nil || !strings.Contains(err.Error(), "Stoker's own ServiceAccount") {
		t.Errorf("a job under the operator's ServiceAccount gets %v", err)
	}
}

// TestHelmTestAndPreflight proves that `helm test` passes on a sound install, and that both `helm test` and a
// job's status name a permission that the job's ServiceAccount lacks.
func TestHelmTestAndPreflight(t *testing.T) {
	ensureChart(t)
	helmTest := func() error {
		_, err := cluster.Helm("test", "stoker", "--namespace", "stoker")
		return err
	}
	h.Check(t, helmTest())
	// The controller manager checks the policy's types some time after the install.
	h.Eventually(t, func() error {
		warnings := kubectl(t, "get", "validatingadmissionpolicy", "stoker.stoker",
			"--output", "jsonpath={.status.typeChecking}")
		if warnings != "{}" {
			return fmt.Errorf("the check of the policy's types says %q", warnings)
		}
		return nil
	})

	// This test edits and then deletes one of the chart's Roles. The next upgrade creates the Role again.
	markReleaseModified()
	// The pods' rule is the first, and deletecollection its fourth verb.
	kubectl(
		t,
		"patch",
		"role",
		"stoker-spark",
		"--type=json",
		`--patch=[{"op":"test","path":"/rules/0/verbs/3","value":"deletecollection"},{"op":"remove",`+
			`"path":"/rules/0/verbs/3"}]`,
	)
	history := startJob(t, "short", h.SparkVersions[0],
		"{mainApplicationFile: '"+piScript+"', driver: {serviceAccount: stoker-spark}, nodeSelector: {pool: none}}")
	history.Await("short", "told what its ServiceAccount lacks", func(j *job) bool {
		condition := meta.FindStatusCondition(j.Status.Conditions, "PermissionsMissing")
		return condition != nil && strings.Contains(condition.Message, "may not deletecollection pods")
	})
	if helmTest() == nil {
		t.Error("helm test passes with a permission missing")
	}
	log := kubectl(t, "logs", "stoker-test-stoker-spark."+namespace)
	if !strings.Contains(log, "missing: deletecollection pods") {
		t.Errorf("the test's pod says %q", log)
	}
	kubectl(t, "delete", jobs+"/short", "role/stoker-spark")
}
