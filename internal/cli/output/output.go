// Package output defines the flag --output, and prints the JSON and YAML that scripts read.
package output

import (
	"encoding/json"
	"errors"
	"io"

	"github.com/spf13/cobra"
)

// PrintJSON prints a value as indented JSON.
func PrintJSON[T any](out io.Writer, value T) error {
	encoder := json.NewEncoder(out)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

// itemList is the JSON output for several items. It is an object and not an array, so that fields can be added.
type itemList[T any] struct {
	Items []T `json:"items"`
}

// PrintJSONItems prints an object whose field items is always an array.
func PrintJSONItems[T any](out io.Writer, items []T) error {
	return PrintJSON(out, itemList[T]{Items: emptyIfNil(items)})
}

// emptyIfNil makes a nil slice encode as [] and not as null.
func emptyIfNil[T any](items []T) []T {
	if items == nil {
		return []T{}
	}
	return items
}

// AddTextOrJSONFlag defines --output for a command that prints text by default.
func AddTextOrJSONFlag(command *cobra.Command, jsonOutput *bool) {
	command.Flags().FuncP("output", "o", "the `format`: text, or json for scripts", func(format string) error {
		if format != "text" && format != "json" {
			return errors.New("write text or json")
		}
		*jsonOutput = format == "json"
		return nil
	})

	formats := cobra.FixedCompletions([]string{"text", "json"}, cobra.ShellCompDirectiveNoFileComp)
	_ = command.RegisterFlagCompletionFunc("output", formats)
}
