package controller

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/log"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/finding"
	"stoker.dev/stoker/internal/lifecycle"
	"stoker.dev/stoker/internal/metrics"
)

// store is the one place where a status is written. It writes nothing if nothing has changed, fails if the job
// has, and announces only what has been stored.
func (p *pass) store(ctx context.Context, record lifecycle.Record) error {
	report := dialect.Report{Record: record, ObservedGeneration: p.job.Generation, Executors: p.executors(&record)}
	notes := lifecycle.Notes{
		Generation: p.job.Generation, Warnings: p.specWarnings(),
		MissingPermissions: p.missingPermissions(ctx, &record), Executors: p.executorTrouble(ctx, &record, report.Executors),
	}
	notes.Warnings = strings.TrimSpace(p.addAddresses(ctx, &report) + " " + notes.Warnings)
	if driver := p.seen.facts.Driver; p.plan.Policy.Serves && record.HasDriver() && driver != nil {
		if report.Server.PodIP = driver.IP; !driver.Ready {
			notes.Unready = "the server runs, and takes no connections"
		}
	}
	report.Conditions = lifecycle.Conditions(p.stored.Conditions, p.plan.Policy, record, notes, p.now)
	if equality.Semantic.DeepEqual(report, p.stored) {
		return nil
	}

	status, err := p.resource.Status(report, p.moment(&record))
	if err != nil {
		return fmt.Errorf("encoding the status: %w", err)
	}
	began := time.Now()
	update, err := p.writeStatus(ctx, p.job, status)
	if err != nil {
		return err
	}
	p.throttle.hear(time.Since(began))

	before := p.stored
	p.job, p.stored, p.confirmed = update, report, true
	p.report(ctx, before)
	return nil
}

// specWarnings stay as they are stored while the plan lacks what the job refers to.
func (p *pass) specWarnings() string {
	if !p.isUnresolved && (!p.stored.Record.HasDriver() || p.plan.Findings.Summary(finding.Missing) == "") {
		return p.plan.Warnings()
	}
	return cmp.Or(meta.FindStatusCondition(p.stored.Conditions, commonv1.ConditionSpecWarnings), &metav1.Condition{}).Message
}

func (p *pass) moment(record *lifecycle.Record) dialect.Moment {
	moment := dialect.Moment{Now: p.now, Stored: p.job.Status}
	if at := slices.IndexFunc(p.seen.pods, func(pod *corev1.Pod) bool { return pod.UID == record.Newest().DriverUID }); at >= 0 {
		moment.Driver = &p.seen.pods[at].Status
	}
	return moment
}

// addAddresses makes sure of what leads to the driver, and returns what is wrong with that.
func (p *pass) addAddresses(ctx context.Context, report *dialect.Report) string {
	var ofUI, ofServer string
	report.Server.Service, ofServer = p.exposeServer(ctx)
	switch was, record := &p.stored.Record, &report.Record; {
	case lifecycle.ActionsFor(p.plan.Policy, *record, p.seen.facts.Driver, p.now).ExposeUI:
		report.UI, ofUI = p.expose(ctx)
	case !was.Newest().Adopted:
	case was.HasDriver() && !record.HasDriver():
		p.clearLegacy(ctx)
	case was.IsFinished() && record.IsFinished():
		// It had ended when it was adopted, and stays as it stood.
		report.UI = p.stored.UI
	}
	return ofServer + ofUI
}

func (p *pass) forMetrics() *metrics.Job {
	job := &metrics.Job{Object: p.job, Kind: p.kind, Report: &p.stored, ExecutorLabels: p.job.Labels}
	if objects := p.plan.Objects; objects != nil && objects.Executor != nil {
		job.ExecutorLabels = objects.Members[len(objects.Members)-1].Labels
	}
	return job
}

func (p *pass) report(ctx context.Context, before dialect.Report) {
	record := &p.stored.Record
	if record.Phase != before.Record.Phase || record.Reason != before.Record.Reason {
		log.FromContext(ctx).Info("Job moved on", "phase", record.Phase, "reason", record.Reason, "attempt", record.Newest().Number)
	}
	count(p.kind, &before.Record, record)
	p.options.Jobs.Count(p.forMetrics(), &before)
	p.announce(p.job, p.resource.Events(before, p.stored))
}
