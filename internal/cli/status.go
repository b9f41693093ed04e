package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/lifecycle"
	"stoker.dev/stoker/internal/view"
)

func statusCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "status [JOB]",
		Short:   "List the jobs of all kinds, or show one with its attempts, pods and savepoints",
		Example: "  stoker status -A\n  stoker status pi\n  stoker status flinkdeployment/orders -o json",
		Args:    cobra.MaximumNArgs(1),
	}
	selector := command.Flags().StringP("selector", "l", "", "list only the jobs with these labels, such as team=data")
	newSession(command, func(ctx context.Context, s *session, args []string) error {
		if len(args) == 0 {
			return s.list(ctx, *selector)
		} else if s.isEverywhere || *selector != "" {
			return errors.New("--all-namespaces and --selector are for the list; give the job's namespace with --namespace")
		}
		job, err := s.Find(ctx, s.namespace, args[0])
		if err != nil {
			return err
		}
		detail := s.Detail(ctx, job)
		if s.isJSON {
			return printJSON(command.OutOrStdout(), detail)
		}
		s.out.detail(detail, time.Now())
		return nil
	}).withJSON().withAllNamespaces().withJobs()
	return command
}

func (s *session) list(ctx context.Context, selector string) error {
	parsed, err := labels.Parse(selector)
	if err != nil {
		return fmt.Errorf("--selector: %w; write it like team=data", err)
	}
	jobs, unread, err := s.List(ctx, s.scope(), client.MatchingLabelsSelector{Selector: parsed})
	if err != nil {
		return err
	} else if len(unread) > 0 {
		s.notes.line(warned.Render("warning:"), "you may not list", strings.Join(unread, ", "))
	}
	switch {
	case s.isJSON:
		return printItems(s.command.OutOrStdout(), jobs)
	case len(jobs) == 0:
		s.notes.line("There are no jobs in", map[bool]string{true: "any namespace.", false: "the namespace " + s.namespace + "."}[s.isEverywhere])
	default:
		s.out.jobs(jobs, s.isEverywhere, time.Now())
	}
	return nil
}

func (s *screen) jobs(jobs []*view.Job, withNamespace bool, now time.Time) {
	rows := [][]string{heading("NAMESPACE", "NAME", "KIND", "STATE", "TROUBLE", "ATTEMPT", "WORKERS", "DURATION", "AGE")}
	for _, job := range jobs {
		trouble, attempt := "", ""
		if headline, isTrouble := job.Headline(now); isTrouble {
			trouble = alarmed.Render(view.Line(headline.Reason))
		}
		if number := job.Newest().Number; number > 0 {
			attempt = fmt.Sprint(number)
		}
		rows = append(rows, []string{
			job.Namespace, job.Name, job.KindName(), styleOf(job.State).Render(string(job.State)), cmp.Or(trouble, "-"), cmp.Or(attempt, "-"),
			cmp.Or(job.Workers(), "-"), cmp.Or(view.Span(job.Duration(now)), "-"), view.Age(job.Created, now),
		})
	}
	for i := range rows {
		if !withNamespace {
			rows[i] = rows[i][1:]
		}
	}
	s.table("", rows)
}

func (s *screen) title(job *view.Job) {
	s.line(strong.Render(job.Name), faint.Render(job.KindName()+" in "+job.Namespace), styleOf(job.State).Render(string(job.State)))
}

func (s *screen) detail(d *view.Detail, now time.Time) {
	s.title(d.Job)
	var rows [][]string
	for _, fact := range d.Summary(now) {
		rows = append(rows, []string{faint.Render(fact.Name), view.Line(fact.Value)})
	}
	s.line()
	s.table("", rows)
	s.section("Attempts", attemptRows(d.Attempts, now))
	s.section("Pods", podRows(d.Pods, now))
	s.section("Savepoints and checkpoints", snapshotRows(d.Snapshots, now))
	s.section("Scaling", decisionRows(d.Decisions(), now))
	if _, isTrouble := d.Headline(now); isTrouble {
		s.line()
		s.line("`stoker why", d.Name, "-n", d.Namespace+"` gives the cause and the next step.")
	}
}

// section leaves out a table that has only its heading.
func (s *screen) section(title string, rows [][]string) {
	if len(rows) > 1 {
		s.line()
		s.line(strong.Render(title))
		s.table("  ", rows)
	}
}

func attemptRows(attempts []commonv1.Attempt, now time.Time) [][]string {
	rows := [][]string{heading("#", "BEGAN", "WAITED", "RAN", "OUTCOME", "")}
	for _, a := range attempts {
		waited, ran := view.Spans(&a, now)
		outcome, message := cmp.Or(a.Reason, string(a.Outcome), "-"), ""
		if a.Outcome != commonv1.OutcomeSucceeded {
			message = lifecycle.Shorten(a.Message, 120)
		}
		rows = append(rows, []string{
			fmt.Sprint(a.Number), view.When(&a.StartTime, now), cmp.Or(view.Span(waited), "-"), cmp.Or(view.Span(ran), "-"), view.Line(outcome), view.Line(message),
		})
	}
	return rows
}

// podsShown keeps a job with a thousand executors on the screen. The JSON has them all.
const podsShown = 20

func podRows(pods []view.Pod, now time.Time) [][]string {
	rows, pods := [][]string{heading("NAME", "ROLE", "STATE", "NODE", "AGE", "")}, slices.Clone(pods)
	rank := func(p *view.Pod) int { return map[bool]int{true: 0, false: 1}[p.Leads() || p.Reason != ""] }
	slices.SortStableFunc(pods, func(a, b view.Pod) int { return rank(&a) - rank(&b) })
	for _, p := range pods[:min(len(pods), podsShown)] {
		rows = append(rows, []string{
			p.Name, view.Line(p.Role), string(p.State), cmp.Or(p.Node, "-"), view.Age(p.Created, now),
			view.Line(lifecycle.Shorten(cmp.Or(p.Message, p.Reason), 120)),
		})
	}
	if len(pods) > podsShown {
		rows = append(rows, []string{fmt.Sprintf("and %d more", len(pods)-podsShown)})
	}
	return rows
}

func snapshotRows(snapshots []view.Snapshot, now time.Time) [][]string {
	rows := [][]string{heading("NAME", "TYPE", "TRIGGER", "STATE", "TAKEN", "PATH")}
	for _, s := range snapshots {
		rows = append(rows, []string{s.Name, s.Type, s.Trigger, view.Line(string(s.State)), view.When(&s.Created, now), view.Line(cmp.Or(s.Path, s.Error))})
	}
	return rows
}

func decisionRows(decisions []v1beta1.ScalingDecision, now time.Time) [][]string {
	rows := [][]string{heading("DECIDED", "TOOK", "")}
	for _, made := range decisions {
		rows = append(rows, []string{view.When(&made.Time, now), cmp.Or(view.Span(time.Duration(made.RestartSeconds)*time.Second), "-"), view.Line(made.Message)})
	}
	return rows
}
