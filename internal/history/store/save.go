package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"maps"
	"time"

	"stoker.dev/stoker/internal/history"
	"stoker.dev/stoker/internal/history/advice"
)

// EncodedRun is a version of a run that is ready to be saved. It shares nothing that changes with the run.
type EncodedRun struct {
	summary history.Summary
	record  []byte
	usage   history.UsageByDay
	// facts is nil for a run that advice cannot use.
	facts     *advice.Facts
	logBytes  int64
	isSettled bool
}

// EncodeRun accounts for the run's usage until now, and encodes the run.
func EncodeRun(run *history.Run, now time.Time) (*EncodedRun, error) {
	usage := run.Account(now)
	record, err := json.Marshal(run)
	return &EncodedRun{
		summary: run.Summary, record: record, usage: usage, logBytes: run.LogBytes(), isSettled: run.IsSettled(),
		facts: advice.FactsOf(run),
	}, err
}

// Save stores all the runs, or none of them. Saving a version twice has the same result as saving it once.
func (s *Store) Save(ctx context.Context, encodedRuns ...*EncodedRun) error {
	sqlTx, err := s.db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer sqlTx.Rollback() //nolint:errcheck // After a commit there is nothing to roll back.

	tx := &transaction{Tx: sqlTx, prepared: map[string]*sql.Stmt{}}
	for _, encoded := range encodedRuns {
		if err := tx.save(ctx, encoded); err != nil {
			return err
		}
	}
	return tx.Commit()
}

// transaction prepares each of its statements once. The end of the transaction closes them.
type transaction struct {
	*sql.Tx
	prepared map[string]*sql.Stmt
	// err is the first error of exec. After an error, exec does nothing.
	err error
}

func (tx *transaction) prepare(ctx context.Context, query string) *sql.Stmt {
	if tx.err == nil && tx.prepared[query] == nil {
		tx.prepared[query], tx.err = tx.PrepareContext(ctx, query)
	}
	return tx.prepared[query]
}

func (tx *transaction) exec(ctx context.Context, query string, parameters ...any) {
	if prepared := tx.prepare(ctx, query); tx.err == nil {
		_, tx.err = prepared.ExecContext(ctx, parameters...)
	}
}

// QueryContext implements querier.
func (tx *transaction) QueryContext(ctx context.Context, query string, parameters ...any) (*sql.Rows, error) {
	if prepared := tx.prepare(ctx, query); tx.err == nil {
		return prepared.QueryContext(ctx, parameters...)
	}
	return nil, tx.err
}

func (tx *transaction) save(ctx context.Context, encoded *EncodedRun) error {
	run := &encoded.summary
	id := string(run.ID)
	summary, err := json.Marshal(run)
	if err != nil {
		return err
	}
	labels := map[string]string{}
	maps.Copy(labels, run.Labels)
	labelsJSON, err := json.Marshal(labels)
	if err != nil {
		return err
	}
	storedLabels, err := collect(ctx, tx, decodeColumn[map[string]string], `SELECT labels FROM runs WHERE id = $1`, id)
	if err != nil {
		return err
	}

	tx.exec(ctx, `
		INSERT INTO runs (id, kind, namespace, name, schedule, labels, state, cause, created, ended, is_settled, bytes,
			summary)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13)
		ON CONFLICT (id) DO UPDATE SET schedule = $5, labels = $6, state = $7, cause = $8, ended = $10, is_settled = $11,
			bytes = $12, summary = $13`,
		id, run.Kind, run.Namespace, run.Name, run.Schedule, string(labelsJSON), string(run.State), run.Cause,
		seconds(run.Created), seconds(run.Ended), encoded.isSettled, encoded.logBytes+int64(len(encoded.record)), summary)
	tx.exec(ctx, `INSERT INTO run_records (id, record) VALUES ($1, $2) ON CONFLICT (id) DO UPDATE SET record = $2`,
		id, encoded.record)

	if len(storedLabels) == 0 || !maps.Equal(storedLabels[0], labels) {
		tx.exec(ctx, `INSERT INTO scopes (kind, namespace) VALUES ($1, $2) ON CONFLICT DO NOTHING`, run.Kind, run.Namespace)
		tx.exec(ctx, `UPDATE run_usage SET labels = $2 WHERE id = $1`, id, string(labelsJSON))
		tx.exec(ctx, `DELETE FROM run_labels WHERE id = $1`, id)
		for key, value := range labels {
			tx.exec(ctx, `INSERT INTO run_labels (id, label, created) VALUES ($1, $2, $3)`,
				id, key+"="+value, seconds(run.Created))
		}
	}
	if encoded.facts != nil {
		if err := tx.saveFacts(ctx, encoded.facts); err != nil {
			return err
		}
	}
	return tx.saveUsage(ctx, encoded, string(labelsJSON))
}

// saveUsage writes the days whose usage has grown, and adds the increase to the namespace's sums. The usage of a day
// never falls, so a run that is recorded anew after its record has expired takes nothing away.
func (tx *transaction) saveUsage(ctx context.Context, encoded *EncodedRun, labelsJSON string) error {
	run := &encoded.summary
	stored := history.UsageByDay{}
	_, err := collect(ctx, tx, func(rows *sql.Rows) (day history.Day, err error) {
		var usage history.Usage
		err = rows.Scan(&day, &usage.CoreHours, &usage.GiBHours, &usage.MeasuredCoreHours, &usage.BusyCoreHours)
		stored[day] = usage
		return day, err
	}, `SELECT day, `+usageColumns+` FROM run_usage WHERE id = $1`, string(run.ID))
	if err != nil {
		return err
	}

	for day, usage := range encoded.usage {
		before, isStored := stored[day]
		usage = usage.Max(before)
		if isStored && usage == before {
			continue
		}
		var newRuns int64
		if !isStored && day == history.DayOf(run.Created) {
			newRuns = 1
		}
		tx.exec(ctx, `
			INSERT INTO run_usage (id, day, kind, namespace, name, schedule, labels, runs, `+usageColumns+`)
			VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12)
			ON CONFLICT (id, day) DO UPDATE SET core_hours = $9, gib_hours = $10, measured_core_hours = $11,
				busy_core_hours = $12`,
			string(run.ID), string(day), run.Kind, run.Namespace, run.Name, run.Schedule, labelsJSON, newRuns,
			usage.CoreHours, usage.GiBHours, usage.MeasuredCoreHours, usage.BusyCoreHours)

		increase := usage.Minus(before)
		tx.exec(ctx, `
			INSERT INTO namespace_usage AS sums (day, kind, namespace, runs, `+usageColumns+`)
			VALUES ($1, $2, $3, $4, $5, $6, $7, $8)
			ON CONFLICT (day, kind, namespace) DO UPDATE SET runs = sums.runs + $4, core_hours = sums.core_hours + $5,
				gib_hours = sums.gib_hours + $6, measured_core_hours = sums.measured_core_hours + $7,
				busy_core_hours = sums.busy_core_hours + $8`,
			string(day), run.Kind, run.Namespace, newRuns,
			increase.CoreHours, increase.GiBHours, increase.MeasuredCoreHours, increase.BusyCoreHours)
	}
	return tx.err
}

const usageColumns = "core_hours, gib_hours, measured_core_hours, busy_core_hours"

func seconds(t time.Time) int64 {
	if t.IsZero() {
		return 0
	}
	return t.Unix()
}
