-- Standing, default branches, labels of shared links, and reports stored by page.
-- It adds to what is stored and recounts the tallies. No entry or body changes.
DROP TRIGGER IF EXISTS entries_admit;
--> statement-breakpoint
DROP TRIGGER IF EXISTS runs_rest_on_the_last_decisions;
--> statement-breakpoint
DROP TRIGGER IF EXISTS tallies_count_a_seal;
--> statement-breakpoint
DROP TRIGGER IF EXISTS tallies_follow_a_run;
--> statement-breakpoint
DROP INDEX runs_by_standing;
--> statement-breakpoint
DROP INDEX runs_by_checker_standing;
--> statement-breakpoint
DROP TABLE tallies;
--> statement-breakpoint
ALTER TABLE projects ADD defaultBranch text;
--> statement-breakpoint
ALTER TABLE shares ADD label text;
--> statement-breakpoint
ALTER TABLE runs DROP COLUMN standing;
--> statement-breakpoint
ALTER TABLE runs ADD verdictPosition integer;
--> statement-breakpoint
ALTER TABLE runs ADD partial integer DEFAULT 0 NOT NULL;
--> statement-breakpoint
ALTER TABLE runs ADD lostBaseline text;
--> statement-breakpoint
ALTER TABLE runs ADD standing text GENERATED ALWAYS AS (CASE WHEN withdrawn THEN 'withdrawn' WHEN outcome IS NULL THEN 'unfinished' WHEN outcome NOT IN ('passed', 'measured') THEN outcome WHEN erased THEN 'erased' WHEN lostBaseline IS NOT NULL THEN 'unsupported' WHEN partial THEN 'partial' ELSE outcome END) VIRTUAL;
--> statement-breakpoint
-- The new columns of a run that the first release stored, here or in an export.
CREATE VIEW runs_upgraded AS SELECT project, id,
  (SELECT position FROM entries WHERE project = runs.project AND identity = 'verdict:' || runs.id) AS verdictPosition,
  partial OR (verdictPosition IS NULL AND kind = 'mutation' AND COALESCE(instr(summary, ' more left out)'), 0) > 0) AS partial,
  (SELECT earlier.id FROM json_each(runs.precedents) AS cited
    CROSS JOIN entries ON entries.project = runs.project AND entries.position = cited.value ->> 1
    CROSS JOIN runs AS earlier ON earlier.project = runs.project AND earlier.id = entries.run
    WHERE earlier.withdrawn OR earlier.erased) AS lostBaseline
  FROM runs;
--> statement-breakpoint
UPDATE runs SET (verdictPosition, partial, lostBaseline) = (SELECT verdictPosition, partial, lostBaseline
  FROM runs_upgraded AS upgraded WHERE upgraded.project = runs.project AND upgraded.id = runs.id);
--> statement-breakpoint
CREATE INDEX runs_by_standing ON runs (project, standing, sealPosition);
--> statement-breakpoint
CREATE INDEX runs_by_checker_standing ON runs (project, checkerName, standing, sealPosition);
--> statement-breakpoint
CREATE INDEX runs_not_passed ON runs (project, checkerName, verdictPosition) WHERE outcome IN ('failed', 'inconclusive');
--> statement-breakpoint
CREATE TABLE reports (
	project text NOT NULL,
	run text NOT NULL,
	edition text NOT NULL,
	name text NOT NULL,
	chunk integer NOT NULL,
	text text NOT NULL,
	PRIMARY KEY(project, run, edition, name, chunk)
);
--> statement-breakpoint
CREATE TABLE tallies (
	project text NOT NULL,
	branch text NOT NULL,
	checkerName text NOT NULL,
	kind text NOT NULL,
	standing text NOT NULL,
	failed integer NOT NULL,
	runs integer NOT NULL,
	PRIMARY KEY(project, branch, checkerName, kind, standing, failed)
) WITHOUT ROWID;
--> statement-breakpoint
INSERT INTO tallies SELECT project, COALESCE(value, NULLIF(branch, '*'), ''), checkerName, kind, standing, outcome IS 'failed', COUNT(*)
  FROM runs, json_each('["*",null]') GROUP BY 1, 2, 3, 4, 5, 6;
--> statement-breakpoint
CREATE TRIGGER tallies_count_a_run AFTER INSERT ON runs BEGIN
  INSERT INTO tallies SELECT NEW.project, COALESCE(value, NULLIF(NEW.branch, '*'), ''), NEW.checkerName, NEW.kind, NEW.standing, NEW.outcome IS 'failed', 1
    FROM json_each('["*",null]') WHERE true ON CONFLICT DO UPDATE SET runs = runs + 1;
END;
--> statement-breakpoint
CREATE TRIGGER tallies_follow_standing AFTER UPDATE OF outcome, withdrawn, erased, lostBaseline, partial ON runs BEGIN
  UPDATE tallies SET runs = runs - 1 WHERE project = OLD.project AND branch IN ('*', COALESCE(NULLIF(OLD.branch, '*'), ''))
    AND checkerName = OLD.checkerName AND kind = OLD.kind AND standing = OLD.standing AND failed = (OLD.outcome IS 'failed');
  INSERT INTO tallies SELECT NEW.project, COALESCE(value, NULLIF(NEW.branch, '*'), ''), NEW.checkerName, NEW.kind, NEW.standing, NEW.outcome IS 'failed', 1
    FROM json_each('["*",null]') WHERE true ON CONFLICT DO UPDATE SET runs = runs + 1;
END;
--> statement-breakpoint
CREATE TRIGGER runs_rest_on_standing_decisions BEFORE INSERT ON runs WHEN NEW.state = 'open' BEGIN
  SELECT RAISE(ABORT, 'rule:precedent_changed') FROM json_each(NEW.precedents)
    WHERE value ->> 1 IS NOT
      (SELECT (SELECT entries.position FROM runs WHERE project = NEW.project AND id = entries.run AND NOT withdrawn AND NOT erased)
        FROM entries WHERE project = NEW.project AND topic = value ->> 0 ORDER BY position DESC LIMIT 1);
END;
--> statement-breakpoint
CREATE TRIGGER entries_admit_in_order BEFORE INSERT ON entries BEGIN
  SELECT RAISE(IGNORE) FROM projects WHERE name = NEW.project AND state = 'importing' AND NEW.digest =
    (SELECT digest FROM entries WHERE project = NEW.project AND position = NEW.position);
  SELECT RAISE(ABORT, 'rule:already_logged')
    FROM entries WHERE project = NEW.project AND identity = NEW.identity;
  SELECT RAISE(ABORT, 'the log is append-only') WHERE NEW.position IS NOT
    (SELECT COALESCE(MAX(position), -1) + 1 FROM entries WHERE project = NEW.project);
  SELECT RAISE(ABORT, 'rule:project_frozen') FROM projects WHERE name = NEW.project AND state = 'frozen';
  SELECT RAISE(ABORT, 'rule:log_key_retired') FROM projects
    WHERE NEW.action IN ('verdict', 'log-key') AND name = NEW.project AND state = 'live' AND NOT EXISTS
    (SELECT 1 FROM keys WHERE project = NEW.project AND id = NEW.keyId AND revokedAt IS NULL);
  SELECT RAISE(ABORT, 'rule:key_revoked') FROM projects
    WHERE name = NEW.project AND state = 'live' AND NOT EXISTS
    (SELECT 1 FROM keys WHERE project = NEW.project AND id = NEW.keyId AND revokedAt IS NULL);
  SELECT RAISE(ABORT, 'rule:run_closed') FROM runs WHERE NEW.action IN ('evidence', 'close')
    AND project = NEW.project AND id = NEW.run AND state != 'open';
  SELECT RAISE(ABORT, 'rule:already_revealed') FROM runs WHERE NEW.action = 'reveal'
    AND project = NEW.project AND id = NEW.run AND hasPlan;
  SELECT RAISE(ABORT, 'rule:run_open') FROM runs WHERE NEW.action IN ('reveal', 'verdict')
    AND project = NEW.project AND id = NEW.run AND state = 'open';
  SELECT RAISE(ABORT, 'rule:not_judged') FROM runs WHERE NEW.action = 'erase'
    AND project = NEW.project AND id = NEW.run AND state != 'judged';
  SELECT RAISE(ABORT, 'rule:erased') FROM runs WHERE NEW.topic IS NOT NULL
    AND project = NEW.project AND id = NEW.run AND erased;
  SELECT RAISE(ABORT, 'rule:withdrawn') FROM runs WHERE NEW.topic IS NOT NULL
    AND project = NEW.project AND id = NEW.run AND withdrawn;
  SELECT RAISE(ABORT, 'rule:runs_unsettled') FROM runs WHERE NEW.action = 'freeze'
    AND project = NEW.project AND (state = 'open' OR (state = 'closed' AND hasPlan));
END;
