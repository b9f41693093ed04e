-- Loads the classes that most Flink jobs use: a source, keyed state, checkpoints and a sink that commits.
CREATE TABLE numbers (number INT) WITH ('connector' = 'datagen', 'number-of-rows' = '300', 'rows-per-second' = '100');
CREATE TABLE files (number INT) WITH ('connector' = 'filesystem', 'path' = 'file://WORK/output', 'format' = 'csv');
INSERT INTO files SELECT number FROM (
  SELECT number, ROW_NUMBER() OVER (PARTITION BY number ORDER BY PROCTIME()) AS place FROM numbers
) WHERE place = 1;
