package resources

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"k8s.io/utils/ptr"

	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/flink/flinkconfig"
	"stoker.dev/stoker/internal/rbac"
)

// HAClusterID returns the ID of an application's high-availability (HA) data outside Kubernetes. Each start has its own
// ID. Stoker may be unable to remove the data of the last start, and Flink would run the job that it found there too.
func HAClusterID(cluster, startID string) string { return cluster + "-" + startID }

func (b *builder) haClusterID() string {
	switch {
	case !b.isApplication() || b.config.HasKubernetesHA():
		return b.owner.Name
	case b.start.HAClusterID != "":
		return b.start.HAClusterID
	}
	return HAClusterID(b.owner.Name, b.start.ID)
}

// needsHA reports whether the loss of the JobManager would put state at risk. That is so for a stateful application,
// and for a session cluster, which may get stateful jobs.
func (b *builder) needsHA() bool {
	if !b.isApplication() {
		return true
	}
	mode := b.spec.Job.UpgradeMode
	return mode != "" && mode != v1beta1.UpgradeStateless
}

// applyDefaultHA turns Kubernetes HA on for a cluster that needs HA and whose configuration chooses no HA type. It
// adds a warning for a cluster that needs HA and cannot get it.
func (b *builder) applyDefaultHA() {
	storageDir := b.haStorageDir()
	if !b.config.HasHA() && b.needsHA() {
		obstacle := b.findHAObstacle(storageDir)
		b.haByDefault = obstacle == nil
		if obstacle != nil {
			b.noHAReason = obstacle.problem + "; " + obstacle.remedy
			problem := obstacle.problem + ". " + NoHAConsequence(!b.isApplication())
			b.findings.AddWarning(obstacle.field, problem, obstacle.remedy)
		}
	}

	wantsDefaultHA := ptr.Deref(b.start.DefaultHA, b.haByDefault)
	if wantsDefaultHA && !b.config.Has(flinkconfig.KeyHAType) && storageDir != "" {
		b.setRenamedIn117(flinkconfig.KeyHAType, "kubernetes", "")
		b.config.SetDefault(flinkconfig.KeyHAStorageDir, storageDir)
	}
}

// haStorageDir returns the configured directory for HA data, or else one under the checkpoint directory, or else "".
func (b *builder) haStorageDir() string {
	if configured := b.config.Get(flinkconfig.KeyHAStorageDir); configured != "" {
		return configured
	}
	checkpointDir := b.config.Get(flinkconfig.KeyCheckpointDir)
	if checkpointDir == "" {
		return ""
	}
	// Flink appends the cluster's name. The namespace separates two clusters of one name that share the directory.
	return strings.TrimSuffix(checkpointDir, "/") + "/ha/" + b.owner.Namespace
}

// haObstacle says why a cluster cannot get HA by default.
type haObstacle struct{ field, problem, remedy string }

// findHAObstacle returns nil if a cluster without HA can get it by default.
func (b *builder) findHAObstacle(storageDir string) *haObstacle {
	switch {
	case b.config.Has(flinkconfig.KeyHAType):
		return &haObstacle{
			field:   b.config.Lookup(flinkconfig.KeyHAType).Field,
			problem: "high availability (HA) is turned off",
			remedy:  "remove this option to get Kubernetes HA",
		}
	case storageDir == "":
		return &haObstacle{
			field:   fieldFlinkConfiguration,
			problem: "high availability (HA) is off, because there is no checkpoint directory to keep its data in",
			remedy:  "set " + flinkconfig.KeyCheckpointDir + " to get Kubernetes HA",
		}
	case b.podFromTemplates(jobManager).isOnEphemeralStorage(storageDir):
		storageField := b.config.Lookup(flinkconfig.KeyHAStorageDir).Field
		return &haObstacle{
			field:   cmp.Or(storageField, b.config.Lookup(flinkconfig.KeyCheckpointDir).Field),
			problem: "high availability (HA) is off, because its data would be lost with the JobManager's pod",
			remedy:  "use an object store or a volume that all pods share to get Kubernetes HA",
		}
	}

	for _, c := range components {
		if hasToken := ptr.Deref(b.podFromTemplates(c).spec.AutomountServiceAccountToken, true); !hasToken {
			return &haObstacle{
				field: c.field() + ".podTemplate.spec.automountServiceAccountToken",
				problem: "high availability (HA) is off, because pods without a ServiceAccount token " +
					"cannot find the leading JobManager",
				remedy: "remove this field to get Kubernetes HA",
			}
		}
	}
	return nil
}

// NoHAConsequence tells a user what the loss of the JobManager does to a session cluster or a stateful job without HA.
func NoHAConsequence(isSessionCluster bool) string {
	if isSessionCluster {
		return "If a node drain evicts the JobManager, stateless jobs start again and stateful jobs stay stopped " +
			"until someone runs `stoker restore`"
	}
	return "If a node drain evicts the JobManager, the job stays stopped until someone runs `stoker restore`"
}

// HAServiceAccounts names the existing ServiceAccounts that need permissions for Kubernetes HA. A name is empty for a
// generated ServiceAccount, which gets its permissions from Stoker.
type HAServiceAccounts struct{ JobManager, TaskManager string }

// MissingPermissionsMessage says why the ServiceAccounts cannot use Kubernetes HA, or returns "" if they can.
// findMissing returns those of the given permissions that a ServiceAccount in the namespace lacks.
func (a HAServiceAccounts) MissingPermissionsMessage(
	namespace string, findMissing func(serviceAccount string, needs []rbac.Need) ([]rbac.Need, error),
) (string, error) {
	check := func(serviceAccount string, needs []rbac.Need) (string, error) {
		if serviceAccount == "" {
			return "", nil
		}
		missing, err := findMissing(serviceAccount, needs)
		if err != nil || len(missing) == 0 {
			return "", err
		}
		var verbs []string
		for _, need := range missing {
			verbs = append(verbs, need.Verb)
		}
		return fmt.Sprintf("high availability (HA) is off, because the ServiceAccount %s may not %s ConfigMaps; "+
			"apply the Role that `stoker rbac -f` prints", serviceAccount, strings.Join(verbs, ", ")), nil
	}

	needs := rbac.Needs(namespace, rbac.JobPermissions([]rbac.Feature{rbac.StoreHAData}))
	reason, err := check(a.JobManager, needs)
	if err != nil || reason != "" || a.TaskManager == a.JobManager {
		return reason, err
	}
	// TaskManagers only watch for the leader.
	watchOnly := slices.DeleteFunc(slices.Clone(needs), func(need rbac.Need) bool {
		return need.Verb != "list" && need.Verb != "watch"
	})
	return check(a.TaskManager, watchOnly)
}

func (b *builder) haServiceAccounts() HAServiceAccounts {
	existing := func(c component) string {
		name, _ := b.namedServiceAccount(c)
		switch name {
		case "":
			return "default"
		case b.generatedServiceAccount:
			return ""
		}
		return name
	}
	return HAServiceAccounts{JobManager: existing(jobManager), TaskManager: existing(taskManager)}
}
