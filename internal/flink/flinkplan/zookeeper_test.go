package flinkplan

import (
	"strings"
	"testing"

	"stoker.dev/stoker/internal/flink/flinkconfig"
	"stoker.dev/stoker/internal/manifest/finding"
)

func TestZooKeeperIsUsedOnlyWhereAnAdministratorAllows(t *testing.T) {
	settings := withDefaults(
		map[string]string{flinkconfig.OperatorPrefix + "zookeeper.allowed-hosts": "zk-*.infra:2181, other:*"},
	)
	for keys, want := range map[string]string{
		"quorum: 'zk-2.infra:2181, ZK-1.infra'":            "zk-1.infra:2181,zk-2.infra:2181/flink",
		"quorum: 'other:1/team', path.root: ha":            "other:1/team/ha",
		"quorum: 'zk-1.infra:2181,zk-1.infra.example.com'": "may not talk to these servers",
		"quorum: 'zk-1.infra:22'":                          "may not talk to these servers",
		"quorum: 'other:1', client.acl: creator":           "only its creator",
	} {
		c := previewUnder(settings, deploymentWith(
			"job: {upgradeMode: last-state}",
			withOptions(
				stateDirectories+", high-availability: {type: zookeeper, storageDir: 's3://ha', zookeeper: {"+keys+"}}",
			),
		))
		if got := c.plan.ZooKeeper.String(); got != want &&
			(got != "" || !strings.Contains(c.findings.Summary(finding.Warning), want)) {
			t.Errorf("%s: got %q and %v, want %s", keys, got, c.findings, want)
		}
	}
}
