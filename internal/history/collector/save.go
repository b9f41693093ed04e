package collector

import (
	"context"
	"errors"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"stoker.dev/stoker/internal/history/store"
)

const (
	// saveInterval is how long a change may wait. Urgent changes wait for batchDelay, so that a burst shares its writes.
	saveInterval = 5 * time.Second
	batchDelay   = 100 * time.Millisecond
	// accountingInterval is how often the usage of running pods is saved.
	accountingInterval = time.Minute
	retentionInterval  = time.Minute
	// databaseTimeout turns a database that hangs into one that fails.
	databaseTimeout = 30 * time.Second
	// retentionTimeout does the same for one round of deletions. The next round goes on where that one has stopped.
	retentionTimeout = 30 * time.Minute
	maxBatchSize     = 200
	// maxUnsavedRuns bounds the memory while the database is down. Beyond it, runs whose resources are gone are lost.
	maxUnsavedRuns = 10_000
)

func (c *Collector) saveContinually(ctx context.Context) {
	saves, accounting := c.Clock.NewTicker(saveInterval), c.Clock.NewTicker(accountingInterval)
	defer saves.Stop()
	defer accounting.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-accounting.C():
			c.markActiveRunsChanged(time.Hour)
		case <-saves.C():
		case <-c.saveSoon:
			c.Clock.Sleep(batchDelay)
		}
		// The runs stay marked after an error, which the health shows.
		_ = c.saveChangedRuns(ctx)
	}
}

// markActiveRunsChanged marks the runs whose usage grows with time, and the other runs that have not ended and were
// last saved longer ago than maxAge. That time stands for their end if they are deleted while no server runs.
func (c *Collector) markActiveRunsChanged(maxAge time.Duration) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	for _, run := range c.runsByName {
		if run.Ended.IsZero() && run.lastSeen.IsZero() && c.Clock.Since(run.Observed) >= maxAge {
			c.markChanged(run, false)
		}
	}
	for _, pod := range c.pods {
		if pod.isListed && pod.run.FindPod(pod.uid).Released.IsZero() {
			c.markChanged(pod.run, false)
		}
	}
}

// saveChangedRuns saves the runs that are marked now.
func (c *Collector) saveChangedRuns(ctx context.Context) error {
	c.saving.Lock()
	defer c.saving.Unlock()
	c.mutex.Lock()
	changed := c.changedRuns.UnsortedList()
	c.mutex.Unlock()

	var err error
	for ; len(changed) > 0 && err == nil; changed = changed[min(len(changed), maxBatchSize):] {
		err = c.health.report(ctx, database, c.saveBatch(ctx, changed[:min(len(changed), maxBatchSize)]))
	}

	c.mutex.Lock()
	defer c.mutex.Unlock()
	for run := range c.changedRuns {
		if err != nil && len(c.changedRuns) > maxUnsavedRuns && run.IsSettled() {
			c.changedRuns.Delete(run)
			delete(c.runs, run.ID)
			c.health.droppedRuns.Inc()
		}
	}
	c.health.unsavedRuns.Set(float64(len(c.changedRuns)))
	return err
}

func (c *Collector) saveBatch(ctx context.Context, runs []*trackedRun) error {
	encodedRuns, err := c.encodeRuns(runs)
	if err == nil {
		ctx, cancel := context.WithTimeout(ctx, databaseTimeout)
		defer cancel()
		err = c.Runs.Save(ctx, encodedRuns...)
	}

	c.mutex.Lock()
	defer c.mutex.Unlock()
	for _, run := range runs {
		switch {
		case err != nil:
			c.markChanged(run, false)
		case run.IsSettled() && !c.changedRuns.Has(run):
			delete(c.runs, run.ID)
		}
	}
	return err
}

func (c *Collector) encodeRuns(runs []*trackedRun) (encodedRuns []*store.EncodedRun, errs error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	for _, run := range runs {
		c.changedRuns.Delete(run)
		if !run.isExpired {
			encoded, err := store.EncodeRun(run.Run, c.accountingTime(run))
			encodedRuns, errs = append(encodedRuns, encoded), errors.Join(errs, err)
		}
	}
	return encodedRuns, errs
}

// accountingTime returns until when a run's pods are known to have existed.
func (c *Collector) accountingTime(run *trackedRun) time.Time {
	for _, recorded := range run.Pods {
		if pod := c.pods[recorded.UID]; pod != nil && !pod.isListed {
			return pod.lastSeen
		}
	}
	return c.Clock.Now()
}

// applyRetention deletes what the retention no longer keeps.
func (c *Collector) applyRetention(ctx context.Context) {
	deleteCtx, cancel := context.WithTimeout(ctx, retentionTimeout)
	defer cancel()
	_ = c.health.report(ctx, expiry, c.deleteExpired(deleteCtx))
}

func (c *Collector) deleteExpired(ctx context.Context) error {
	for {
		expired, err := c.Runs.Expired(ctx, &c.Retention, c.Clock.Now())
		if err != nil {
			return err
		}
		if len(expired) == 0 {
			break
		}
		if err := c.deleteRuns(ctx, expired); err != nil {
			return err
		}
	}
	size, err := c.Runs.Size(ctx)
	c.health.storedBytes.Set(float64(size))
	return errors.Join(err, c.Runs.DeleteOldUsage(ctx, &c.Retention, c.Clock.Now()), c.Runs.UpdateStatistics(ctx))
}

// deleteRuns deletes the logs first, so that no log is left without a record that leads to it.
func (c *Collector) deleteRuns(ctx context.Context, ids []types.UID) error {
	c.saving.Lock()
	c.stopRecording(ids)
	c.saving.Unlock()

	for _, id := range ids {
		run, err := c.Runs.Get(ctx, id)
		if err != nil {
			return err
		}
		for _, log := range run.Logs {
			if err := c.Logs.Delete(ctx, id, log); err != nil {
				return err
			}
		}
	}
	return c.Runs.Delete(ctx, ids)
}

// stopRecording keeps expired runs whose resources still exist from being saved again.
func (c *Collector) stopRecording(ids []types.UID) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	for _, id := range ids {
		if run := c.runs[id]; run != nil {
			for _, cancel := range run.cancelCopy {
				cancel()
			}
			run.isExpired, run.Logs = true, nil
			c.markChanged(run, false)
		}
	}
}
