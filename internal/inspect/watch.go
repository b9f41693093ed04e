package inspect

import (
	"context"
	"fmt"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/watch"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/view"
)

// Change is what a watch tells. With no field set, it says that the connection is back.
type Change struct {
	// IsAll says that Jobs replaces all that was known. Otherwise it holds at most one, which IsGone if it was deleted.
	Jobs          []*view.Job
	IsAll, IsGone bool
	// Err says that the connection is lost. The watch goes on trying.
	Err error
}

// tryAgain is the wait before anything is asked for a second time.
const tryAgain = 500 * time.Millisecond

// pause reports whether the context has outlived that wait.
func pause(ctx context.Context) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(tryAgain):
		return true
	}
}

// Watch tells of a kind's resources until the context ends or the user is refused. It goes on from where a dropped
// watch has stopped, and lists anew only if the API server has forgotten that.
func (s *Served) Watch(ctx context.Context, tell func(Change), options ...client.ListOption) error {
	for version := ""; ; {
		var err error
		if version == "" {
			version, err = s.tellAll(ctx, tell, options)
		} else {
			// client-go gives an empty watch and no error where a balancer drops the connection. A list fails.
			err = s.api.List(ctx, &dialect.ObjectList{}, (&client.ListOptions{Limit: 1}).ApplyOptions(options))
		}
		if err == nil {
			version, err = s.tellChanges(ctx, version, tell, options)
		}
		switch {
		case apierrors.IsForbidden(err), apierrors.IsUnauthorized(err):
			return err
		case apierrors.IsResourceExpired(err), apierrors.IsGone(err):
			version = ""
		case err != nil && ctx.Err() == nil:
			tell(Change{Err: err})
		}
		if !pause(ctx) {
			return context.Cause(ctx)
		}
	}
}

func (s *Served) tellAll(ctx context.Context, tell func(Change), options []client.ListOption) (string, error) {
	objects, version, err := s.Objects(ctx, options...)
	if err != nil {
		return "", err
	}
	all := Change{IsAll: true}
	for _, object := range objects {
		all.Jobs = append(all.Jobs, view.Of(s.Kind, object))
	}
	tell(all)
	return version, nil
}

func (s *Served) tellChanges(ctx context.Context, version string, tell func(Change), options []client.ListOption) (string, error) {
	from := &client.ListOptions{Raw: &metav1.ListOptions{ResourceVersion: version, AllowWatchBookmarks: true}}
	watcher, err := s.api.Watch(ctx, &dialect.ObjectList{}, from.ApplyOptions(options))
	if err != nil {
		return version, err
	}
	defer watcher.Stop()
	tell(Change{})
	for event := range watcher.ResultChan() {
		object, isJob := event.Object.(*dialect.Object)
		if !isJob {
			return version, apierrors.FromObject(event.Object)
		}
		if version = object.ResourceVersion; event.Type != watch.Bookmark {
			tell(Change{Jobs: []*view.Job{view.Of(s.Kind, object)}, IsGone: event.Type == watch.Deleted})
		}
	}
	return version, nil
}

// Await shows each version of a job to isDone, and returns the first that passes. It calls lost once for each outage.
func (c *Cluster) Await(ctx context.Context, job *view.Job, isDone func(*view.Job) bool, lost func(error)) (last *view.Job, err error) {
	served, err := c.require(ctx, job.Type)
	if err != nil || isDone(job) {
		return job, err
	}
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	last, hasPassed, isLost := job, false, false
	err = served.Watch(ctx, func(change Change) {
		if change.Err != nil && !isLost {
			lost(c.Explain(change.Err))
		}
		if isLost = change.Err != nil; ctx.Err() != nil || len(change.Jobs) == 0 && !change.IsAll {
			return
		}
		isSame := len(change.Jobs) == 1 && change.Jobs[0].Object.UID == job.Object.UID
		if isSame {
			// One that is deleted as it ends still tells how.
			last = change.Jobs[0]
			hasPassed = isDone(last)
		}
		if hasPassed || !isSame || change.IsGone {
			stop(fmt.Errorf("%s was deleted while it was %s", job.Name, last.State))
		}
	}, client.InNamespace(job.Namespace), client.MatchingFields{"metadata.name": job.Name})
	if hasPassed {
		return last, nil
	}
	return last, err
}
