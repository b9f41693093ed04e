package cli

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"stoker.dev/stoker/internal/view"
	"stoker.dev/stoker/internal/why"
)

// answer is the JSON of a diagnosis.
type answer struct {
	Job *view.Job `json:"job"`
	why.Diagnosis
}

func whyCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "why JOB",
		Short:   "Say why a job is stuck or has failed, with the evidence and the next step",
		Example: "  stoker why pi\n  stoker why pi --manifest | kubectl apply -f -",
		Args:    oneJob,
	}
	onlyManifest := command.Flags().Bool("manifest", false, "print only the YAML that mends it, such as a missing Role")
	newSession(command, func(ctx context.Context, s *session, args []string) error {
		job, err := s.Find(ctx, s.namespace, args[0])
		if err != nil {
			return err
		}
		diagnosis := why.Explain(s.Facts(ctx, job))
		switch all := append([]why.Diagnosis{diagnosis}, diagnosis.Also...); {
		case *onlyManifest:
			at := slices.IndexFunc(all, func(d why.Diagnosis) bool { return d.Manifest != "" })
			if at < 0 {
				return fmt.Errorf("the cause is %s, which no manifest mends; leave --manifest out", diagnosis.Cause)
			}
			_, err = io.WriteString(command.OutOrStdout(), all[at].Manifest)
		case s.isJSON:
			err = printJSON(command.OutOrStdout(), answer{job, diagnosis})
		default:
			s.out.title(job)
			s.out.diagnosis(&diagnosis)
		}
		return err
	}).withJSON().withJobs()
	return command
}

func (s *screen) diagnosis(d *why.Diagnosis) {
	s.line()
	style := good
	if d.IsTrouble {
		style = alarmed
	}
	s.line(style.Bold(true).Render(d.Summary), faint.Render("("+view.Line(d.Cause)+")"))
	var rows [][]string
	for _, evidence := range d.Evidence {
		for i, line := range strings.Split(evidence.Text, "\n") {
			rows = append(rows, []string{faint.Render(map[bool]string{true: evidence.Source}[i == 0]), view.Line(line)})
		}
	}
	if len(rows) > 0 {
		s.line()
		s.line(strong.Render("Evidence"))
		s.table("  ", rows)
	}
	if d.Next != "" {
		s.line()
		s.line(strong.Render("Next"))
		s.line(" ", view.Line(d.Next))
	}
	if d.Manifest != "" {
		s.line()
		for line := range strings.Lines(d.Manifest) {
			s.line("   ", view.Line(line))
		}
	}
	if len(d.Also) > 0 {
		s.line()
		s.line(strong.Render("Also"))
	}
	for _, also := range d.Also {
		s.line(" ", also.Summary, faint.Render("("+view.Line(also.Cause)+")"), view.Line(also.Next))
	}
}
