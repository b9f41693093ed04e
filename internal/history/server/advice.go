package server

import (
	"context"
	"errors"
	"net/http"

	"k8s.io/apimachinery/pkg/types"

	"stoker.dev/stoker/internal/history"
	"stoker.dev/stoker/internal/history/advice"
	"stoker.dev/stoker/internal/history/store"
)

// serveAdvice answers for the job that the filter names, or else ranks all jobs. A job without runs gives no item.
func (s *Server) serveAdvice(w http.ResponseWriter, r request) error {
	filter, access, err := s.parseQuery(r)
	if err != nil {
		return err
	}
	report := advice.Report{Items: []advice.Advice{}, Prices: s.Prices}
	only, isSingle := store.JobKey{Namespace: filter.Namespace}, filter.Name != "" || filter.Schedule != ""
	if isSingle {
		switch only, err = s.findJob(r.Context(), access, filter); {
		case errors.Is(err, store.ErrNotFound):
			return writeJSON(w, http.StatusOK, report)
		case err != nil:
			return err
		}
	}

	var newest types.UID
	err = s.Runs.EachJob(r.Context(), access, only, s.Clock.Now(), func(job advice.Job) {
		report.Items, newest = append(report.Items, advice.Advise(job)), job.Facts[0].ID
	})
	if err != nil {
		return err
	}
	if isSingle && newest != "" {
		run, err := s.Runs.Get(r.Context(), newest)
		if err != nil {
			return err
		}
		report.Items[0].AddPatch(run)
	}

	advice.Rank(report.Items, s.Prices)
	report.OmittedJobs = max(len(report.Items)-filter.Limit, 0)
	report.Items = report.Items[:len(report.Items)-report.OmittedJobs]
	return writeJSON(w, http.StatusOK, report)
}

// findJob looks for a run with the filter's name, and then for a schedule with that name.
func (s *Server) findJob(ctx context.Context, access store.Access, filter *history.Filter) (store.JobKey, error) {
	key, err := s.Runs.FindJob(ctx, access, filter)
	if errors.Is(err, store.ErrNotFound) && filter.Name != "" {
		return s.Runs.FindJob(ctx, access, &history.Filter{Namespace: filter.Namespace, Schedule: filter.Name})
	}
	return key, err
}
