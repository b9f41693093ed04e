package flink

import (
	"cmp"
	"net"
	"path"
	"slices"
	"strings"
)

// ZooKeeper is where a cluster keeps its HA data.
type ZooKeeper struct {
	// Servers are hosts with their ports, and Root is the node above each cluster's own.
	Servers []string
	Root    string
}

// String identifies the place, and is empty for nil.
func (z *ZooKeeper) String() string {
	if z == nil {
		return ""
	}
	return strings.Join(z.Servers, ",") + z.Root
}

const (
	keyQuorum       = "high-availability.zookeeper.quorum"
	keyZooKeeperACL = "high-availability.zookeeper.client.acl"
)

// zooKeeper returns nil unless Stoker may talk to the servers, and can read what Flink writes there. The address is
// a manifest's, so it takes an administrator to allow it.
func (r reader) zooKeeper(allowed []string, needsIt bool) *ZooKeeper {
	if !strings.EqualFold(r.conf.get(keyHA), "zookeeper") {
		return nil
	}
	servers, chroot, _ := strings.Cut(r.conf.get(keyQuorum), "/")
	z := &ZooKeeper{Root: path.Join("/", chroot, cmp.Or(r.conf.get("high-availability.zookeeper.path.root"), "/flink"))}
	for _, server := range splitEscaped(servers, ',') {
		if _, _, err := net.SplitHostPort(server); err != nil {
			server = net.JoinHostPort(server, "2181")
		}
		z.Servers = append(z.Servers, strings.ToLower(server))
	}
	slices.Sort(z.Servers)
	isBarred := func(server string) bool {
		return !slices.ContainsFunc(allowed, func(pattern string) bool { matches, _ := path.Match(pattern, server); return matches })
	}
	const instead = ", so an upgrade cancels the job and restores its retained checkpoint"
	switch {
	case len(z.Servers) == 0:
	case strings.EqualFold(r.conf.get(keyZooKeeperACL), "creator"):
		if needsIt {
			r.findings.Warn(r.conf[keyZooKeeperACL].field, "Stoker cannot read HA data that only its creator may"+instead, "set it to open if that will not do")
		}
	case slices.ContainsFunc(z.Servers, isBarred):
		if needsIt {
			r.findings.Warn(r.conf[keyQuorum].field, "Stoker may not talk to these servers"+instead,
				"ask an administrator to list them in "+operatorPrefix+"zookeeper.allowed-hosts")
		}
	default:
		return z
	}
	return nil
}
