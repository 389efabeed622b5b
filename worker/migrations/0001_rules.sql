-- The rules that must hold under any interleaving. They run inside each write's own batch.
-- worker/store/failures.ts turns each "rule:" message into the API's error.

CREATE TRIGGER entries_admit BEFORE INSERT ON entries BEGIN
  -- An import passes over the entries that are here already.
  SELECT RAISE(IGNORE) FROM projects WHERE name = NEW.project AND state = 'importing' AND NEW.digest =
    (SELECT digest FROM entries WHERE project = NEW.project AND position = NEW.position);
  SELECT RAISE(ABORT, 'rule:already_logged')
    FROM entries WHERE project = NEW.project AND identity = NEW.identity;
  -- INSERT OR REPLACE gets past UPDATE and DELETE triggers, but not past this.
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
  SELECT RAISE(ABORT, 'rule:erased') FROM runs WHERE NEW.action = 'decide'
    AND project = NEW.project AND id = NEW.run AND erased;
  SELECT RAISE(ABORT, 'rule:withdrawn') FROM runs WHERE NEW.topic IS NOT NULL
    AND project = NEW.project AND id = NEW.run AND withdrawn;
  SELECT RAISE(ABORT, 'rule:runs_unsettled') FROM runs WHERE NEW.action = 'freeze'
    AND project = NEW.project AND (state = 'open' OR (state = 'closed' AND hasPlan));
END;
--> statement-breakpoint
CREATE TRIGGER projects_admit BEFORE INSERT ON projects BEGIN
  SELECT RAISE(ABORT, 'rule:project_exists') FROM projects WHERE name = NEW.name;
END;
--> statement-breakpoint
CREATE TRIGGER projects_open_whole BEFORE UPDATE OF state ON projects BEGIN
  -- A late copy of an import's first step would empty the project.
  SELECT RAISE(ABORT, 'rule:project_exists') WHERE OLD.state = 'live' AND NEW.state = 'importing'
    AND EXISTS (SELECT 1 FROM entries WHERE project = NEW.name);
  SELECT RAISE(ABORT, 'rule:import_incomplete') FROM entries
    WHERE OLD.state = 'importing' AND NEW.state = 'live' AND project = NEW.name AND (
      NOT EXISTS (SELECT 1 FROM keys WHERE project = NEW.name AND id = entries.keyId)
        AND action NOT IN ('verdict', 'log-key')
      OR run != '' AND NOT EXISTS (SELECT 1 FROM runs WHERE project = NEW.name AND id = entries.run)
      OR NOT EXISTS (SELECT 1 FROM runs WHERE project = NEW.name AND id = entries.run AND erased)
        AND NOT EXISTS (SELECT 1 FROM bodies
          WHERE project = NEW.name AND run = entries.run AND digest = entries.bodyDigest));
END;
--> statement-breakpoint
CREATE TRIGGER keys_admit BEFORE INSERT ON keys BEGIN
  SELECT RAISE(ABORT, 'rule:key_exists') FROM keys WHERE project = NEW.project AND id = NEW.id
    AND (SELECT state FROM projects WHERE name = NEW.project) != 'importing';
END;
--> statement-breakpoint
CREATE TRIGGER keys_keep_an_admin AFTER UPDATE OF revokedAt ON keys BEGIN
  SELECT RAISE(ABORT, 'rule:last_admin_key') WHERE NOT EXISTS
    (SELECT 1 FROM keys WHERE project = NEW.project AND revokedAt IS NULL AND instr(scopes, 'admin'));
END;
--> statement-breakpoint
CREATE TRIGGER runs_rest_on_the_last_decisions BEFORE INSERT ON runs WHEN NEW.state = 'open' BEGIN
  SELECT RAISE(ABORT, 'rule:precedent_changed') FROM json_each(NEW.precedents)
    WHERE value ->> 1 IS NOT
      (SELECT position FROM entries WHERE project = NEW.project AND topic = value ->> 0
        AND NOT (SELECT erased FROM runs WHERE project = NEW.project AND id = entries.run)
        ORDER BY position DESC LIMIT 1);
END;
--> statement-breakpoint
CREATE TRIGGER nodes_admit BEFORE INSERT ON nodes BEGIN
  SELECT RAISE(ABORT, 'the log is append-only') FROM nodes WHERE project = NEW.project
    AND level = NEW.level AND "offset" = NEW."offset" AND hash != NEW.hash;
  SELECT RAISE(IGNORE) FROM nodes WHERE project = NEW.project
    AND level = NEW.level AND "offset" = NEW."offset";
END;
--> statement-breakpoint
CREATE TRIGGER checkpoints_admit BEFORE INSERT ON checkpoints BEGIN
  SELECT RAISE(ABORT, 'the log is append-only') FROM checkpoints
    WHERE project = NEW.project AND size = NEW.size AND frontier != NEW.frontier;
  SELECT RAISE(ABORT, 'rule:log_key_retired') WHERE NOT EXISTS
    (SELECT 1 FROM keys WHERE project = NEW.project AND id = NEW.keyId AND revokedAt IS NULL);
  SELECT RAISE(IGNORE) FROM checkpoints WHERE project = NEW.project AND size = NEW.size;
END;
--> statement-breakpoint
CREATE TRIGGER entries_never_update BEFORE UPDATE ON entries BEGIN
  SELECT RAISE(ABORT, 'the log is append-only');
END;
--> statement-breakpoint
CREATE TRIGGER entries_never_delete BEFORE DELETE ON entries BEGIN
  SELECT RAISE(ABORT, 'the log is append-only');
END;
--> statement-breakpoint
CREATE TRIGGER nodes_never_update BEFORE UPDATE ON nodes BEGIN
  SELECT RAISE(ABORT, 'the log is append-only');
END;
--> statement-breakpoint
CREATE TRIGGER nodes_never_delete BEFORE DELETE ON nodes BEGIN
  SELECT RAISE(ABORT, 'the log is append-only');
END;
--> statement-breakpoint
CREATE TRIGGER checkpoints_never_update BEFORE UPDATE ON checkpoints BEGIN
  SELECT RAISE(ABORT, 'the log is append-only');
END;
--> statement-breakpoint
CREATE TRIGGER checkpoints_never_delete BEFORE DELETE ON checkpoints BEGIN
  SELECT RAISE(ABORT, 'the log is append-only');
END;
--> statement-breakpoint
CREATE TRIGGER tallies_count_a_seal AFTER INSERT ON runs BEGIN
  INSERT INTO tallies VALUES (NEW.project, NEW.checkerName, COALESCE(NEW.outcome, 'unfinished'), NEW.withdrawn, 1)
    ON CONFLICT DO UPDATE SET runs = runs + 1;
END;
--> statement-breakpoint
CREATE TRIGGER tallies_follow_a_run AFTER UPDATE OF outcome, withdrawn ON runs BEGIN
  UPDATE tallies SET runs = runs - 1 WHERE project = OLD.project AND checkerName = OLD.checkerName
    AND outcome = COALESCE(OLD.outcome, 'unfinished') AND withdrawn = OLD.withdrawn;
  INSERT INTO tallies VALUES (NEW.project, NEW.checkerName, COALESCE(NEW.outcome, 'unfinished'), NEW.withdrawn, 1)
    ON CONFLICT DO UPDATE SET runs = runs + 1;
END;
