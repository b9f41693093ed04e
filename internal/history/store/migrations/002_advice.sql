-- +goose Up
-- What advice needs to know about each run. The runs of one job have the same namespace, kind and job.
CREATE TABLE run_facts (
    id        TEXT PRIMARY KEY REFERENCES runs ON DELETE CASCADE,
    namespace TEXT NOT NULL,
    kind      TEXT NOT NULL,
    job       TEXT NOT NULL,
    -- True if a pod of the run ran out of memory.
    ran_out   BOOLEAN NOT NULL,
    recorded  BIGINT NOT NULL,
    -- advice.Facts, as JSON.
    facts     BYTEA NOT NULL
);
CREATE INDEX run_facts_by_job ON run_facts (namespace, kind, job, ran_out, recorded, id);
