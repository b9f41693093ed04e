package generators

import "strings"

// markdownTable is a table whose cells hold Markdown.
type markdownTable struct {
	header []string
	rows   [][]string
}

func (t *markdownTable) addRow(cells ...string) {
	t.rows = append(t.rows, cells)
}

// String returns the table as Markdown, with a line break after each row.
func (t *markdownTable) String() string {
	var text strings.Builder
	text.WriteString(formatRow(t.header))
	text.WriteString(strings.Repeat("|---", len(t.header)) + "|\n")
	for _, row := range t.rows {
		text.WriteString(formatRow(row))
	}
	return text.String()
}

// formatRow returns one line of a table. It escapes any "|" in a cell, which would end that cell.
func formatRow(cells []string) string {
	var line strings.Builder
	for _, cell := range cells {
		line.WriteString("| " + strings.ReplaceAll(cell, "|", `\|`) + " ")
	}
	return line.String() + "|\n"
}

// codeSpans returns each value in backticks, with commas between them.
func codeSpans(values ...string) string {
	return "`" + strings.Join(values, "`, `") + "`"
}
