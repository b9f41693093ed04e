package controller

import (
	"context"
	"fmt"
	"io"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/lifecycle"
)

const (
	tailLines = 1000
	tailBytes = 64 << 10
	// The kubelet cuts a log at its end and not at its start, so more is read than is kept.
	readBytes = 4 << 20
	// The verdict waits only briefly for a log, whose node may be gone. The pod's deletion can wait longer.
	verdictPatience, deletionPatience = 2 * time.Second, 10 * time.Second
)

// decide returns the next record. For an attempt that has just failed it first reads the log, which may hold the
// cause, and saves its tail: once the outcome is stored, the pod may go. If that fails, it tries once more before
// a retry deletes the pod. It never holds the job up for longer.
func (p *pass) decide(ctx context.Context) lifecycle.Record {
	facts, before := p.seen.facts, p.stored.Record
	record := lifecycle.Decide(p.plan.Policy, before, facts, p.now)
	number := record.Newest().Number
	if facts.Driver == nil || record.Newest().Outcome != commonv1.OutcomeFailed || record.Newest().LogSecret != "" {
		return record
	}

	var tail string
	switch {
	case before.IsLive(number):
		tail = p.readTail(ctx, facts.Driver, verdictPatience)
		// After an edit that cannot be read, or one that waits, there is no telling what to redact.
		if policy := &p.plan.Policy; p.plan.Confidential != nil && (!policy.Defers || policy.Fingerprint == before.Fingerprint) {
			facts.Error = lifecycle.ErrorLine(facts.Driver, tail, p.plan.Confidential())
		}
		facts.ExecutorFailure = p.executors(&before).LastFailure
		record = lifecycle.Decide(p.plan.Policy, before, facts, p.now)
	case record.IsCleared(number) && !before.IsCleared(number) && record.KeepsLogOf(number):
		tail = p.readTail(ctx, facts.Driver, deletionPatience)
	}
	if tail == "" || !record.KeepsLogOf(number) {
		return record
	}
	mayPass := func(err error) bool { return !apierrors.IsForbidden(err) }
	if err := retry.OnError(retry.DefaultRetry, mayPass, func() (err error) {
		record.Newest().LogSecret, err = p.saveTail(ctx, number, tail)
		return err
	}); err != nil {
		log.FromContext(ctx).Error(err, "Cannot keep the failed driver's log")
	}
	return record
}

// readTail returns what it can get, which for a pod that never ran or a node that is gone is nothing.
func (p *pass) readTail(ctx context.Context, driver *lifecycle.Driver, patience time.Duration) string {
	if !p.options.LogTails {
		return ""
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	options := &corev1.PodLogOptions{Container: driver.Container, TailLines: new(int64(tailLines)), LimitBytes: new(int64(readBytes))}
	stream, err := p.core.Pods(p.job.Namespace).GetLogs(p.stored.Record.Newest().DriverPod, options).Stream(ctx)
	if err != nil {
		log.FromContext(ctx).Info("The failed driver has no log to keep", "because", err.Error())
		return ""
	}
	defer stream.Close()
	text, err := io.ReadAll(io.LimitReader(stream, readBytes))
	// A log that is cut short lacks just what matters. Of one that is gone, the kubelet says so in its place.
	if err != nil || strings.HasPrefix(string(text), "unable to retrieve container logs") {
		return ""
	}
	return string(text[max(0, len(text)-tailBytes):])
}

// saveTail puts the tail in a Secret, which fewer may read than a log. An empty ConfigMap owns that, and is deleted in
// its place, so the operator needs no right to read or delete any Secret.
func (p *pass) saveTail(ctx context.Context, attempt int32, tail string) (string, error) {
	meta := p.kind.Meta(p.job, attempt)
	meta.Name = fmt.Sprintf("%s-log-%d-%.8s", p.job.Name, attempt, p.job.UID)
	meta.Labels[commonv1.LabelLogTail] = "true"
	handle := &corev1.ConfigMap{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "ConfigMap"}, ObjectMeta: *meta.DeepCopy()}
	if err := create(ctx, p.live, p.job, handle); err != nil {
		return "", err
	}
	meta.OwnerReferences = []metav1.OwnerReference{{APIVersion: "v1", Kind: "ConfigMap", Name: handle.Name, UID: handle.UID}}
	secret := &corev1.Secret{ObjectMeta: meta, Type: "stoker.dev/log-tail", Immutable: new(true), Data: map[string][]byte{"log": []byte(tail)}}
	if err := client.IgnoreAlreadyExists(p.live.Create(ctx, secret)); err != nil {
		return "", err
	}
	return meta.Name, nil
}
