package fakejobmanager

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"math"
	"net/http"
	"slices"
	"strings"
)

// JobManager is a fake JobManager that serves Flink's REST API.
type JobManager struct {
	// HA is nil for a cluster without high availability.
	HA HA
	// Options is the cluster's Flink configuration.
	Options map[string]string

	storage    *Storage
	routes     *http.ServeMux
	isDead     bool
	jobs       []*job
	jars       map[string][]byte
	operations map[string]object
}

// object is a JSON object.
type object = map[string]any

// handler returns the status code of a response, and its body for encoding as JSON.
type handler func(*http.Request) (code int, body any)

// NewJobManager returns a JobManager with no job.
func NewJobManager(storage *Storage) *JobManager {
	m := &JobManager{
		storage:    storage,
		routes:     http.NewServeMux(),
		jars:       map[string][]byte{},
		operations: map[string]object{},
	}
	for pattern, handle := range map[string]handler{
		"GET /overview":              m.clusterOverview,
		"GET /jobs/overview":         m.overview,
		"GET /jobs/{job}":            m.withJob(m.jobDetails),
		"PATCH /jobs/{job}":          m.withJob(m.cancel),
		"GET /jobs/{job}/exceptions": m.withJob(m.exceptionHistory),
		"GET /jobs/{job}/metrics":    m.withJob(m.jobMetrics),

		"GET /jobs/{job}/checkpoints":              m.withJob(m.statistics),
		"GET /jobs/{job}/checkpoints/config":       m.withJob(m.checkpointing),
		"GET /jobs/{job}/checkpoints/details/{id}": m.withJob(m.details),
		"POST /jobs/{job}/checkpoints":             m.withJob(m.triggerCheckpoint),
		"GET /jobs/{job}/checkpoints/{id}":         m.operation,

		"POST /jobs/{job}/stop":           m.withJob(m.savepoint),
		"POST /jobs/{job}/savepoints":     m.withJob(m.savepoint),
		"GET /jobs/{job}/savepoints/{id}": m.operation,
		"POST /savepoint-disposal":        m.dispose,
		"GET /savepoint-disposal/{id}":    m.operation,

		"GET /jobs/{job}/vertices/{id}/subtasks/metrics": m.withJob(m.gauges),
		"GET /jobs/{job}/resource-requirements":          m.withJob(m.requirements),
		"PUT /jobs/{job}/resource-requirements":          m.withJob(m.requirements),

		"POST /jars/{jar}/run": m.run,
		"DELETE /jars/{jar}":   m.deleteJar,
	} {
		m.routes.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			m.answer(w, func() (int, any) { return handle(r) })
		})
	}
	m.routes.HandleFunc("POST /jars/upload", m.upload)
	return m
}

func (m *JobManager) ServeHTTP(w http.ResponseWriter, r *http.Request) { m.routes.ServeHTTP(w, r) }

// answer computes a response under the storage's lock and writes it. A dead JobManager drops the connection instead.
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

// withJob turns the handler of one job into the handler of a route with a job ID.
func (m *JobManager) withJob(answer func(*job, *http.Request) (int, any)) handler {
	return func(r *http.Request) (int, any) {
		if j := m.job(r.PathValue("job")); j != nil {
			return answer(j, r)
		}
		return refuse(http.StatusNotFound, "Job could not be found.")
	}
}

func (m *JobManager) clusterOverview(*http.Request) (int, any) {
	return http.StatusOK, object{"flink-version": "2.1.0", "flink-commit": "0000000", "taskmanagers": 1}
}

func (m *JobManager) exceptionHistory(j *job, _ *http.Request) (int, any) {
	return http.StatusOK, object{"exceptionHistory": object{"entries": append([]object{}, j.exceptions...)}}
}

func (m *JobManager) jobMetrics(j *job, _ *http.Request) (int, any) {
	return http.StatusOK, []object{{"id": "numRestarts", "value": fmt.Sprint(j.restarts)}}
}

func (m *JobManager) deleteJar(r *http.Request) (int, any) {
	delete(m.jars, r.PathValue("jar"))
	return http.StatusOK, object{}
}

func (m *JobManager) overview(*http.Request) (int, any) {
	jobs := []object{}
	for _, j := range m.jobs {
		tasks := object{"total": 1, "running": 0}
		if j.isProcessing() {
			tasks["running"] = 1
		}
		jobs = append(jobs, object{
			"jid":        j.ID,
			"name":       j.Options["pipeline.name"],
			"state":      j.state,
			"start-time": j.started.UnixMilli(),
			"jobType":    "STREAMING",
			"tasks":      tasks,
		})
	}
	return http.StatusOK, object{"jobs": jobs}
}

// jobDetails adds to the job's graph the fields that the list of jobs has too.
func (m *JobManager) jobDetails(j *job, r *http.Request) (int, any) {
	code, body := m.graph(j, r)
	details, _ := body.(object)
	maps.Copy(
		details,
		object{
			"jid":        j.ID,
			"name":       j.Options["pipeline.name"],
			"state":      j.state,
			"start-time": j.started.UnixMilli(),
			"job-type":   "STREAMING",
		},
	)
	vertices, _ := details["vertices"].([]object)
	runningTasks := 0
	if j.isProcessing() {
		runningTasks = j.parallelism
	}
	vertices[0]["tasks"] = object{"RUNNING": runningTasks}
	return code, details
}

func (m *JobManager) cancel(j *job, _ *http.Request) (int, any) {
	switch {
	case j.state == "CANCELED":
	case j.isOver():
		return refuse(
			http.StatusConflict, "Job cancellation failed because the job has already reached another terminal state",
		)
	default:
		if j.isProcessing() && j.isPeriodic() {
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
	return object{
		"id":              s.id,
		"external_path":   s.path,
		"status":          "COMPLETED",
		"checkpoint_type": s.kind,
		timeKey:           s.time.UnixMilli(),
	}
}

func (m *JobManager) statistics(j *job, _ *http.Request) (int, any) {
	if !j.hasGraph {
		return refuse(http.StatusNotFound, "Checkpointing has not been enabled.")
	}
	const acked = "latest_ack_timestamp"
	latest := object{
		"completed": j.completed.statistics(acked),
		"savepoint": j.savepoint.statistics(acked),
		"restored":  j.restored.statistics("restore_timestamp"),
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
	// Flink reports the largest interval for a job without periodic checkpoints.
	interval := int64(math.MaxInt64)
	if j.isPeriodic() {
		interval = 1000
	}
	retained := j.Options["execution.checkpointing.externalized-checkpoint-retention"] == "RETAIN_ON_CANCELLATION"
	return http.StatusOK, object{
		"interval":        interval,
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

// once runs an asynchronous operation at once and stores its result, unless its trigger ID has been seen before.
func (m *JobManager) once(id any, operation func() object) (int, any) {
	if key := fmt.Sprint(id); m.operations[key] == nil {
		m.operations[key] = operation()
	}
	return http.StatusAccepted, object{"request-id": id}
}

// Unwritable is a folder that no savepoint can be written to.
const Unwritable = "file:///proc/savepoints"

func (m *JobManager) savepoint(j *job, r *http.Request) (int, any) {
	body := bodyOf(r)
	stops := strings.HasSuffix(r.URL.Path, "/stop")
	folderField := "target-directory"
	if stops {
		folderField = "targetDirectory"
	}
	folder, _ := body[folderField].(string)

	return m.once(body["triggerId"], func() object {
		if !j.isProcessing() || folder == Unwritable {
			return failure("java.util.concurrent.CompletionException\n" +
				"Caused by: java.io.IOException: Failed to create savepoint directory at " + folder +
				"\n\tat org.apache.flink.runtime.state.filesystem.AbstractFsCheckpointStorageAccess." +
				"initializeLocationForSavepoint(AbstractFsCheckpointStorageAccess.java:214)")
		}
		path := m.takeSavepoint(j, folder)
		if !stops {
			return object{"location": path}
		}
		m.commitStopSavepoint(j)
		if j.does(FailsToStop) {
			text := "org.apache.flink.runtime.scheduler.stopwithsavepoint.StopWithSavepointStoppingException: " +
				"A savepoint has been created at: " + path + ", but the corresponding job " + j.ID + " failed during stopping."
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

// run runs an uploaded jar. A jar whose content is Throws is a broken one.
func (m *JobManager) run(r *http.Request) (int, any) {
	var request struct {
		JobID, SavepointPath string
		ProgramArgsList      []string
		FlinkConfiguration   map[string]string
	}
	_ = json.NewDecoder(r.Body).Decode(&request)
	jar, uploaded := m.jars[r.PathValue("jar")]
	switch {
	case !uploaded:
		return refuse(http.StatusBadRequest, "Jar file does not exist")
	case string(jar) == Throws:
		return refuse(http.StatusBadRequest, mainFailure)
	case m.job(request.JobID) != nil:
		return refuse(http.StatusBadRequest, "Caused by: org.apache.flink.runtime.client.DuplicateJobSubmissionException: "+
			"Job has already been submitted.")
	}
	options := map[string]string{}
	maps.Copy(options, m.Options)
	maps.Copy(options, request.FlinkConfiguration)
	m.start(Job{ID: request.JobID, Args: request.ProgramArgsList, RestorePath: request.SavepointPath, Options: options})
	return http.StatusOK, object{"jobid": request.JobID}
}
