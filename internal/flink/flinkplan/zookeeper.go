package flinkplan

import (
	"cmp"
	"net"
	"path"
	"slices"
	"strings"

	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/flink/flinkconfig"
	"stoker.dev/stoker/internal/flink/operatorconfig"
)

// ZooKeeper says where in ZooKeeper a cluster keeps its HA data.
type ZooKeeper struct {
	// Servers holds host:port pairs, sorted and in lower case.
	Servers []string
	// Root is the node above each cluster's own node.
	Root string
}

// String returns the servers and the root as a ZooKeeper connection string, or "" for nil.
func (z *ZooKeeper) String() string {
	if z == nil {
		return ""
	}
	return strings.Join(z.Servers, ",") + z.Root
}

const (
	keyZooKeeperQuorum = "high-availability.zookeeper.quorum"
	keyZooKeeperACL    = "high-availability.zookeeper.client.acl"
	keyZooKeeperRoot   = "high-availability.zookeeper.path.root"

	defaultZooKeeperPort = "2181"
)

// readZooKeeper returns nil unless the cluster uses ZooKeeper, Stoker may connect to the servers, and Stoker can read
// what Flink writes there. The addresses come from a manifest, so an administrator has to allow them.
func (p *Plan) readZooKeeper() *ZooKeeper {
	if !strings.EqualFold(p.config.Get(flinkconfig.KeyHAType), "zookeeper") {
		return nil
	}
	zooKeeper := parseZooKeeper(p.config)
	if len(zooKeeper.Servers) == 0 {
		return nil
	}

	// Only a last-state upgrade depends on the HA data.
	warn := func(key, problem, remedy string) {
		if p.UpgradeMode() == v1beta1.UpgradeLastState {
			const consequence = ", so an upgrade cancels the job and restores its retained checkpoint"
			p.Findings.AddWarning(p.config[key].Field, problem+consequence, remedy)
		}
	}
	if strings.EqualFold(p.config.Get(keyZooKeeperACL), "creator") {
		warn(keyZooKeeperACL, "Stoker cannot read HA data that only its creator may", "set it to open if that will not do")
		return nil
	}
	for _, server := range zooKeeper.Servers {
		if !matchesAny(p.Options.Install.AllowedZooKeepers, server) {
			warn(keyZooKeeperQuorum, "Stoker may not talk to these servers",
				"ask an administrator to list them in "+operatorconfig.KeyAllowedZooKeepers)
			return nil
		}
	}
	return zooKeeper
}

func parseZooKeeper(config flinkconfig.Config) *ZooKeeper {
	servers, chroot, _ := strings.Cut(config.Get(keyZooKeeperQuorum), "/")
	root := cmp.Or(config.Get(keyZooKeeperRoot), "/flink")

	zooKeeper := &ZooKeeper{Root: path.Join("/", chroot, root)}
	for _, server := range flinkconfig.SplitEscaped(servers, ',') {
		if _, _, err := net.SplitHostPort(server); err != nil {
			server = net.JoinHostPort(server, defaultZooKeeperPort)
		}
		zooKeeper.Servers = append(zooKeeper.Servers, strings.ToLower(server))
	}
	slices.Sort(zooKeeper.Servers)
	return zooKeeper
}

// matchesAny reports whether a name matches one of the glob patterns. An invalid pattern matches nothing.
func matchesAny(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		matches, _ := path.Match(pattern, name)
		return matches
	})
}
