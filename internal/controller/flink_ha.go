package controller

import (
	"context"
	"errors"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"stoker.dev/stoker/internal/flink/upgrade"
	"stoker.dev/stoker/internal/zookeeper"
)

// observeHA reads a deployment's HA data. A ZooKeeper that does not answer is for the status to show.
func (p *flinkPass) observeHA(ctx context.Context) error {
	if store := p.zooKeeper(); store != nil {
		var err error
		if p.all.crew.away(func() { p.HA, err = store.Read(ctx) }); err != nil {
			p.HASilence = err.Error()
		}
		return nil
	}
	var list corev1.ConfigMapList
	if err := p.live.List(ctx, &list, client.InNamespace(p.object.Namespace), client.MatchingLabels(upgrade.HALabels(p.Name))); err != nil {
		return fmt.Errorf("listing the HA data: %w", err)
	}
	for _, configMap := range list.Items {
		if found, isOurs := upgrade.ReadHAMap(p.Name, &configMap); isOurs {
			p.HA, p.seen.ha = append(p.HA, found), append(p.seen.ha, configMap)
		}
	}
	return nil
}

// zooKeeper returns nil unless the newest attempt keeps its HA data in one that Stoker may talk to.
func (p *flinkPass) zooKeeper() *zookeeper.Cluster {
	if p.seen.zooKeeper == nil {
		if place, id := p.ZooKeeper(); place != nil {
			p.seen.zooKeeper, p.HAStore = &zookeeper.Cluster{ZooKeeper: place, ID: id, Timeout: p.Written.Options.Pace.RequestTimeout}, place.String()
		}
	}
	return p.seen.zooKeeper
}

// removeHA has the job looked at again, since no cache has this data, and so no event comes of it.
func (p *flinkPass) removeHA(ctx context.Context, spent []string) (err error) {
	if len(spent) == 0 {
		return nil
	}
	if store := p.seen.zooKeeper; store != nil {
		if p.all.crew.away(func() { err = store.Remove(ctx, spent) }); err != nil {
			return fmt.Errorf("removing the HA data from ZooKeeper: %w", err)
		}
	}
	for _, configMap := range p.seen.ha {
		if slices.Contains(spent, configMap.Name) {
			err = errors.Join(err, remove(ctx, p.live, &configMap))
		}
	}
	p.again()
	return err
}
