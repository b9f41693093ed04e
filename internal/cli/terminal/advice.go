package terminal

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"stoker.dev/stoker/internal/history"
	"stoker.dev/stoker/internal/history/advice"
	"stoker.dev/stoker/internal/jobview"
)

// PrintAdvice prints the advice for one job.
func (w *Writer) PrintAdvice(item *advice.Advice, prices history.Prices) {
	w.Println(BoldStyle.Render(jobview.SanitizeLine(item.Title())))
	if len(item.Sizes) > 0 {
		rows := [][]string{headerRow("SIZE", "NOW", "ADVISED", "EVIDENCE")}
		for _, size := range item.Sizes {
			advised := size.Advised
			if advised != size.Now {
				advised = BoldStyle.Render(advised)
			}
			rows = append(rows, []string{size.Name, size.Now, advised, FaintStyle.Render(size.Evidence)})
		}
		w.Println()
		w.PrintTable("  ", rows)
		w.Println()
		w.Println(jobview.SanitizeLine(item.DescribeSaving(prices)))
	}

	if len(item.Findings) > 0 {
		w.printHeading("Findings")
		var rows [][]string
		for _, found := range item.Findings {
			rows = append(rows, []string{WarningStyle.Render(found.Name), jobview.SanitizeLine(found.Message)})
		}
		w.PrintTable("  ", rows)
	}
	if patch := item.PatchYAML(); patch != "" {
		w.printHeading("Patch")
		for line := range strings.Lines(patch) {
			w.Println(" ", strings.TrimSuffix(line, "\n"))
		}
	}
}

// PrintRanking prints one row for each job that has advice, and counts the others.
func (w *Writer) PrintRanking(report *advice.Report, withNamespace bool) {
	rows := [][]string{headerRow("NAMESPACE", "JOB", "NEWEST RUN", "RUNS", "MEMORY", "GIB-HOURS", "CORE-HOURS",
		"FINDINGS")}
	withoutAdvice := 0
	for i := range report.Items {
		item := &report.Items[i]
		if item.WhyNone != "" {
			withoutAdvice++
			continue
		}
		var findings []string
		for _, found := range item.Findings {
			findings = append(findings, found.Name)
		}
		rows = append(rows, []string{
			item.Namespace, jobview.SanitizeLine(item.Job), item.NewestRun, strconv.FormatInt(item.Runs, 10),
			history.FormatShare(item.Saving.MemoryShare), history.FormatAmount(item.Saving.GiBHours),
			history.FormatAmount(item.Saving.CoreHours), orDash(strings.Join(slices.Compact(findings), ", ")),
		})
	}
	if !withNamespace {
		for i := range rows {
			rows[i] = rows[i][1:]
		}
	}

	w.PrintNote(fmt.Sprintf("What the advised sizes would have saved in the last %d days", advice.Days))
	w.PrintTable("", rows)
	if withoutAdvice > 0 {
		w.PrintNote(fmt.Sprintf("Jobs without advice: %d. `stoker advise JOB` says why.", withoutAdvice))
	}
	if report.OmittedJobs > 0 {
		w.PrintNote(fmt.Sprintf("Jobs that save less: %d. A higher --limit shows them.", report.OmittedJobs))
	}
}
