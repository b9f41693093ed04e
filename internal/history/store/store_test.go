package store_test

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/types"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/history"
	"stoker.dev/stoker/internal/history/advice"
	"stoker.dev/stoker/internal/history/store"
	"stoker.dev/stoker/internal/kinds"
	h "stoker.dev/stoker/test/harness"
	"stoker.dev/stoker/test/pastruns"
)

var (
	at         = pastruns.At
	everything = store.Access{pastruns.Kind.Label(): {""}}
)

// TestStore runs the same tests on SQLite and, under `make test-full`, on a real PostgreSQL server.
func TestStore(t *testing.T) {
	databases := map[string]func(*testing.T) (driver, location string){
		"sqlite": func(t *testing.T) (string, string) { return "sqlite", filepath.Join(t.TempDir(), "history.db") },
	}
	if h.Full {
		server, count := h.StartPostgreSQL(t), 0
		databases["postgresql"] = func(t *testing.T) (string, string) {
			count++
			execute(t, "pgx", server+"postgres", fmt.Sprint("CREATE DATABASE test", count))
			return "pgx", fmt.Sprint(server, "test", count)
		}
	}
	for database, create := range databases {
		for name, test := range map[string]func(*testing.T, *store.Store){
			"filters": testFilters, "pages": testPages, "usage": testUsage, "retention": testRetention,
			"failed save": testFailedSave, "advice": testAdvice,
		} {
			t.Run(database+"/"+name, func(t *testing.T) {
				_, location := create(t)
				test(t, pastruns.OpenStore(t, location))
			})
		}
		t.Run(database+"/later schema", func(t *testing.T) {
			driver, location := create(t)
			runs := pastruns.OpenStore(t, location)
			h.Check(t, runs.Migrate(t.Context()))
			execute(t, driver, location, "INSERT INTO goose_db_version (version_id, is_applied) VALUES (999, TRUE)")
			h.ExpectPhrases(t, fmt.Sprint(runs.Migrate(t.Context())), "schema version 999", "upgrade Stoker")
		})
	}
}

func execute(t *testing.T, driver, location, statement string) {
	db := h.Must(sql.Open(driver, location))
	defer db.Close()
	h.Must(db.ExecContext(t.Context(), statement))
}

func saveExamples(t *testing.T, runs *store.Store) {
	a := pastruns.Run("a", "north", "etl", kinds.StateFailed, at(-120))
	a.Cause, a.Labels = "OutOfMemory", map[string]string{"example.com/team": "data", "tier": "1"}
	b := pastruns.Run("b", "north", "nightly-1", kinds.StateSucceeded, at(-60))
	b.Schedule, b.Labels = "nightly", map[string]string{"example.com/team": "data"}
	c := pastruns.Run("c", "north", "nightly-2", kinds.StateSucceeded, at(30))
	c.Schedule, c.Labels = "nightly", map[string]string{"example.com/team": "old"}
	d := pastruns.Run("d", "south", "etl", kinds.StateDeleted, at(60))
	pastruns.Save(t, runs, at(200), a, b, c, d)
	c.Labels = map[string]string{"example.com/team": "web"}
	pastruns.Save(t, runs, at(300), a, c)
}

func listIDs(t *testing.T, runs *store.Store, access store.Access, filter history.Filter) (ids string) {
	filter.Limit = 100
	list, err := runs.List(t.Context(), access, &filter)
	h.Check(t, err)
	for _, run := range list.Items {
		ids += string(run.ID)
	}
	return ids
}

func testFilters(t *testing.T, runs *store.Store) {
	saveExamples(t, runs)
	for _, test := range []struct {
		filter history.Filter
		want   string
	}{
		{history.Filter{}, "dcba"},
		{history.Filter{Namespace: "north"}, "cba"},
		{history.Filter{Name: "etl"}, "da"},
		{history.Filter{Name: "etl' OR '1'='1"}, ""},
		{history.Filter{Schedule: "nightly"}, "cb"},
		{history.Filter{State: kinds.StateSucceeded, Since: at(0)}, "c"},
		{history.Filter{Cause: "OutOfMemory"}, "a"},
		{history.Filter{Since: at(-60), Until: at(60)}, "cb"},
		{history.Filter{Kinds: []string{"flinkdeployment.flink.apache.org"}}, ""},
		{history.Filter{Selector: "example.com/team=data"}, "ba"},
		{history.Filter{Selector: "example.com/team=old"}, ""},
		{history.Filter{Selector: "example.com/team=data,tier=1", Until: at(0)}, "a"},
		{history.Filter{Selector: "example.com/team in (web,data),!tier"}, "cb"},
		{history.Filter{Selector: "example.com/team!=data"}, "dc"},
		{history.Filter{Selector: "tier"}, "a"},
	} {
		h.Expect(t, fmt.Sprint(test.filter), listIDs(t, runs, everything, test.filter), test.want)
	}

	h.Expect(t, "one namespace", listIDs(t, runs, store.Access{pastruns.Kind.Label(): {"south"}}, history.Filter{}), "d")
	h.Expect(t, "another kind", listIDs(t, runs, store.Access{"other": {""}}, history.Filter{}), "")
	h.Expect(t, "no access", listIDs(t, runs, store.Access{}, history.Filter{}), "")
	h.Expect(t, "the scopes", len(h.Must(runs.Scopes(t.Context()))), 2)
	h.Expect(t, "a record", h.Must(runs.Get(t.Context(), "a")).Pods[0].Requests.Millicores, 1000)
	_, err := runs.Get(t.Context(), "z")
	h.Expect(t, "a missing run", errors.Is(err, store.ErrNotFound), true)
}

func testPages(t *testing.T, runs *store.Store) {
	for i := range 7 {
		run := pastruns.Run(types.UID(fmt.Sprint(i)), "north", "etl", kinds.StateFailed, at(float64(i/3)))
		run.Labels = map[string]string{"team": "data"}
		pastruns.Save(t, runs, at(99), run)
	}
	for _, selector := range []string{"", "team=data"} {
		var ids string
		for filter := (history.Filter{Limit: 2, Selector: selector}); ids == "" || filter.Continue != ""; {
			page := h.Must(runs.List(t.Context(), everything, &filter))
			for _, run := range page.Items {
				ids += string(run.ID)
			}
			ids, filter.Continue = ids+" ", page.Continue
		}
		h.Expect(t, "the pages", ids, "65 43 21 0 ")
	}
}

func describeUsage(t *testing.T, runs *store.Store, filter history.Filter, by history.UsageGrouping) string {
	report, err := runs.Usage(t.Context(), everything, &filter, by, at(300))
	h.Check(t, err)
	var rows []string
	for _, row := range append(report.Items, report.Total) {
		rows = append(rows, fmt.Sprintf("%s/%s %d %g", row.Namespace, row.Name, row.Runs, row.CoreHours))
	}
	return strings.Join(rows, ", ")
}

func testUsage(t *testing.T, runs *store.Store) {
	saveExamples(t, runs)
	for by, want := range map[history.UsageGrouping]string{
		history.ByNamespace:      "north/ 3 3, south/ 1 1, / 4 4",
		history.ByJob:            "north/nightly 2 2, north/etl 1 1, south/etl 1 1, / 4 4",
		history.BySchedule:       "north/nightly 2 2, north/ 1 1, south/ 1 1, / 4 4",
		"label=example.com/team": "/data 2 2, / 1 1, /web 1 1, / 4 4",
	} {
		h.Expect(t, string(by), describeUsage(t, runs, history.Filter{}, by), want)
	}
	h.Expect(t, "February", describeUsage(t, runs, history.Filter{Since: at(60)}, history.ByNamespace),
		"south/ 1 1, north/ 0 0.5, / 1 1.5")
	h.Expect(t, "one label", describeUsage(t, runs, history.Filter{Selector: "tier=1"}, history.ByNamespace),
		"north/ 1 1, / 1 1")

	live := pastruns.Run("e", "west", "stream", kinds.StateRunning, at(60))
	live.Ended, live.Deleted, live.Pods[0].Released = time.Time{}, time.Time{}, time.Time{}
	for _, minute := range []float64{120, 180, 180} {
		pastruns.Save(t, runs, at(minute), live)
	}
	h.Expect(t, "a run that goes on", describeUsage(t, runs, history.Filter{Namespace: "west"}, history.ByNamespace),
		"west/ 1 2, / 1 2")
	unsettled := h.Must(runs.Unsettled(t.Context()))
	h.Expect(t, "the unsettled runs", fmt.Sprint(len(unsettled), unsettled[0].Name), "1stream")
}

func testRetention(t *testing.T, runs *store.Store) {
	saveExamples(t, runs)
	expire := func(retention store.Retention) string {
		if expired := h.Must(runs.Expired(t.Context(), &retention, at(200))); len(expired) > 0 {
			h.Check(t, runs.Delete(t.Context(), expired))
		}
		return listIDs(t, runs, everything, history.Filter{})
	}
	const day, roomy = 24 * time.Hour, 1 << 30
	h.Expect(t, "young runs", expire(store.Retention{Succeeded: day, Failed: day, MaxBytes: roomy}), "dcba")
	h.Expect(t, "by outcome", expire(store.Retention{Succeeded: 3 * time.Hour, Failed: day, MaxBytes: roomy}), "dca")
	size := h.Must(runs.Size(t.Context()))
	h.Expect(t, "by size", expire(store.Retention{Succeeded: day, Failed: day, MaxBytes: size - 1}), "dc")
	h.Expect(t, "the labels", listIDs(t, runs, everything, history.Filter{Selector: "example.com/team=data"}), "")
	h.Expect(
		t,
		"the usage",
		describeUsage(t, runs, history.Filter{}, history.ByNamespace),
		"north/ 3 3, south/ 1 1, / 4 4",
	)

	h.Check(t, runs.DeleteOldUsage(t.Context(), &store.Retention{Usage: time.Hour}, at(200)))
	h.Check(t, runs.UpdateStatistics(t.Context()))
	for _, by := range []history.UsageGrouping{history.ByNamespace, history.ByJob} {
		h.ExpectPhrases(t, describeUsage(t, runs, history.Filter{}, by), ", / 1 1.5")
	}
}

// cancelledLater is a context that ends once it has been looked at so often.
type cancelledLater struct {
	context.Context
	looks  chan struct{}
	cancel func()
}

func (c *cancelledLater) Done() <-chan struct{} {
	select {
	case c.looks <- struct{}{}:
	default:
		c.cancel()
	}
	return c.Context.Done()
}

// testFailedSave interrupts a save at ever later points.
func testFailedSave(t *testing.T, runs *store.Store) {
	var encodedRuns []*store.EncodedRun
	for _, id := range []types.UID{"a", "b"} {
		encodedRuns = append(
			encodedRuns,
			h.Must(store.EncodeRun(pastruns.Run(id, "north", "etl", kinds.StateFailed, at(0)), at(99))),
		)
	}
	for looks := 1; ; looks += 7 {
		ctx, cancel := context.WithCancel(t.Context())
		err := runs.Save(&cancelledLater{ctx, make(chan struct{}, looks), cancel}, encodedRuns...)
		cancel()
		got := listIDs(t, runs, everything, history.Filter{}) + " " + describeUsage(t, runs, history.Filter{},
			history.ByNamespace)
		if got == "ba north/ 2 2, / 2 2" && looks > 1 {
			return
		}
		if err == nil || got != " / 0 0" {
			t.Fatalf("after %d steps the save has returned %v and left %q", looks, err, got)
		}
	}
}

func testAdvice(t *testing.T, runs *store.Store) {
	const days = 40
	now := pastruns.At(days * 24 * 60)
	for day := range days {
		run := pastruns.Oversized(types.UID(fmt.Sprint(day)), day)
		run.Name, run.Labels = fmt.Sprint("etl-", day), map[string]string{commonv1.LabelRecurringJob: "etl"}
		if day == 5 || day == 15 {
			run.Attempts[0].Diagnosis = &commonv1.Diagnosis{Exhausted: commonv1.SizeExecutorHeap}
		}
		pastruns.Save(t, runs, now, run, run)
	}
	pastruns.Save(t, runs, now, pastruns.Oversized("once", 20))

	list := func(access store.Access, only store.JobKey) (jobs []string) {
		h.Check(t, runs.EachJob(t.Context(), access, only, now, func(job advice.Job) {
			jobs = append(jobs, fmt.Sprint(job.Runs, " runs, ", len(job.Facts), " from ", job.Facts[0].ID, " to ",
				job.Facts[len(job.Facts)-1].ID))
		}))
		return jobs
	}
	const recurring = "30 runs, 11 from 39 to 15"
	h.Expect(t, "all jobs", fmt.Sprint(list(everything, store.JobKey{})), "[1 runs, 1 from once to once "+recurring+"]")
	key := h.Must(runs.FindJob(t.Context(), everything, &history.Filter{Namespace: "team", Name: "etl-3"}))
	h.Expect(t, "one job", fmt.Sprint(list(everything, key)), "["+recurring+"]")

	stranger := store.Access{pastruns.Kind.Label(): {"other"}}
	_, err := runs.FindJob(t.Context(), stranger, &history.Filter{Namespace: "team", Name: "etl-3"})
	h.Expect(t, "what a stranger sees", fmt.Sprint(list(stranger, key), err), "[] there is no such run")
}

// TestVersion1Opens reads a database as the first release with a history wrote it.
func TestVersion1Opens(t *testing.T) {
	file := filepath.Join(t.TempDir(), "history.db")
	execute(t, "sqlite", file, string(h.Must(os.ReadFile("testdata/version1.sql"))))
	runs := pastruns.OpenStore(t, file)
	h.Expect(t, "the runs", listIDs(t, runs, everything, history.Filter{Selector: "example.com/team=data"}), "ba")
	h.Expect(
		t,
		"the usage",
		describeUsage(t, runs, history.Filter{}, history.ByNamespace),
		"north/ 3 3, south/ 1 1, / 4 4",
	)
	run := h.Must(runs.Get(t.Context(), "a"))
	h.Expect(t, "a record", fmt.Sprint(run.Cause, run.Pods[0].Requests, run.Job().Name), "OutOfMemory{1000 1073741824}etl")
}

func TestABadLocationIsRefusedWithoutQuotingIt(t *testing.T) {
	for _, location := range []string{"history.db", "mysql://me:hunter2@db/a", "postgres://me:hunter2@db:port/a"} {
		_, err := store.Open(location)
		h.Expect(
			t,
			location,
			fmt.Sprint(err),
			"this is neither an absolute path nor a URL like postgres://user:password@host/database",
		)
	}
}
