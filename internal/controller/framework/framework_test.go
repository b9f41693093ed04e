package framework

import (
	"context"
	"errors"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/kinds"
)

var widgetKind = &kinds.Type{
	GroupVersionKind: schema.GroupVersionKind{Group: "example.com", Version: "v1", Kind: "Widget"},
	Plural:           "widgets",
}

// fakeAPI records each request, and has one version of one resource.
type fakeAPI struct {
	client.Client
	version  string
	requests []string
}

func (a *fakeAPI) Get(_ context.Context, _ client.ObjectKey, object client.Object, _ ...client.GetOption) error {
	a.requests = append(a.requests, "get")
	object.SetResourceVersion(a.version)
	return nil
}

func (a *fakeAPI) Create(context.Context, client.Object, ...client.CreateOption) error {
	a.requests = append(a.requests, "create")
	return nil
}

func (a *fakeAPI) Delete(context.Context, client.Object, ...client.DeleteOption) error {
	a.requests = append(a.requests, "delete")
	return nil
}

func writerFor(api client.Client, resource *kinds.Object) *Writer {
	kindClient := &KindClient{LiveClient: &LiveClient{Kind: widgetKind, Live: api, api: api}}
	return kindClient.newWriter(&Resource{Object: resource, client: kindClient})
}

func widgetAt(version string) *kinds.Object {
	return &kinds.Object{ObjectMeta: metav1.ObjectMeta{Namespace: "jobs", Name: "pi", UID: "1", ResourceVersion: version}}
}

func TestWriterConfirmsTheResourceOnceBeforeItWrites(t *testing.T) {
	for name, c := range map[string]struct {
		cachedVersion string
		wasWritten    bool
		wantRequests  string
		wantErr       error
	}{
		"the resource is current":    {cachedVersion: "2", wantRequests: "get create delete"},
		"the resource is stale":      {cachedVersion: "1", wantRequests: "get", wantErr: ErrStale},
		"the status was just stored": {cachedVersion: "1", wasWritten: true, wantRequests: "create delete"},
	} {
		api := &fakeAPI{version: "2"}
		writer := writerFor(api, widgetAt(c.cachedVersion))
		if c.wasWritten {
			_ = writer.resource.afterWrite(widgetAt("2"), nil)
		}
		createErr, deleteErr := writer.Create(t.Context(), &corev1.Pod{}), writer.Delete(t.Context(), &corev1.Pod{})
		requests := strings.Join(api.requests, " ")
		if requests != c.wantRequests || !errors.Is(createErr, c.wantErr) || !errors.Is(deleteErr, c.wantErr) {
			t.Errorf("%s: got %q, %v and %v, want %q and %v", name, requests, createErr, deleteErr, c.wantRequests, c.wantErr)
		}
	}
}

func TestDeletionIsRepeatedOnlyIfItWasCutShort(t *testing.T) {
	deleted := func(gracePeriod int64, finalizers ...string) metav1.ObjectMeta {
		return metav1.ObjectMeta{
			DeletionTimestamp:          new(metav1.Now()),
			DeletionGracePeriodSeconds: &gracePeriod,
			Finalizers:                 finalizers,
		}
	}
	for name, c := range map[string]struct {
		metadata metav1.ObjectMeta
		want     int
	}{
		"not deleted":             {metav1.ObjectMeta{}, 1},
		"within its grace period": {deleted(30), 0},
		"with a finalizer":        {deleted(0, "example.com/keep"), 0},
		"cut short":               {deleted(0), 1},
	} {
		api := &fakeAPI{}
		err := NewUnconfirmedWriter(api, api).Delete(t.Context(), &corev1.Pod{ObjectMeta: c.metadata})
		if err != nil || len(api.requests) != c.want {
			t.Errorf("%s: %d deletions and the error %v, want %d", name, len(api.requests), err, c.want)
		}
	}
}

func TestOwnWriteIsKeptOnlyUntilTheCacheHasIt(t *testing.T) {
	var written ownWrites
	written.remember(widgetAt("10"))
	written.forgetIfCached(widgetAt("9"))
	if got := written.newest(client.ObjectKeyFromObject(widgetAt("9")), widgetAt("9")).ResourceVersion; got != "10" {
		t.Errorf("beside an older cache the resource has the version %s, want 10", got)
	}
	written.forgetIfCached(widgetAt("10"))
	if len(written.resources) > 0 {
		t.Errorf("kept %v beside a cache that has it", written.resources)
	}
}

func TestWhichExistingObjectsAnAttemptMayShare(t *testing.T) {
	owner, files := widgetAt("1"), map[string]string{"a.conf": "1"}
	ofAnotherJob := metav1.ObjectMeta{Labels: map[string]string{commonv1.LabelKind: "widget"}}
	for name, c := range map[string]struct {
		stored client.Object
		want   bool
	}{
		"someone else's PersistentVolumeClaim": {&corev1.PersistentVolumeClaim{}, true},
		"an earlier attempt's PersistentVolumeClaim": {
			&corev1.PersistentVolumeClaim{ObjectMeta: widgetKind.ChildMeta(owner, 1)}, false,
		},
		"a ConfigMap with the same files": {&corev1.ConfigMap{Data: files}, true},
		"a ConfigMap with other files":    {&corev1.ConfigMap{Data: map[string]string{"a.conf": "2"}}, false},
		"another job's ConfigMap":         {&corev1.ConfigMap{ObjectMeta: ofAnotherJob, Data: files}, false},
		"a Service":                       {&corev1.Service{}, false},
	} {
		if got := isShareable(c.stored, owner, files); got != c.want {
			t.Errorf("%s: got %t", name, got)
		}
	}
}

// neverFilled is a cache that never syncs.
type neverFilled struct{ cache.Cache }

func (neverFilled) Start(ctx context.Context) error { <-ctx.Done(); return nil }

func (neverFilled) WaitForCacheSync(ctx context.Context) bool { <-ctx.Done(); return false }

func TestCacheThatNeverFillsIsGivenUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		hasStopped := false
		group := &Group{Config: &Config{CacheSyncTimeout: time.Minute}}
		err := group.Run(t.Context(), func(_ context.Context, group *Group) error {
			group.caches = append(group.caches, neverFilled{})
			group.OnStop(func() { hasStopped = true })
			return nil
		})
		if !errors.Is(err, context.DeadlineExceeded) || !hasStopped {
			t.Errorf("got %v, and stopped is %t", err, hasStopped)
		}
	})
}
