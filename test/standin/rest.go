package standin

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"
)

// JobManager is one process.
type JobManager struct {
	// HA is nil for a cluster without it. Options are the cluster's.
	HA      HA
	Options map[string]string

	storage    *Storage
	routes     *http.ServeMux
	isDead     bool
	jobs       []*job
	jars       map[string][]byte
	operations map[string]object
}

type object = map[string]any

// NewJobManager returns one with no job.
func NewJobManager(storage *Storage) *JobManager {
	m := &JobManager{storage: storage, routes: http.NewServeMux(), jars: map[string][]byte{}, operations: map[string]object{}}
	for pattern, answer := range map[string]func(*http.Request) (int, any){
		"GET /overview": func(*http.Request) (int, any) {
			return http.StatusOK, object{"flink-version": "2.1.0", "flink-commit": "0000000", "taskmanagers": 1}
		},
		"GET /jobs/overview": m.overview, "PATCH /jobs/{job}": m.ofJob(m.cancel),
		"GET /jobs/{job}/checkpoints": m.ofJob(m.statistics), "GET /jobs/{job}/checkpoints/config": m.ofJob(m.checkpointing),
		"GET /jobs/{job}/exceptions": m.ofJob(func(j *job, _ *http.Request) (int, any) {
			return http.StatusOK, object{"exceptionHistory": object{"entries": []object{{"stacktrace": j.failure}}}}
		}),
		"GET /jobs/{job}/metrics": m.ofJob(func(j *job, _ *http.Request) (int, any) {
			return http.StatusOK, []object{{"id": "numRestarts", "value": fmt.Sprint(j.restarts)}}
		}),
		"POST /jobs/{job}/stop": m.ofJob(m.savepoint), "POST /jobs/{job}/savepoints": m.ofJob(m.savepoint),
		"POST /jobs/{job}/checkpoints": m.ofJob(m.triggerCheckpoint), "GET /jobs/{job}/checkpoints/details/{id}": m.ofJob(m.details),
		"GET /jobs/{job}/savepoints/{id}": m.operation, "GET /jobs/{job}/checkpoints/{id}": m.operation,
		"POST /savepoint-disposal": m.dispose, "GET /savepoint-disposal/{id}": m.operation,
		"GET /jobs/{job}": m.ofJob(m.graph), "GET /jobs/{job}/vertices/{id}/subtasks/metrics": m.ofJob(m.gauges),
		"GET /jobs/{job}/resource-requirements": m.ofJob(m.requirements), "PUT /jobs/{job}/resource-requirements": m.ofJob(m.requirements),
		"POST /jars/{jar}/run": m.run,
		"DELETE /jars/{jar}": func(r *http.Request) (int, any) {
			delete(m.jars, r.PathValue("jar"))
			return http.StatusOK, object{}
		},
	} {
		m.routes.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) { m.answer(w, func() (int, any) { return answer(r) }) })
	}
	m.routes.HandleFunc("POST /jars/upload", m.upload)
	return m
}

func (m *JobManager) ServeHTTP(w http.ResponseWriter, r *http.Request) { m.routes.ServeHTTP(w, r) }

func (m *JobManager) answer(w http.ResponseWriter, answer func() (int, any)) {
	m.storage.mutex.Lock()
	defer m.storage.mutex.Unlock()
	if m.isDead {
		panic(http.ErrAbortHandler)
	}
	code, body := answer()
	w.WriteHeader(code)
	_ = json.NewEncoder(w).Encode(body) //nolint:errchkjson // The client finds out.
}

func refuse(code int, text string) (int, any) { return code, object{"errors": []string{text}} }

func (m *JobManager) job(id string) *job {
	if at := slices.IndexFunc(m.jobs, func(j *job) bool { return j.ID == id }); at >= 0 {
		return m.jobs[at]
	}
	return nil
}

func (m *JobManager) ofJob(answer func(*job, *http.Request) (int, any)) func(*http.Request) (int, any) {
	return func(r *http.Request) (int, any) {
		if j := m.job(r.PathValue("job")); j != nil {
			return answer(j, r)
		}
		return refuse(http.StatusNotFound, "Job could not be found.")
	}
}

func (m *JobManager) overview(*http.Request) (int, any) {
	jobs := []object{}
	for _, j := range m.jobs {
		tasks := object{"total": 1, "running": map[bool]int{true: 1}[j.isCounting()]}
		jobs = append(jobs, object{"jid": j.ID, "name": j.Options["pipeline.name"], "state": j.state, "start-time": j.started.UnixMilli(), "tasks": tasks})
	}
	return http.StatusOK, object{"jobs": jobs}
}

func (m *JobManager) cancel(j *job, _ *http.Request) (int, any) {
	switch {
	case j.state == "CANCELED":
	case j.isOver():
		return refuse(http.StatusConflict, "Job cancellation failed because the job has already reached another terminal state")
	default:
		if j.isCounting() && j.isPeriodic() {
			m.checkpoint(j)
		}
		m.end(j, "CANCELED", "")
	}
	return http.StatusAccepted, object{}
}

func (s *snapshot) statistics(timeKey string) any {
	if s == nil {
		return nil
	}
	return object{"id": s.id, "external_path": s.path, "status": "COMPLETED", "checkpoint_type": s.kind, timeKey: s.time.UnixMilli()}
}

func (m *JobManager) statistics(j *job, _ *http.Request) (int, any) {
	if !j.hasGraph {
		return refuse(http.StatusNotFound, "Checkpointing has not been enabled.")
	}
	const acked = "latest_ack_timestamp"
	latest := object{
		"completed": j.completed.statistics(acked), "savepoint": j.savepoint.statistics(acked), "restored": j.restored.statistics("restore_timestamp"),
	}
	return http.StatusOK, object{"latest": latest, "history": []object{}}
}

func (m *JobManager) details(j *job, r *http.Request) (int, any) {
	if j.completed == nil || fmt.Sprint(j.completed.id) != r.PathValue("id") {
		return refuse(http.StatusNotFound, "Could not find checkpointing statistics")
	}
	return http.StatusOK, j.completed.statistics("latest_ack_timestamp")
}

func (m *JobManager) checkpointing(j *job, _ *http.Request) (int, any) {
	retained := j.Options["execution.checkpointing.externalized-checkpoint-retention"] == "RETAIN_ON_CANCELLATION"
	return http.StatusOK, object{
		"interval":        map[bool]int64{true: 1000, false: 1<<63 - 1}[j.isPeriodic()],
		"externalization": object{"enabled": true, "delete_on_cancellation": !retained},
	}
}

func bodyOf(r *http.Request) (body map[string]any) {
	_ = json.NewDecoder(r.Body).Decode(&body)
	return body
}

func failure(text string) object {
	return object{"failure-cause": object{"class": "java.lang.Exception", "stack-trace": text}}
}

// once does what a trigger asks for, unless its id has been seen.
func (m *JobManager) once(id any, operation func() object) (int, any) {
	if key := fmt.Sprint(id); m.operations[key] == nil {
		m.operations[key] = operation()
	}
	return http.StatusAccepted, object{"request-id": id}
}

// Unwritable is a folder that no savepoint can be written to.
const Unwritable = "file:///proc/savepoints"

func (m *JobManager) savepoint(j *job, r *http.Request) (int, any) {
	body, stops := bodyOf(r), strings.HasSuffix(r.URL.Path, "/stop")
	folder, _ := body[map[bool]string{true: "targetDirectory", false: "target-directory"}[stops]].(string)
	return m.once(body["triggerId"], func() object {
		if !j.isCounting() || folder == Unwritable {
			return failure("java.util.concurrent.CompletionException\nCaused by: java.io.IOException: Failed to create savepoint directory at " + folder)
		}
		path := m.takeSavepoint(j, folder)
		if !stops {
			return object{"location": path}
		}
		if m.storage.committed, j.savepoint.kind = j.count, "SYNC_SAVEPOINT"; j.does(FailsToStop) {
			text := "org.apache.flink.runtime.scheduler.stopwithsavepoint.StopWithSavepointStoppingException: A savepoint has been created at: " +
				path + ", but the corresponding job " + j.ID + " failed during stopping."
			m.end(j, "FAILED", text)
			return failure(text)
		}
		m.end(j, "FINISHED", "")
		return object{"location": path}
	})
}

func (m *JobManager) triggerCheckpoint(j *job, r *http.Request) (int, any) {
	return m.once(bodyOf(r)["triggerId"], func() object { return object{"checkpointId": m.checkpoint(j).id} })
}

func (m *JobManager) dispose(r *http.Request) (int, any) {
	path := fmt.Sprint(bodyOf(r)["savepoint-path"])
	return m.once(fmt.Sprintf("%032x", len(m.operations)), func() object {
		if _, found := m.storage.files[path]; !found {
			return failure("java.io.FileNotFoundException: Cannot find checkpoint or savepoint file/directory '" + path + "'")
		}
		delete(m.storage.files, path)
		return object{}
	})
}

func (m *JobManager) operation(r *http.Request) (int, any) {
	result, known := m.operations[r.PathValue("id")]
	if !known {
		return refuse(http.StatusNotFound, "Operation not found under key")
	}
	return http.StatusOK, object{"status": object{"id": "COMPLETED"}, "operation": result}
}

func (m *JobManager) upload(w http.ResponseWriter, r *http.Request) {
	var jar []byte
	parts, err := r.MultipartReader()
	if err == nil {
		var part io.Reader
		if part, err = parts.NextPart(); err == nil {
			jar, err = io.ReadAll(part)
		}
	}
	m.answer(w, func() (int, any) {
		if err != nil {
			return refuse(http.StatusBadRequest, "Exactly 1 file must be sent")
		}
		name := fmt.Sprintf("%p_job.jar", &jar)
		m.jars[name] = jar
		return http.StatusOK, object{"filename": "/tmp/flink-web-upload/" + name, "status": "success"}
	})
}

// run takes a jar that holds the word Throws for a broken one.
func (m *JobManager) run(r *http.Request) (int, any) {
	var request struct {
		JobID, SavepointPath string
		ProgramArgsList      []string
		FlinkConfiguration   map[string]string
	}
	_ = json.NewDecoder(r.Body).Decode(&request)
	switch jar, uploaded := m.jars[r.PathValue("jar")]; {
	case !uploaded:
		return refuse(http.StatusBadRequest, "Jar file does not exist")
	case string(jar) == Throws:
		return refuse(http.StatusBadRequest, mainFailure)
	case m.job(request.JobID) != nil:
		return refuse(http.StatusBadRequest, "Caused by: org.apache.flink.runtime.client.DuplicateJobSubmissionException: Job has already been submitted.")
	}
	options := map[string]string{}
	maps.Copy(options, m.Options)
	maps.Copy(options, request.FlinkConfiguration)
	m.start(Job{ID: request.JobID, Args: request.ProgramArgsList, RestorePath: request.SavepointPath, Options: options})
	return http.StatusOK, object{"jobid": request.JobID}
}
