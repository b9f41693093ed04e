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
	// logPatience is short, since the verdict waits for the log and the node may be gone.
	logPatience = 2 * time.Second
)

// decide returns the next record. For an attempt that has just failed it first reads the log, which may hold the
// cause, and saves its tail: once the outcome is stored, the pod may go.
func (p *pass) decide(ctx context.Context) (lifecycle.Record, error) {
	facts, before := p.seen.facts, p.stored.Record
	record := lifecycle.Decide(p.plan.Policy, before, facts, p.now)
	if facts.Driver == nil || !before.IsLive(record.Newest().Number) || record.Newest().Outcome != commonv1.OutcomeFailed {
		return record, nil
	}

	tail := p.readTail(ctx, facts.Driver)
	// After an edit that cannot be read, there is no telling what to redact.
	if p.plan.Confidential != nil {
		facts.Error = lifecycle.ErrorLine(facts.Driver, tail, p.plan.Confidential())
	}
	facts.ExecutorFailure = p.executors(&before).LastFailure
	record = lifecycle.Decide(p.plan.Policy, before, facts, p.now)
	if attempt := record.Newest(); tail != "" && record.KeepsLogOf(attempt.Number) {
		switch name, err := p.saveTail(ctx, attempt.Number, tail); {
		case err == nil:
			attempt.LogSecret = name
		// A quota or a policy may refuse it for ever, and the job must go on.
		case apierrors.IsForbidden(err), apierrors.IsInvalid(err), apierrors.IsBadRequest(err), apierrors.IsAlreadyExists(err):
			log.FromContext(ctx).Error(err, "Cannot keep the failed driver's log")
		default:
			return record, fmt.Errorf("keeping the failed driver's log: %w", err)
		}
	}
	return record, nil
}

// readTail returns what it can get, which for a pod that never ran or a node that is gone is nothing.
func (p *pass) readTail(ctx context.Context, driver *lifecycle.Driver) string {
	if !p.options.LogTails {
		return ""
	}
	ctx, cancel := context.WithTimeout(ctx, logPatience)
	defer cancel()
	options := &corev1.PodLogOptions{Container: driver.Container, TailLines: new(int64(tailLines)), LimitBytes: new(int64(readBytes))}
	stream, err := p.core.Pods(p.job.Namespace).GetLogs(p.stored.Record.Newest().DriverPod, options).Stream(ctx)
	if err != nil {
		log.FromContext(ctx).Info("The failed driver has no log to keep", "because", err.Error())
		return ""
	}
	defer stream.Close()
	text, _ := io.ReadAll(io.LimitReader(stream, readBytes))
	// The kubelet says so in place of the log, with no error.
	if strings.HasPrefix(string(text), "unable to retrieve container logs") {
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
	if err := p.create(ctx, handle); err != nil {
		return "", err
	}
	meta.OwnerReferences = []metav1.OwnerReference{{APIVersion: "v1", Kind: "ConfigMap", Name: handle.Name, UID: handle.UID}}
	secret := &corev1.Secret{ObjectMeta: meta, Type: "stoker.dev/log-tail", Immutable: new(true), Data: map[string][]byte{"log": []byte(tail)}}
	return meta.Name, client.IgnoreAlreadyExists(p.live.Create(ctx, secret))
}
