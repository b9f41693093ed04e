package inspect

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/flink"
	"stoker.dev/stoker/internal/spelling"
	"stoker.dev/stoker/internal/view"
)

var errNoKinds = errors.New("this cluster has no CRD of a kind that Stoker serves; check --context, or install the chart")

// JobKinds returns the kinds that a list of jobs holds.
func (c *Cluster) JobKinds(ctx context.Context) ([]*Served, error) {
	all, err := c.Kinds(ctx)
	kinds := slices.DeleteFunc(slices.Clone(all), func(s *Served) bool { return s.IsData || s.Kind == flink.Snapshot })
	if err == nil && len(kinds) == 0 {
		err = errNoKinds
	}
	return kinds, err
}

// Objects reads in pages, and also returns the version to watch from.
func (s *Served) Objects(ctx context.Context, options ...client.ListOption) (objects []*dialect.Object, version string, err error) {
	for next := ""; ; {
		var page dialect.ObjectList
		if err := s.api.List(ctx, &page, append(options, client.Limit(500), client.Continue(next))...); err != nil {
			return nil, "", err
		}
		for i := range page.Items {
			objects = append(objects, &page.Items[i])
		}
		if next = page.Continue; next == "" {
			return objects, page.ResourceVersion, nil
		}
	}
}

// eachKind asks of all at once. A kind that the user may not read is left out and named, unless that goes for all.
func eachKind(kinds []*Served, ask func(*Served) ([]*view.Job, error)) (jobs []*view.Job, unread []string, err error) {
	found, errs := make([][]*view.Job, len(kinds)), make([]error, len(kinds))
	var asking sync.WaitGroup
	for i, kind := range kinds {
		asking.Go(func() { found[i], errs[i] = ask(kind) })
	}
	asking.Wait()
	for i, err := range errs {
		if apierrors.IsForbidden(err) {
			unread = append(unread, kinds[i].CRD())
		} else if client.IgnoreNotFound(err) != nil {
			return nil, nil, err
		}
	}
	if len(unread) == len(kinds) {
		return nil, nil, cmp.Or(errs...)
	}
	return slices.SortedFunc(slices.Values(slices.Concat(found...)), view.Compare), unread, nil
}

// List returns the jobs of a namespace, or with none of all, and the kinds that the user may not list.
func (c *Cluster) List(ctx context.Context, namespace string, options ...client.ListOption) (jobs []*view.Job, unread []string, err error) {
	kinds, err := c.JobKinds(ctx)
	if err != nil {
		return nil, nil, err
	}
	return eachKind(kinds, func(kind *Served) (jobs []*view.Job, err error) {
		objects, _, err := kind.Objects(ctx, slices.Concat(options, []client.ListOption{client.InNamespace(namespace)})...)
		for _, object := range objects {
			jobs = append(jobs, view.Of(kind.Kind, object))
		}
		return jobs, err
	})
}

// Get reads one job.
func (c *Cluster) Get(ctx context.Context, kind *dialect.Kind, namespace, name string) (*view.Job, error) {
	served, err := c.require(ctx, kind)
	if err != nil {
		return nil, err
	}
	object := &dialect.Object{}
	if err := served.api.Get(ctx, client.ObjectKey{Namespace: namespace, Name: name}, object); err != nil {
		return nil, err
	}
	return view.Of(kind, object), nil
}

func (c *Cluster) require(ctx context.Context, kind *dialect.Kind) (*Served, error) {
	served, err := c.Kind(ctx, kind)
	if err == nil && served == nil {
		err = fmt.Errorf("this cluster has no CRD %s; ask an administrator to install Stoker with apis.%s=true", kind.CRD(), kind.API)
	}
	return served, err
}

// answersTo takes what kubectl does, and the name of an API.
func (s *Served) answersTo(word string) bool {
	name, group, isQualified := strings.Cut(strings.ToLower(word), ".")
	return name == s.API || slices.Contains(append([]string{strings.ToLower(s.Kind.Kind), s.Plural}, s.shortNames...), name) &&
		(!isQualified || strings.HasPrefix(s.Group, group) || group == s.Version+"."+s.Group)
}

// Find returns the one job that NAME or KIND/NAME means.
func (c *Cluster) Find(ctx context.Context, namespace, argument string) (*view.Job, error) {
	kinds, name, err := c.candidates(ctx, argument)
	if err != nil {
		return nil, err
	}
	jobs, unread, err := eachKind(kinds, func(kind *Served) ([]*view.Job, error) {
		job, err := c.Get(ctx, kind.Kind, namespace, name)
		if err != nil {
			return nil, err
		}
		return []*view.Job{job}, nil
	})
	switch {
	case err != nil:
		return nil, err
	case len(jobs) == 0:
		return nil, c.notFound(ctx, namespace, name, unread)
	case len(jobs) == 1:
		return jobs[0], nil
	}
	var choices []string
	for _, job := range jobs {
		choices = append(choices, job.Ref())
	}
	return nil, fmt.Errorf("%d jobs in the namespace %s are named %s; write %s", len(jobs), namespace, name, strings.Join(choices, " or "))
}

func (c *Cluster) candidates(ctx context.Context, argument string) (kinds []*Served, name string, err error) {
	word, name, hasKind := strings.Cut(argument, "/")
	if !hasKind {
		name = word
	}
	if len(validation.IsDNS1123Subdomain(name)) > 0 {
		return nil, "", fmt.Errorf("%q is not the name of a job; write NAME or KIND/NAME", argument)
	}
	if kinds, err = c.JobKinds(ctx); err != nil || !hasKind {
		return kinds, name, err
	}
	all, err := c.Kinds(ctx)
	if kinds = slices.DeleteFunc(slices.Clone(all), func(s *Served) bool { return s.IsData || !s.answersTo(word) }); len(kinds) == 0 {
		err = fmt.Errorf("this cluster has no kind of job named %q; leave it out, or write one such as sparkapplication or flinkdeployment", word)
	}
	return kinds, name, err
}

func (c *Cluster) notFound(ctx context.Context, namespace, name string, unread []string) error {
	// This is only for the suggestion.
	jobs, _, _ := c.List(ctx, namespace)
	var names []string
	for _, job := range jobs {
		names = append(names, job.Name)
	}
	problem := fmt.Sprintf("there is no job %s in the namespace %s", name, namespace)
	if len(unread) > 0 {
		problem += ", but you may not read " + strings.Join(unread, ", ")
	}
	return fmt.Errorf("%s; %s", problem, spelling.Or(name, names, "`stoker status -A` lists all"))
}
