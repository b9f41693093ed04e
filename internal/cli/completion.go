package cli

import (
	"context"
	"strings"
	"time"

	"github.com/spf13/cobra"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

const completionTimeout = 5 * time.Second

// completeJobArguments makes the shell complete the command's arguments with the names of jobs.
func (s *session) completeJobArguments() {
	s.command.ValidArgsFunction = s.completionFunc(s.jobNames)
}

// completionFunc returns a function that connects to the cluster, and offers the candidates with the typed prefix.
func (s *session) completionFunc(listCandidates func(context.Context) []string) cobra.CompletionFunc {
	return func(command *cobra.Command, _ []string, prefix string) ([]string, cobra.ShellCompDirective) {
		ctx, cancel := context.WithTimeout(command.Context(), completionTimeout)
		defer cancel()
		if s.connect() != nil {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}

		var matches []string
		for _, candidate := range listCandidates(ctx) {
			if strings.HasPrefix(candidate, prefix) {
				matches = append(matches, candidate)
			}
		}
		return matches, cobra.ShellCompDirectiveNoFileComp
	}
}

// jobNames returns the names of the namespace's jobs. A name that several jobs share is given as KIND/NAME.
func (s *session) jobNames(ctx context.Context) []string {
	jobs, _, _ := s.cluster.List(ctx, s.namespace)
	jobsByName := map[string]int{}
	for _, job := range jobs {
		jobsByName[job.Name]++
	}

	var names []string
	for _, job := range jobs {
		name := job.Name
		if jobsByName[name] > 1 {
			name = job.Ref()
		}
		names = append(names, cobra.CompletionWithDesc(name, job.KindName()+", "+string(job.State)))
	}
	return names
}

func (s *session) namespaceNames(ctx context.Context) []string {
	list, err := s.cluster.Core.CoreV1().Namespaces().List(ctx, metav1.ListOptions{})
	if err != nil {
		return nil
	}

	var names []string
	for _, namespace := range list.Items {
		names = append(names, namespace.Name)
	}
	return names
}
