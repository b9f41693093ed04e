package store

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"stoker.dev/stoker/internal/history"
	"stoker.dev/stoker/internal/history/advice"
)

// JobKey identifies the runs of one job.
type JobKey struct{ Namespace, Kind, Job string }

func (tx *transaction) saveFacts(ctx context.Context, facts *advice.Facts) error {
	text, err := json.Marshal(facts)
	if err != nil {
		return err
	}
	tx.exec(ctx, `
		INSERT INTO run_facts (id, namespace, kind, job, ran_out, recorded, facts) VALUES ($1, $2, $3, $4, $5, $6, $7)
		ON CONFLICT (id) DO UPDATE SET job = $4, ran_out = $5, recorded = $6, facts = $7`,
		string(facts.ID), facts.Namespace, facts.Kind, facts.Job, len(facts.Failed) > 0, seconds(facts.Time), text)
	return tx.err
}

// FindJob returns the job of the newest run that matches a filter and has facts, or ErrNotFound.
func (s *Store) FindJob(ctx context.Context, access Access, filter *history.Filter) (JobKey, error) {
	var query statement
	query.requireCommon(access, filter, nil)
	query.require("EXISTS (SELECT 1 FROM run_facts WHERE run_facts.id = runs.id)")
	keys, err := collect(ctx, s.db, scanJobKey, `SELECT namespace, kind, job FROM run_facts WHERE id = (
		SELECT id FROM runs `+query.where()+` ORDER BY created DESC, id DESC LIMIT 1)`, query.parameters...)
	if len(keys) == 0 {
		return JobKey{}, cmp.Or(err, ErrNotFound)
	}
	return keys[0], nil
}

func scanJobKey(rows *sql.Rows) (key JobKey, err error) {
	err = rows.Scan(&key.Namespace, &key.Kind, &key.Job)
	return key, err
}

// EachJob calls visit for each job with runs in the period of advice. Empty fields of the key select all jobs.
func (s *Store) EachJob(ctx context.Context, access Access, only JobKey, now time.Time, visit func(advice.Job)) error {
	var query statement
	query.requireCommon(access, &history.Filter{Namespace: only.Namespace}, nil)
	query.requireEqual("kind", only.Kind)
	query.requireEqual("job", only.Job)
	query.require("recorded >= " + parameter(&query, now.Add(-advice.Period).Unix()))

	var current JobKey
	var job advice.Job
	flush := func() {
		if len(job.Facts) > 0 {
			slices.SortStableFunc(job.Facts, func(a, b *advice.Facts) int { return b.Time.Compare(a.Time) })
			visit(job)
		}
		job = advice.Job{}
	}
	// The inner query reads only the index. The newest row of each partition carries the partition's size.
	_, err := collect(ctx, s.db, func(rows *sql.Rows) (struct{}, error) {
		var key JobKey
		var runs int64
		var text []byte
		if err := rows.Scan(&key.Namespace, &key.Kind, &key.Job, &runs, &text); err != nil {
			return struct{}{}, err
		}
		if key != current {
			flush()
			current = key
		}
		facts := &advice.Facts{}
		job.Facts, job.Runs = append(job.Facts, facts), job.Runs+runs
		return struct{}{}, json.Unmarshal(text, facts)
	}, fmt.Sprintf(`
		SELECT newest.namespace, newest.kind, newest.job, CASE WHEN place = runs THEN runs ELSE 0 END, facts
		FROM (
			SELECT id, namespace, kind, job,
				ROW_NUMBER() OVER (PARTITION BY namespace, kind, job, ran_out ORDER BY recorded, id) AS place,
				COUNT(*) OVER (PARTITION BY namespace, kind, job, ran_out) AS runs
			FROM run_facts %s
		) AS newest JOIN run_facts ON run_facts.id = newest.id
		WHERE place > runs - %d ORDER BY 1, 2, 3, place DESC`, query.where(), advice.MaxRuns), query.parameters...)
	if err == nil {
		flush()
	}
	return err
}
