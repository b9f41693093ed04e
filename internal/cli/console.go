package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"stoker.dev/stoker/internal/console"
	"stoker.dev/stoker/internal/inspect"
)

func consoleCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "console",
		Short: "Serve a read-only page about the jobs, on this machine",
		Long: "Serve a read-only page about the jobs, on this machine and with your own permissions, until it is interrupted.\n" +
			"Its address holds a token that is new each time.",
		Example: "  stoker console -A",
		Args:    cobra.NoArgs,
	}
	port := command.Flags().Uint16("port", 0, "the port of 127.0.0.1 to listen on; by default any that is free")
	newSession(command, func(ctx context.Context, s *session, _ []string) error {
		// This fails at once for a user who could see nothing.
		if _, _, err := s.List(ctx, s.scope(), client.MatchingFields{"metadata.name": "-"}); err != nil {
			return err
		}
		server, err := console.Listen(ctx, s.Cluster, s.flags.contextName(s.Host()), s.scope(), *port)
		if err != nil {
			return fmt.Errorf("--port: %w; choose another, or leave it out", err)
		}
		kinds, err := s.JobKinds(ctx)
		if err != nil {
			return err
		}
		for _, kind := range kinds {
			go s.feed(ctx, server.Board, kind)
		}
		if s.isJSON {
			err = printJSON(command.OutOrStdout(), map[string]string{"url": server.URL()})
		} else {
			s.out.line(server.URL())
		}
		if err != nil {
			return err
		}
		s.notes.line(faint.Render("Open that address, and keep it to yourself. Ctrl-C ends the console."))
		return server.Serve(ctx)
	}).withJSON().withAllNamespaces()
	return command
}

func (s *session) feed(ctx context.Context, board *console.Board, kind *inspect.Served) {
	tell := func(change inspect.Change) {
		if change.Err != nil {
			change.Err = fmt.Errorf("this list may be out of date: %w", s.Explain(change.Err))
		}
		board.Tell(kind.Kind, change)
	}
	tell(inspect.Change{Err: kind.Watch(ctx, tell, client.InNamespace(s.scope()))})
}
