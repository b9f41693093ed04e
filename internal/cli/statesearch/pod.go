package statesearch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"stoker.dev/stoker/internal/cli/helperpod"
	"stoker.dev/stoker/internal/flink/resources"
	"stoker.dev/stoker/internal/kube/podsecurity"
)

// PodLister lists file: directories from a short-lived pod that has the volumes of a Flink cluster.
type PodLister struct {
	helperpod.Runner
	// Cluster holds the objects of the job's cluster. It is nil if no valid spec of that cluster is known.
	Cluster *resources.Objects
	// Owner is the job's resource. If the command is killed before it deletes the pod, Kubernetes garbage-collects the
	// pod with its owner.
	Owner metav1.OwnerReference
}

// List implements Lister.
func (l *PodLister) List(ctx context.Context, directory, prefix string) ([]Snapshot, error) {
	if l.Cluster == nil {
		return nil, errors.New("the image and volumes of the job's cluster are not known, " +
			"because the cluster's FlinkDeployment is missing or invalid")
	}
	parsed, _ := parseLocation(directory)
	pod := l.newPod(parsed.path, prefix)
	deletePod, err := l.Create(ctx, pod, podsecurity.FlinkUserID)
	defer deletePod()
	if err != nil {
		return nil, fmt.Errorf("the pod that lists the directory was not created: %w", err)
	}

	l.Report("listing " + directory + " from the pod " + pod.Name)
	state, err := l.AwaitContainer(ctx, pod.Name, listContainer, helperpod.HasEnded)
	if err != nil {
		return nil, err
	}

	output, err := l.Pods.GetLogs(pod.Name, &corev1.PodLogOptions{Container: listContainer}).Do(ctx).Raw()
	if exit := state.Terminated; exit.ExitCode != 0 {
		lines := strings.Split(strings.TrimSpace(string(output)), "\n")
		details := cmp.Or(exit.Message, lines[len(lines)-1], exit.Reason)
		return nil, fmt.Errorf("the pod exited with code %d: %s", exit.ExitCode, details)
	}
	if err != nil {
		return nil, fmt.Errorf("the log of the pod %s cannot be read: %w", pod.Name, err)
	}
	return parseListing(string(output))
}

// parseListing parses the output of listScript.
func parseListing(output string) ([]Snapshot, error) {
	lines := strings.Split(strings.TrimSpace(output), "\n")
	if lines[len(lines)-1] != endOfListing {
		return nil, errors.New("the pod's log ends before the listing does")
	}
	var snapshots []Snapshot
	for _, line := range lines {
		entry, isEntry := strings.CutPrefix(line, "complete ")
		if !isEntry {
			continue
		}
		// A checkpoint often completes within a second of a savepoint, so the fraction of a second matters.
		// Some versions of stat print no time zone.
		modified, name, _ := strings.Cut(entry, "|")
		completed, err := time.Parse(time.DateTime, strings.TrimSuffix(modified, " +0000"))
		if err != nil {
			return nil, fmt.Errorf("the pod printed %q where a time was expected", modified)
		}
		snapshots = append(snapshots, Snapshot{Name: name, Completed: completed})
	}
	return snapshots, nil
}
