package upgrade

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/flink"
)

// HAMap is one of the ConfigMaps in which Flink keeps a cluster's HA data, or the same part of its data in ZooKeeper.
type HAMap struct {
	Name string
	// JobID is empty for the cluster's own, which holds its leaders and the graphs of its jobs.
	JobID string
	// CheckpointID is the highest that it names, or zero.
	CheckpointID int64
}

// HALabels returns the labels of those ConfigMaps, which are the native mode's in both modes.
func HALabels(cluster string) map[string]string {
	return map[string]string{"app": cluster, "type": "flink-native-kubernetes"}
}

var haName = regexp.MustCompile(`^(?:cluster|([0-9a-f]{32}))-config-map$`)

// ReadHAMap goes by the exact name, since these ConfigMaps have no owner.
func ReadHAMap(cluster string, configMap *corev1.ConfigMap) (HAMap, bool) {
	rest, isOurs := strings.CutPrefix(configMap.Name, cluster+"-")
	match := haName.FindStringSubmatch(rest)
	if !isOurs || match == nil || configMap.DeletionTimestamp != nil {
		return HAMap{}, false
	}
	found := HAMap{Name: configMap.Name, JobID: match[1]}
	for key := range configMap.Data {
		if number, isCheckpoint := strings.CutPrefix(key, "checkpointID-"); isCheckpoint {
			id, _ := strconv.ParseInt(number, 10, 64)
			found.CheckpointID = max(found.CheckpointID, id)
		}
	}
	return found, true
}

// jobMap returns the HA data of the newest attempt's job, or nil.
func (s *step) jobMap() *HAMap {
	if at := slices.IndexFunc(s.HA, func(m HAMap) bool { return m.JobID != "" && m.JobID == s.job.JobID }); at >= 0 {
		return &s.HA[at]
	}
	return nil
}

// findsHAData reports whether a start from that spec would look where the job's HA data is.
func (s *step) findsHAData(plan *flink.Plan) bool {
	isThere := plan.HA == v1beta1.HAKubernetes
	if s.HAStore != "" {
		isThere = plan.ZooKeeper.String() == s.HAStore
	}
	return isThere && cmp.Or(plan.FixedJobID(), s.job.JobID) == s.job.JobID
}

// ZooKeeper returns where the newest attempt keeps its HA data and under which id, or nil if Stoker cannot read it there.
func (in *Input) ZooKeeper() (*flink.ZooKeeper, string) {
	plan, attempts := in.Deployed(), in.Status.Attempts
	switch {
	case in.IsForeign():
		return plan.ZooKeeper, in.Name
	case len(attempts) == 0 || in.Status.Lifecycle.HighAvailability != v1beta1.HAOther:
		return nil, ""
	case plan.Job == nil:
		return plan.ZooKeeper, in.Name
	}
	return plan.ZooKeeper, cmp.Or(in.Status.Lifecycle.HAClusterID, flink.HAClusterID(in.Name, in.AttemptID(&attempts[len(attempts)-1])))
}

// awaitsZooKeeper holds up whatever would take its silence for a lack of HA data.
func (s *step) awaitsZooKeeper() bool {
	if s.HASilence == "" || !s.Wanted().IsStateful() || s.isOverdue(0) {
		return false
	}
	if s.Phase == v1beta1.PhaseDeployed {
		s.pending = s.cause()
	}
	awaits := s.pending != "" || s.Stop != nil || s.isIdle() && s.Restore.From == v1beta1.FromHA && !s.Suspended
	if s.astir = s.astir || awaits; awaits && s.Reason != ReasonZooKeeperSilent {
		s.say(ReasonZooKeeperSilent, "waiting for ZooKeeper, which alone tells the job's newest checkpoint: "+s.HASilence)
		s.warn(eventError, s.Message)
	}
	return awaits
}

// spentHA returns the HA data that must go before the next start. With the cluster's own goes the graph of the old
// job, which Flink would otherwise run in place of the new one.
func (s *step) spentHA() (names []string) {
	for _, m := range s.HA {
		holdsState := s.Restore.From == v1beta1.FromUnknown || s.Restore.From == v1beta1.FromHA && m.JobID == s.job.JobID
		if s.isDeleted() {
			holdsState = holdsState && s.Wanted().Options.SavepointOnDeletion
		} else if s.Wanted().Job == nil {
			holdsState = true
		}
		if !holdsState && s.Stop == nil {
			names = append(names, m.Name)
		}
	}
	return names
}

// settleHA says what the HA data holds, now that no JobManager is left to change it.
func (s *step) settleHA() {
	switch found := s.jobMap(); {
	case found != nil && found.CheckpointID > 0:
		s.Restore = v1beta1.RestorePoint{
			From: v1beta1.FromHA, CheckpointID: found.CheckpointID, Path: s.pathOf(found.CheckpointID), FlinkVersion: s.haVersion(found),
		}
	case s.Seen.Checkpoint, found == nil && s.Seen.Job:
		s.doubt("the job's HA data went away while it was being stopped")
	}
}

// haVersion keeps the version of data that this attempt has not added to.
func (s *step) haVersion(found *HAMap) string {
	if s.Restore.From == v1beta1.FromHA && s.Restore.CheckpointID == found.CheckpointID {
		return s.Restore.FlinkVersion
	}
	return s.Deployed().Version
}

// pathOf returns the path of one of the job's checkpoints, or nothing. The HA data has it only as a Java object in a file.
func (s *step) pathOf(id int64) string {
	switch known := s.Checkpoint; {
	case s.Restore.From == v1beta1.FromHA && s.Restore.CheckpointID == id:
		return s.Restore.Path
	case known == nil:
	case known.ID == id:
		return known.Path
	default:
		if folder, ok := strings.CutSuffix(known.Path, fmt.Sprintf("/%s/chk-%d", s.job.JobID, known.ID)); ok && id > known.ID {
			return fmt.Sprintf("%s/%s/chk-%d", folder, s.job.JobID, id)
		}
	}
	return ""
}
