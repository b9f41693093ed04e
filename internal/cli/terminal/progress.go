package terminal

import (
	"fmt"
	"time"

	"stoker.dev/stoker/internal/cli/jobview"
)

// Progress prints a line whenever the state, the message or the attempt of a job changes.
type Progress struct {
	out       *Writer
	startTime time.Time
	lastLine  string
}

// NewProgress returns a Progress that counts the elapsed time from now.
func (w *Writer) NewProgress() *Progress {
	return &Progress{out: w, startTime: time.Now()}
}

// Update prints the job's progress, unless that is unchanged or the status is for an older spec.
func (p *Progress) Update(job *jobview.Job) {
	headline, _ := job.Headline(p.startTime)
	line := stateStyle(job.State).Render(fmt.Sprintf("%-10s", job.State)) + " " + jobview.SanitizeLine(headline.Message)
	if attempt := job.Newest().Number; attempt > 1 {
		line += FaintStyle.Render(fmt.Sprintf(" (attempt %d)", attempt))
	}
	if line == p.lastLine || !job.IsCurrent {
		return
	}

	p.lastLine = line
	elapsed := jobview.FormatDuration(time.Since(p.startTime))
	p.out.Println(FaintStyle.Render(fmt.Sprintf("%6s", elapsed)), line)
}
