// Package apis lists the kinds that Stoker can serve, under the names that --apis takes.
package apis

import (
	"fmt"
	"slices"
	"strings"

	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/dialect/apache"
	"stoker.dev/stoker/internal/dialect/kubeflow"
	"stoker.dev/stoker/internal/dialect/stackable"
	"stoker.dev/stoker/internal/flink"
	"stoker.dev/stoker/internal/schedule"
)

// All returns every kind.
func All() []*dialect.Kind {
	return []*dialect.Kind{
		kubeflow.SparkApplication, schedule.Kind, kubeflow.SparkConnect,
		flink.Deployment, flink.SessionJob, flink.Snapshot, flink.BlueGreen,
		apache.SparkApplication, apache.SparkCluster,
		stackable.SparkApplication, stackable.Template, stackable.SparkHistoryServer, stackable.SparkConnectServer,
	}
}

// Default returns the names of the APIs that are served unless --apis says otherwise.
func Default() []string { return []string{kubeflow.API, flink.API} }

// Select returns the kinds of the named APIs.
func Select(names []string) ([]*dialect.Kind, error) {
	var known []string
	for _, kind := range All() {
		known = append(known, kind.API)
	}
	for _, name := range names {
		if !slices.Contains(known, name) {
			return nil, fmt.Errorf("--apis: there is no API named %q; choose from %s", name, strings.Join(slices.Compact(known), ", "))
		}
	}
	return slices.DeleteFunc(All(), func(kind *dialect.Kind) bool { return !slices.Contains(names, kind.API) }), nil
}
