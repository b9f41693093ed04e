//go:build e2e

package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	h "stoker.dev/stoker/test/harness"
)

// release records the state of the Helm release "stoker". Only top-level tests change it, so it needs no lock.
var release struct {
	installed bool
	// values holds the argument of --set with which ensureChart last installed the release.
	values string
	// modified is true if a test has changed the release or its objects since then.
	modified bool
}

// fixturesCreated is true once the ConfigMaps and the Secret that the jobs mount exist.
var fixturesCreated bool

// ensureChart makes sure that the chart is installed with testdata/values.yaml and the given "key=value" pairs, and
// that no operator with other values still runs. It calls Helm only if the present release differs.
func ensureChart(t testing.TB, values ...string) {
	t.Helper()
	common := []string{"image.repository=sandbox.invalid/stoker", "jobNamespaces={" + namespace + "}"}
	wanted := strings.Join(slices.Concat(common, values), ",")

	if !release.installed || release.modified || release.values != wanted {
		// The new values may take a role away from the operator that still runs, as when they turn the history off.
		if release.installed {
			pauseAudit()
		}
		// If Helm fails, the next test tries again.
		markReleaseModified()
		h.Check(t, cluster.InstallChart("stoker", "--wait", "--timeout=3m", "--values", "testdata/values.yaml",
			"--set", wanted))
		awaitSingleOperator(t)
		release.values = wanted
		release.modified = false
		resumeAudit()
	}

	if !fixturesCreated {
		createFixtures(t)
		fixturesCreated = true
	}
}

// markReleaseModified records that a release exists which the next ensureChart must upgrade, whatever its values.
func markReleaseModified() {
	release.installed = true
	release.modified = true
}

// upgradeChart changes some values of the release and keeps the others, with the command in docs/operations/upgrade.md.
func upgradeChart(t *testing.T, values ...string) {
	t.Helper()
	markReleaseModified()
	_, err := cluster.Helm("upgrade", "stoker", h.Path("charts", "stoker"), "--namespace", "stoker",
		"--reset-then-reuse-values", "--wait", "--timeout=3m", "--set", strings.Join(values, ","))
	h.Check(t, err)
}

// uninstallChart uninstalls the release, if there is one. The CRDs stay.
func uninstallChart(t *testing.T) {
	t.Helper()
	if !release.installed {
		return
	}

	pauseAudit()
	_, err := cluster.Helm("uninstall", "stoker", "--namespace", "stoker", "--wait")
	h.Check(t, err)
	release.installed = false
}

// awaitSingleOperator waits until the operator's pod from before an upgrade has gone.
func awaitSingleOperator(t testing.TB) {
	t.Helper()
	h.Eventually(t, func() error {
		pods := strings.Fields(kubectl(t, "get", "pods", "--namespace=stoker", "--output=name",
			"--selector=app.kubernetes.io/component=controller"))
		if len(pods) != 1 {
			return fmt.Errorf("the operator has the pods %v, want one", pods)
		}
		return nil
	})
}

// createFixtures creates the ConfigMaps and the Secret that the jobs mount. No test changes them.
func createFixtures(t testing.TB) {
	t.Helper()
	kubectl(t, "create", "configmap", "scripts", "--from-file=testdata/scripts", "--from-file="+buildJar(t))
	kubectl(t, "create", "configmap", "lookup.tables", "--from-literal=colour=teal")
	kubectl(t, "create", "configmap", "spark-files", "--from-literal=unused=")
	kubectl(t, "create", "secret", "generic", "dotted.keys", "--from-literal=password=open-sesame")
}
