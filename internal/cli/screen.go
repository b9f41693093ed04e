package cli

import (
	"io"
	"os"
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/colorprofile"

	"stoker.dev/stoker/internal/view"
)

// These are the terminal's own colours, so they suit its theme.
var (
	plain   = lipgloss.NewStyle()
	strong  = plain.Bold(true)
	faint   = plain.Faint(true)
	good    = plain.Foreground(lipgloss.Green)
	active  = plain.Foreground(lipgloss.Blue)
	warned  = plain.Foreground(lipgloss.Yellow)
	alarmed = plain.Foreground(lipgloss.Red)
)

func styleOf(state view.State) lipgloss.Style {
	switch state {
	case view.Succeeded:
		return good
	case view.Running, view.Scheduled:
		return active
	case view.Failed, view.Stalled:
		return alarmed
	case view.Pending, view.Restarting, view.Upgrading:
		return warned
	default:
		return faint
	}
}

// screen writes for people. Styles are dropped unless it is a terminal that wants them.
type screen struct{ out io.Writer }

func newScreen(out io.Writer) *screen { return &screen{colorprofile.NewWriter(out, os.Environ())} }

// line takes a job's own text only through view.Line. Whoever has closed the pipe wants no more, so that is no error.
func (s *screen) line(words ...string) {
	_, _ = io.WriteString(s.out, strings.TrimRight(strings.Join(words, " "), " ")+"\n")
}

// table aligns the cells of the rows, after an indent.
func (s *screen) table(indent string, rows [][]string) {
	var widths []int
	for _, row := range rows {
		widths = append(widths, make([]int, max(0, len(row)-len(widths)))...)
		for i, cell := range row {
			widths[i] = max(widths[i], lipgloss.Width(cell))
		}
	}
	for _, row := range rows {
		var cells []string
		for i, cell := range row {
			cells = append(cells, cell+strings.Repeat(" ", widths[i]-lipgloss.Width(cell)))
		}
		s.line(indent + strings.Join(cells, "   "))
	}
}

func heading(titles ...string) []string {
	for i, title := range titles {
		titles[i] = faint.Render(title)
	}
	return titles
}
