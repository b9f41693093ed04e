// Package settings declares the operator's settings as a table. One row gives a setting its flag, its chart value with
// default and schema, the container argument that connects the two, and the RBAC feature that it turns on.
//
// To add a setting, add a field to kinds.Settings and a row to table.go, and run `make generate`. A setting that only
// the operator reads has its field in controller.Options, and its row in table.go of package operator.
package settings

import (
	"github.com/spf13/pflag"

	"stoker.dev/stoker/internal/rbac"
)

// Setting is one row of a table of settings. A row may have only a flag, or only a chart value.
type Setting struct {
	// Flag is the flag's name, without dashes. Where the previous operator has the same flag, the name is the same.
	Flag string
	// Usage is the flag's help text.
	Usage string
	// Bind stores the flag's value.
	Bind Binder

	// Value is the path of the chart value, such as stackable.version.
	Value string
	// Doc is the comment above the value in values.yaml.
	Doc string
	// Default is the value's default, in YAML.
	Default string
	// Schema is the value's JSON schema.
	Schema string

	// Argument says how the chart passes the flag. If it is empty, the chart does not pass the flag.
	Argument Argument
	// OnlyIf is the path of a chart value. If it is set, the chart passes the flag only while that value is not empty.
	OnlyIf string

	// Feature is the RBAC feature that is on while the chart value is true.
	Feature rbac.Feature
}

// Table is a list of settings whose arguments the chart passes together.
type Table struct {
	// Template is the name of the generated Helm template that prints the arguments.
	Template string
	Settings []Setting
}

// Argument is a Helm template that prints a flag as items of a container's args. In the template, FLAG stands for the
// flag's name and VALUE for the chart value.
type Argument string

// The usual ways to pass a flag.
const (
	// AsPlain passes a boolean, or text that the schema keeps free of special characters.
	AsPlain Argument = `- --FLAG={{ VALUE }}`
	// AsInteger passes a number, which Helm would otherwise print with an exponent if it is large.
	AsInteger Argument = `- --FLAG={{ int64 VALUE }}`
	// AsSwitch passes the flag without a value, and only if the chart value is true.
	AsSwitch Argument = "{{- if VALUE }}\n- --FLAG\n{{- end }}"
	// AsText passes any text.
	AsText Argument = `{{ include "stoker.flag" (list "FLAG" VALUE) }}`
	// AsList passes a list, with commas between its items.
	AsList Argument = `{{ include "stoker.flag" (list "FLAG" (join "," VALUE)) }}`
	// AsJSON passes a list or a map as JSON.
	AsJSON Argument = `{{ include "stoker.flag" (list "FLAG" (toJson VALUE)) }}`
	// AsPairs passes a map, by repeating the flag with KEY=VALUE for each entry.
	AsPairs Argument = `{{- range $key, $value := VALUE }}
{{ include "stoker.flag" (list "FLAG" (print $key "=" (ternary (toJson $value) $value (kindIs "float64" $value)))) }}
{{- end }}`
)

// The usual schemas. The definitions are in hack/generators/values.schema.json.
const (
	BooleanSchema   = `{"type": "boolean"}`
	StringSchema    = `{"type": "string"}`
	CountSchema     = `{"type": "integer", "minimum": 0}`
	listSchema      = `{"$ref": "#/definitions/patterns"}`
	retentionSchema = `{"$ref": "#/definitions/retention"}`
)

// Register adds the flags of the settings to a flag set.
func Register(flags *pflag.FlagSet, settings []Setting) {
	for _, setting := range settings {
		if setting.Flag != "" {
			setting.Bind(flags, setting.Flag, setting.Usage)
		}
	}
}
