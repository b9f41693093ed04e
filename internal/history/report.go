package history

import (
	"cmp"
	"encoding/csv"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"
)

// UsageGrouping says by what a usage report adds up.
type UsageGrouping string

// The groupings. A grouping by a label is ByLabelPrefix and the label's key.
const (
	ByNamespace   UsageGrouping = "namespace"
	ByJob         UsageGrouping = "job"
	BySchedule    UsageGrouping = "schedule"
	ByLabelPrefix               = "label="
)

// ParseGrouping validates a grouping. The default depends on whether the report covers all namespaces.
func ParseGrouping(text string, hasAllNamespaces bool) (UsageGrouping, error) {
	switch {
	case text == "" && hasAllNamespaces:
		return ByNamespace, nil
	case text == "":
		return ByJob, nil
	}
	grouping := UsageGrouping(text)
	key, isLabel := strings.CutPrefix(text, ByLabelPrefix)
	if isLabel && len(validation.IsQualifiedName(key)) == 0 ||
		slices.Contains([]UsageGrouping{ByNamespace, ByJob, BySchedule}, grouping) {
		return grouping, nil
	}
	return "", fmt.Errorf("usage cannot be added up by %.80q; write job, schedule, namespace or label=KEY", text)
}

// UsageReport is the usage of a period, with the most core-hours first.
type UsageReport struct {
	By UsageGrouping `json:"by"`
	// FirstDay and LastDay are both part of the period.
	FirstDay Day        `json:"firstDay"`
	LastDay  Day        `json:"lastDay"`
	Prices   Prices     `json:"prices,omitzero"`
	Items    []UsageRow `json:"items"`
	// Total includes the rows that Items has no room for, and OmittedRows is their number.
	Total       UsageRow `json:"total"`
	OmittedRows int      `json:"omittedRows,omitempty"`
}

// UsageRow is the usage of one job, schedule, namespace or value of a label.
type UsageRow struct {
	// Namespace is empty in a report by a label.
	Namespace string `json:"namespace,omitempty"`
	// Name is empty in a report by namespace, and for the runs without a schedule or without the label.
	Name string `json:"name,omitempty"`
	// Runs counts the runs that were created in the period.
	Runs int64 `json:"runs"`
	Usage
	// Idle is nil if no run has reported its use, and Cost is nil without prices.
	Idle *float64 `json:"idleShare,omitempty"`
	Cost *float64 `json:"cost,omitempty"`
}

// Complete sets the fields that follow from the usage.
func (r *UsageRow) Complete(prices Prices) {
	if idle, isMeasured := r.IdleShare(); isMeasured {
		r.Idle = &idle
	}
	if prices.AreSet() {
		r.Cost = new(prices.Cost(r.Usage))
	}
}

// groupColumns returns the cells that say what a row is about.
func (r *UsageReport) groupColumns(namespace, name string) []string {
	switch {
	case r.By == ByNamespace:
		return []string{namespace}
	case strings.HasPrefix(string(r.By), ByLabelPrefix):
		return []string{name}
	}
	return []string{namespace, name}
}

func (r *UsageReport) groupTitles() []string {
	return r.groupColumns("namespace", strings.TrimPrefix(string(r.By), ByLabelPrefix))
}

// Table returns the report for people to read: the titles, the rows and the total.
func (r *UsageReport) Table() (titles []string, rows [][]string, total []string) {
	titles = append(r.groupTitles(), "runs", "core-hours", "GiB-hours", "idle")
	if r.Prices.AreSet() {
		titles = append(titles, "cost ("+r.Prices.Currency+")")
	}
	cells := func(groups []string, row *UsageRow) []string {
		idle := "-"
		if row.Idle != nil {
			idle = FormatShare(*row.Idle)
		}
		groups = append(groups, strconv.FormatInt(row.Runs, 10), FormatAmount(row.CoreHours),
			FormatAmount(row.GiBHours), idle)
		if row.Cost != nil {
			groups = append(groups, FormatAmount(*row.Cost))
		}
		return groups
	}

	for i := range r.Items {
		row := &r.Items[i]
		rows = append(rows, cells(r.groupColumns(row.Namespace, cmp.Or(row.Name, "(none)")), row))
	}
	totalGroups := r.groupColumns("", "")
	totalGroups[0] = "total"
	return titles, rows, cells(totalGroups, &r.Total)
}

// WriteCSV writes the rows, without the total. An empty cell stands for an amount that is not known.
func (r *UsageReport) WriteCSV(out io.Writer) error {
	records := [][]string{append(r.groupTitles(),
		"first_day", "last_day", "runs", "core_hours", "gib_hours", "idle_share", "cost", "currency")}
	number := func(amount *float64) string {
		if amount == nil {
			return ""
		}
		return strconv.FormatFloat(max(*amount, 0), 'f', 6, 64)
	}
	for _, row := range r.Items {
		var currency string
		if row.Cost != nil {
			currency = r.Prices.Currency
		}
		records = append(records, append(r.groupColumns(asText(row.Namespace), asText(row.Name)),
			string(r.FirstDay), string(r.LastDay), strconv.FormatInt(row.Runs, 10),
			number(&row.CoreHours), number(&row.GiBHours), number(row.Idle), number(row.Cost), asText(currency)))
	}
	return csv.NewWriter(out).WriteAll(records)
}

// asText keeps a spreadsheet from reading a cell as a formula.
func asText(cell string) string {
	if strings.IndexAny(cell, "=+-@\t\r") == 0 {
		return "'" + cell
	}
	return cell
}
