package cli

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	"stoker.dev/stoker/internal/report"
	"stoker.dev/stoker/internal/view"
)

func reportCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "report [JOB...]",
		Short: "Write an archive to attach to a bug, with configuration values taken out",
		Long: "Write an archive to attach to a bug: the check, the operator and its log, and the jobs that are named or else those in trouble.\n" +
			"It keeps names, sizes, states and messages, and takes out the values of configuration, variables, arguments and annotations.",
		Example: "  stoker report pi\n  stoker report -A --file /tmp/report.tar.gz",
	}
	var options report.Options
	file := command.Flags().String("file", "", "the file to write, which must not exist; by default stoker-report-TIME.tar.gz")
	command.Flags().BoolVar(&options.WithLogs, "logs", false, "add the end of each failed job's log. It can hold secrets, so read it")
	newSession(command, func(ctx context.Context, s *session, args []string) error {
		for _, name := range args {
			job, err := s.Find(ctx, s.namespace, name)
			if err != nil {
				return err
			}
			options.Jobs = append(options.Jobs, job)
		}
		var archive bytes.Buffer
		options.Namespace, options.Version = s.scope(), versionLine()
		files, err := report.Write(ctx, &archive, s.Cluster, options)
		if err != nil {
			return err
		} else if *file == "" {
			*file = time.Now().UTC().Format("stoker-report-20060102-150405.tar.gz")
		}
		if err := writeNew(*file, archive.Bytes()); err != nil {
			return fmt.Errorf("--file: %w; choose another", err)
		} else if s.isJSON {
			return printJSON(command.OutOrStdout(), struct {
				File     string   `json:"file"`
				Contents []string `json:"contents"`
			}{*file, files})
		}
		s.out.line(fmt.Sprintf("Wrote %s, with %d files.", view.Line(*file), len(files)))
		return nil
	}).withJSON().withAllNamespaces().withJobs()
	return command
}

func writeNew(name string, content []byte) error {
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	defer file.Close()
	if _, err := file.Write(content); err != nil {
		return err
	}
	return file.Close()
}
