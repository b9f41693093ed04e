package console

import (
	"context"
	"io"
	"net/http"
	"net/http/cookiejar"
	"strings"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"stoker.dev/stoker/internal/cli/jobclient"
	"stoker.dev/stoker/internal/history"
	"stoker.dev/stoker/internal/history/advice"
	"stoker.dev/stoker/internal/jobview"
	"stoker.dev/stoker/internal/kinds"
	h "stoker.dev/stoker/test/harness"
	"stoker.dev/stoker/test/pastruns"
)

// fakeHistory is the part of a Source that asks the history. The zero value is that of a cluster without one.
type fakeHistory struct{ runs []*history.Run }

func (f fakeHistory) ListRuns(context.Context, *history.Filter) (*history.RunList, error) {
	if f.runs == nil {
		return nil, jobclient.ErrHistoryOff
	}
	list := &history.RunList{Continue: "1/a"}
	for _, run := range f.runs {
		list.Items = append(list.Items, run.Summary)
	}
	return list, nil
}

func (f fakeHistory) GetRun(context.Context, string, types.UID) (*history.RunResponse, error) {
	if f.runs == nil {
		return nil, jobclient.ErrHistoryOff
	}
	links := []history.Link{{Name: markup, URL: "https://logs.example.com/"}}
	return &history.RunResponse{Run: f.runs[0], HasSparkUI: true, Links: links}, nil
}

func (f fakeHistory) ReadHistory(ctx context.Context, _ *jobview.Detail) *history.RunResponse {
	run, _ := f.GetRun(ctx, "", "")
	return run
}

func (fakeHistory) Usage(_ context.Context, f *history.Filter, by history.UsageGrouping) (*history.UsageReport, error) {
	row := history.UsageRow{Namespace: f.Namespace, Name: markup, Usage: history.Usage{CoreHours: 12.5}}
	return &history.UsageReport{By: by, Items: []history.UsageRow{row}}, nil
}

func (fakeHistory) Advice(context.Context, *history.Filter) (*advice.Report, error) {
	job := advice.Job{Runs: 3}
	run := pastruns.Oversized("a", 0)
	run.Name = markup
	for range job.Runs {
		run.Account(run.Ended)
		job.Facts = append(job.Facts, advice.FactsOf(run))
	}
	item := advice.Advise(job)
	run.Name = "etl"
	item.AddPatch(run)
	return &advice.Report{Items: []advice.Advice{item}}, nil
}

func (f fakeHistory) SparkUITransport(string, types.UID) (http.RoundTripper, error) { return f, nil }

func (fakeHistory) RoundTrip(r *http.Request) (*http.Response, error) {
	return &http.Response{
		StatusCode: http.StatusOK,
		Header:     http.Header{},
		Body:       io.NopCloser(strings.NewReader(r.URL.Path)),
	}, nil
}

func TestHistoryPages(t *testing.T) {
	failed := pastruns.Run("b", "team", "etl", kinds.StateFailed, at(0).Time)
	failed.Cause, failed.EventLogs = markup, []string{"spark-1", "spark-2"}
	longer := pastruns.Run("a", "team", "etl", kinds.StateSucceeded, at(-9000).Time)
	longer.Ended = longer.Started.Add(2 * time.Hour)
	c := startConsole(t, fakeSource{fakeHistory: fakeHistory{[]*history.Run{failed, longer}}}, 0)

	for path, phrases := range map[string][]string{
		"history?name=etl": {
			`class="succeeded" x="23%" y="0%" width="4%" height="100%"`, `class="failed" x="73%" y="50%"`, "runs/team/b",
			"?after=1%2Fa&amp;name=etl",
		},
		"runs/team/b/advice":    {"<strong>1472Mi</strong>", "This saves 61%", "memory: 1472m"},
		"usage?namespace=other": {"<td>team<td>", "12.50"},
		"runs/team/b": {
			"runs/team/b/ui", "runs/team/b/advice", "runs/team/b/log",
			"https://logs.example.com/", "history?namespace=team&name=etl",
		},
	} {
		page := get(t, c.URL()+path)
		h.ExpectPhrases(t, page, phrases...)
		h.Expect(t, path+" has the job's markup", strings.Contains(page, markup), false)
	}

	browser := &http.Client{Jar: h.Must(cookiejar.New(nil))}
	_, page := send(t, browser, http.MethodGet, c.SparkUIURL(&failed.Summary))
	h.Expect(t, "the Spark UI", page, "/history/spark-2/jobs/")
	status, _ := send(t, browser, http.MethodGet, c.URL()+"runs/other/b")
	h.Expect(t, "the status for another namespace", status, http.StatusNotFound)
	h.ExpectPhrases(t, get(t, startConsole(t, fakeSource{}, 0).URL()+"history"), "history.enabled turns it on")
}
