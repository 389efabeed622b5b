-- What an erasure must also reach. No entry or body changes.
-- A disclosure is checked before its batch, so an erasure can overtake it.
CREATE TRIGGER runs_erased_stay_blank BEFORE UPDATE OF decisions ON runs WHEN OLD.erased BEGIN
  SELECT RAISE(ABORT, 'rule:erased') WHERE NEW.decisions ->> '$[#-1].decision.type' = 'disclose';
END;
--> statement-breakpoint
DROP VIEW runs_upgraded;
--> statement-breakpoint
-- When a baseline was erased, the first release went back to the one before. Those runs lost theirs too.
CREATE VIEW runs_upgraded AS SELECT project, id,
  (SELECT position FROM entries WHERE project = runs.project AND identity = 'verdict:' || runs.id) AS verdictPosition,
  partial OR (verdictPosition IS NULL AND kind = 'mutation' AND COALESCE(instr(summary, ' more left out)'), 0) > 0) AS partial,
  (SELECT earlier.id FROM json_each(runs.precedents) AS cited
    CROSS JOIN entries ON entries.project = runs.project AND entries.topic = cited.value ->> 0
      AND entries.position BETWEEN cited.value ->> 1 AND runs.sealPosition
    CROSS JOIN runs AS earlier ON earlier.project = runs.project AND earlier.id = entries.run
    WHERE earlier.withdrawn OR earlier.erased) AS lostBaseline
  FROM runs;
--> statement-breakpoint
UPDATE runs SET lostBaseline = (SELECT lostBaseline FROM runs_upgraded AS upgraded
  WHERE upgraded.project = runs.project AND upgraded.id = runs.id)
  WHERE lostBaseline IS NULL AND precedents != '[]';
