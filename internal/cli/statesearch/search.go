// Package statesearch finds a Flink job's newest checkpoint or savepoint in the job's storage, for `stoker restore`.
// The search runs with the permissions of the user who runs the command. The operator never uses this package.
package statesearch

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"stoker.dev/stoker/api/flink/v1beta1"
)

// ErrNoState says that the job has neither a complete checkpoint nor a savepoint that it started from.
var ErrNoState = errors.New("the job has no checkpoint or savepoint to restore")

// Result is the newest state of a job.
type Result struct {
	Path string
	// Explanation says why the path is the newest state.
	Explanation string
	// IsLastStart is true if the job has no complete checkpoint, so that the path is what the job last started from.
	IsLastStart bool
}

// Newest returns the newest state that a restore point describes. It never guesses: any listing that fails is an error.
func Newest(ctx context.Context, storage Lister, point v1beta1.RestorePoint) (Result, error) {
	if path := point.ExactPath(); path != "" {
		return Result{Path: path, Explanation: "Stoker recorded this path when the job stopped"}, nil
	}
	if point.From == v1beta1.FromEmpty {
		return Result{}, ErrNoState
	}

	checkpoint, err := newestCheckpoint(ctx, storage, point.CheckpointDirectory)
	if err != nil {
		return Result{}, fmt.Errorf("listing %s failed: %w", point.CheckpointDirectory, err)
	}
	savepointDirectory, savepointNamePrefix := splitPath(point.SavepointPrefix)
	savepoint, err := newestSavepoint(ctx, storage, savepointDirectory, savepointNamePrefix)
	if err != nil {
		return Result{}, fmt.Errorf("listing %s failed: %w", savepointDirectory, err)
	}

	switch {
	case savepoint != nil && (checkpoint == nil || savepoint.Completed.After(checkpoint.Completed)):
		return Result{
			Path:        savepointDirectory + savepoint.Name,
			Explanation: "this savepoint is newer than every complete checkpoint",
		}, nil
	case savepoint != nil && savepoint.Completed.Equal(checkpoint.Completed):
		return Result{}, fmt.Errorf(
			"the savepoint %s%s and the checkpoint %s have the same modification time, so either may be the newer one",
			savepointDirectory, savepoint.Name, checkpoint.Name)
	case checkpoint != nil:
		return Result{
			Path:        strings.TrimRight(point.CheckpointDirectory, "/") + "/" + checkpoint.Name,
			Explanation: "this is the highest chk-N that has a _metadata file",
		}, nil
	case point.CheckpointDirectory == "":
		return Result{}, errors.New("the job's checkpoint directory is not known")
	case point.Path == "":
		return Result{}, fmt.Errorf("%w: %s has no complete checkpoint", ErrNoState, point.CheckpointDirectory)
	}
	explanation := "the job last started from this path, and " + point.CheckpointDirectory +
		" has no complete checkpoint"
	return Result{Path: point.Path, Explanation: explanation, IsLastStart: true}, nil
}

// newestCheckpoint returns the complete checkpoint with the highest number, or nil.
func newestCheckpoint(ctx context.Context, storage Lister, directory string) (*Snapshot, error) {
	if directory == "" {
		return nil, nil
	}
	snapshots, err := storage.List(ctx, directory, checkpointPrefix)
	if err != nil {
		return nil, err
	}
	var newest *Snapshot
	highestNumber := int64(-1)
	for i, snapshot := range snapshots {
		if number := checkpointNumber(snapshot.Name); number > highestNumber {
			newest, highestNumber = &snapshots[i], number
		}
	}
	return newest, nil
}

// newestSavepoint returns the savepoint with that prefix that was completed last, or nil.
func newestSavepoint(ctx context.Context, storage Lister, directory, prefix string) (*Snapshot, error) {
	if directory == "" {
		return nil, nil
	}
	snapshots, err := storage.List(ctx, directory, prefix)
	if err != nil || len(snapshots) == 0 {
		return nil, err
	}
	newest := slices.MaxFunc(snapshots, func(a, b Snapshot) int { return a.Completed.Compare(b.Completed) })
	return &newest, nil
}
