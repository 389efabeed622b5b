-- Keyless sign-in: the keys that CI jobs were granted, and the job that sealed a run.
ALTER TABLE keys ADD `grant` text;
--> statement-breakpoint
ALTER TABLE runs ADD job text;
--> statement-breakpoint
CREATE INDEX entries_of_keys ON entries (project, position) WHERE action IN ('create', 'add-key', 'revoke-key', 'log-key');
--> statement-breakpoint
CREATE TRIGGER keys_granted_under_a_trust BEFORE INSERT ON keys WHEN NEW.`grant` IS NOT NULL BEGIN
  SELECT RAISE(ABORT, 'rule:distrusted') FROM entries WHERE project = NEW.project AND topic = 'distrust:' || (NEW.`grant` ->> 'trust')
    AND (SELECT state FROM projects WHERE name = NEW.project) != 'importing';
END;
--> statement-breakpoint
DROP TRIGGER IF EXISTS projects_open_whole;
--> statement-breakpoint
CREATE TRIGGER projects_open_complete BEFORE UPDATE OF state ON projects BEGIN
  SELECT RAISE(ABORT, 'rule:project_exists') WHERE OLD.state = 'live' AND NEW.state = 'importing'
    AND EXISTS (SELECT 1 FROM entries WHERE project = NEW.name);
  SELECT RAISE(ABORT, 'rule:import_incomplete') FROM entries
    WHERE OLD.state = 'importing' AND NEW.state = 'live' AND project = NEW.name AND (
      NOT EXISTS (SELECT 1 FROM keys WHERE project = NEW.name AND id = entries.keyId)
        AND action NOT IN ('verdict', 'log-key', 'grant')
      OR run != '' AND NOT EXISTS (SELECT 1 FROM runs WHERE project = NEW.name AND id = entries.run)
      OR NOT EXISTS (SELECT 1 FROM runs WHERE project = NEW.name AND id = entries.run AND erased)
        AND NOT EXISTS (SELECT 1 FROM bodies
          WHERE project = NEW.name AND run = entries.run AND digest = entries.bodyDigest));
END;
