package controller

import (
	"context"
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/lifecycle"
)

// store is the one place where a status is written. It writes nothing if nothing has changed, fails if the job
// has, and announces only what has been stored.
func (p *pass) store(ctx context.Context, record lifecycle.Record) error {
	report := dialect.Report{Record: record, ObservedGeneration: p.job.Generation, Executors: p.executors(&record)}
	notes := lifecycle.Notes{
		Generation: p.job.Generation, Warnings: p.plan.Warnings(),
		MissingPermissions: p.missingPermissions(ctx, &record), Executors: p.executorTrouble(ctx, &record, report.Executors),
	}
	if lifecycle.ActionsFor(p.plan.Policy, record, p.seen.facts.Driver, p.now).ExposeUI {
		var trouble string
		report.UI, trouble = p.exposeUI(ctx)
		notes.Warnings = strings.TrimSpace(trouble + " " + notes.Warnings)
	}
	report.Conditions = lifecycle.Conditions(p.stored.Conditions, p.plan.Policy, record, notes, p.now)
	if equality.Semantic.DeepEqual(report, p.stored) {
		return nil
	}

	// The status subresource ignores all else, so the spec need not travel.
	update := &dialect.Object{ObjectMeta: metav1.ObjectMeta{
		Namespace: p.job.Namespace, Name: p.job.Name, UID: p.job.UID, ResourceVersion: p.job.ResourceVersion,
	}}
	var err error
	if update.Status, err = p.resource.Status(report); err != nil {
		return fmt.Errorf("encoding the status: %w", err)
	}
	if err := p.live.Status().Update(ctx, update); apierrors.IsConflict(err) || apierrors.IsNotFound(err) {
		return errStale
	} else if err != nil {
		return fmt.Errorf("writing the status: %w", err)
	}
	p.written.remember(update)

	before := p.stored
	p.job, p.stored, p.confirmed = update, report, true
	p.report(ctx, before)
	return nil
}

func (p *pass) report(ctx context.Context, before dialect.Report) {
	record := &p.stored.Record
	if record.Phase != before.Record.Phase || record.Reason != before.Record.Reason {
		log.FromContext(ctx).Info("Job moved on", "phase", record.Phase, "reason", record.Reason, "attempt", record.Newest().Number)
	}
	count(p.kind, &before.Record, record)
	p.announce(p.job, p.resource.Events(before, p.stored))
}
