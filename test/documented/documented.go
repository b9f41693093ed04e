// Package documented holds the lists that tests check and that pages in docs/ show, one list to a file.
//
// Tests read the lists from here. `make generate` writes each list into its page as a table, below a comment that names
// the list's file. Reasons and effects are Markdown. The package imports nothing, so that any test can use it.
package documented

// ConfigKey is a key of a Flink resource's configuration that Stoker reads.
type ConfigKey struct {
	// Name is the key without the prefix that all keys of its list share.
	Name string
	// Default is empty if the key has no default.
	Default string
	Effect  string
}

// Difference is one intended way in which Stoker's objects differ from those of Spark's or Flink's own client.
type Difference struct {
	Name   string
	Reason string
}

// FieldGroup holds fields that are in a list for the same reason.
type FieldGroup struct {
	Fields []string
	Reason string
}

// FieldGroups is a list of fields, grouped by their reasons.
type FieldGroups []FieldGroup

// Fields returns the fields of all groups.
func (groups FieldGroups) Fields() []string {
	var fields []string
	for _, group := range groups {
		fields = append(fields, group.Fields...)
	}
	return fields
}
