package main

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
)

const helpWidth = 140

func commandPage(root *cobra.Command) string {
	var page strings.Builder
	page.WriteString("# Every command and flag\n\nGenerated from `internal/cli` by `make generate`. [commands.md](../commands.md) shows them in use.\n")
	describe(&page, root)
	return page.String()
}

func describe(page *strings.Builder, command *cobra.Command) {
	for _, below := range command.Commands() {
		describe(page, below)
	}
	if command.HasSubCommands() && !command.HasAvailableLocalFlags() {
		return
	}
	fmt.Fprintf(page, "\n## %s\n\n```text\n", command.CommandPath())
	parts := []string{command.UseLine(), cmp.Or(command.Long, command.Short), command.Example, command.Flags().FlagUsagesWrapped(helpWidth)}
	var written []string
	for _, part := range parts {
		if part != "" {
			written = append(written, strings.TrimRight(part, "\n"))
		}
	}
	page.WriteString(strings.Join(written, "\n\n") + "\n```\n")
}
