package console

import (
	"cmp"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"time"

	"stoker.dev/stoker/internal/cli/jobclient"
	"stoker.dev/stoker/internal/history"
	"stoker.dev/stoker/internal/history/advice"
	"stoker.dev/stoker/internal/jobview"
	"stoker.dev/stoker/internal/kinds"
)

// historyView is the data of the template "history".
type historyView struct {
	// Query holds the URL's parameters, which fill the form.
	Query  url.Values
	States []kinds.State
	Runs   []history.Summary
	// OlderLink is the relative URL of the next page, or empty.
	OlderLink string
	// Chart is nil unless the runs are those of one recurring job.
	Chart *durationChart
	// Notice says why there is nothing to show.
	Notice string
}

// parseFilter reads a filter from the URL, within the namespace that the console shows.
func (c *Console) parseFilter(r *http.Request) (*history.Filter, error) {
	filter, err := history.ParseFilter(cmp.Or(c.Namespace, r.FormValue("namespace")), r.URL.Query(), c.Now())
	return &filter, err
}

func (c *Console) serveHistory(w http.ResponseWriter, r *http.Request) {
	view := historyView{Query: r.URL.Query(), States: history.States}
	filter, err := c.parseFilter(r)
	filter.Limit = pageSize
	var list *history.RunList
	if err == nil {
		list, err = c.Source().ListRuns(r.Context(), filter)
	}
	if err != nil {
		view.Notice = c.Source().Explain(err).Error()
		render(c, w, r, statusOfHistoryError(err), "history", view)
		return
	}

	view.Runs = list.Items
	if list.Continue != "" {
		older := r.URL.Query()
		older.Set("after", list.Continue)
		view.OlderLink = "?" + older.Encode()
	}
	if filter.Name != "" || filter.Schedule != "" || filter.Selector != "" {
		view.Chart = newDurationChart(list.Items, c.Now())
	}
	render(c, w, r, http.StatusOK, "history", view)
}

func statusOfHistoryError(err error) int {
	if errors.Is(err, jobclient.ErrHistoryOff) {
		return http.StatusOK
	}
	return StatusOf(err)
}

// durationChart has a bar for each run, oldest first. Its coordinates are in percent.
type durationChart struct {
	Bars        []durationBar
	Longest     time.Duration
	First, Last time.Time
}

type durationBar struct {
	Run                 *history.Summary
	X, Y, Width, Height float64
}

// newDurationChart returns nil for fewer than two runs. The runs are newest first.
func newDurationChart(runs []history.Summary, now time.Time) *durationChart {
	if len(runs) < 2 {
		return nil
	}
	const minSlots, barShare, minHeight = 20, 0.8, 3
	chart := &durationChart{First: runs[len(runs)-1].Created, Last: runs[0].Created, Longest: time.Second}
	for i := range runs {
		chart.Longest = max(chart.Longest, runs[i].Duration(now))
	}
	slot := 100 / float64(len(runs))
	width := barShare * min(slot, 100/minSlots)
	for i := range slices.Backward(runs) {
		height := max(100*runs[i].Duration(now).Seconds()/chart.Longest.Seconds(), minHeight)
		x := (float64(len(chart.Bars))+0.5)*slot - width/2
		chart.Bars = append(chart.Bars, durationBar{Run: &runs[i], X: x, Y: 100 - height, Width: width, Height: height})
	}
	return chart
}

// usageView is the data of the template "usage".
type usageView struct {
	Query         url.Values
	Report        *history.UsageReport
	Titles, Total []string
	Rows          [][]string
	// OmittedRows counts the rows that the page has no room for.
	OmittedRows int
	Notice      string
}

func (c *Console) serveUsage(w http.ResponseWriter, r *http.Request) {
	view := usageView{Query: r.URL.Query()}
	filter, filterErr := c.parseFilter(r)
	by, groupingErr := history.ParseGrouping(r.FormValue("by"), filter.Namespace == "")
	err := errors.Join(filterErr, groupingErr)
	if err == nil {
		view.Report, err = c.Source().Usage(r.Context(), filter, by)
	}
	if err != nil {
		view.Notice = c.Source().Explain(err).Error()
		render(c, w, r, statusOfHistoryError(err), "usage", view)
		return
	}

	const maxRows = 500
	view.OmittedRows = view.Report.OmittedRows + max(len(view.Report.Items)-maxRows, 0)
	view.Report.Items = view.Report.Items[:min(len(view.Report.Items), maxRows)]
	view.Titles, view.Rows, view.Total = view.Report.Table()
	render(c, w, r, http.StatusOK, "usage", view)
}

// adviceView is the data of the template "advice".
type adviceView struct {
	Advice *advice.Advice
	Prices history.Prices
	// Notice says why there is nothing to show.
	Notice string
}

func (c *Console) serveAdvice(w http.ResponseWriter, r *http.Request, job *jobview.Job) {
	filter := &history.Filter{Namespace: job.Namespace, Name: job.Name, Kinds: []string{job.Descriptor.Label()}}
	var view adviceView
	switch report, err := c.Source().Advice(r.Context(), filter); {
	case err != nil:
		view.Notice = c.Source().Explain(err).Error()
	case len(report.Items) == 0:
		view.Notice = "There is no advice yet. It follows from runs of a Spark application that have ended, " +
			"or from a Flink application that has run for a while."
	default:
		view.Advice, view.Prices = &report.Items[0], report.Prices
	}
	render(c, w, r, http.StatusOK, "advice", view)
}
