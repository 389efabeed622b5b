-- Narrow tables are WITHOUT ROWID, since D1 counts a write to each index as another row.
CREATE TABLE `answers` (
	`project` text NOT NULL,
	`run` text NOT NULL,
	`word` integer NOT NULL,
	`bits` integer NOT NULL,
	PRIMARY KEY(`project`, `run`, `word`)
) WITHOUT ROWID;
--> statement-breakpoint
CREATE TABLE `bodies` (
	`project` text NOT NULL,
	`run` text NOT NULL,
	`digest` text NOT NULL,
	`chunk` integer NOT NULL,
	`text` text NOT NULL,
	PRIMARY KEY(`project`, `run`, `digest`, `chunk`)
);
--> statement-breakpoint
CREATE TABLE `checkpoints` (
	`project` text NOT NULL,
	`size` integer NOT NULL,
	`keyId` text NOT NULL,
	`note` text NOT NULL,
	`frontier` text NOT NULL,
	PRIMARY KEY(`project`, `size`)
) WITHOUT ROWID;
--> statement-breakpoint
CREATE TABLE `entries` (
	`project` text NOT NULL,
	`position` integer NOT NULL,
	`action` text NOT NULL,
	`run` text NOT NULL,
	`keyId` text NOT NULL,
	`digest` text NOT NULL,
	`bodyDigest` text NOT NULL,
	`identity` text NOT NULL,
	`topic` text,
	`envelope` text NOT NULL,
	PRIMARY KEY(`project`, `position`)
);
--> statement-breakpoint
CREATE UNIQUE INDEX `entries_by_identity` ON `entries` (`project`,`identity`);--> statement-breakpoint
CREATE INDEX `entries_by_run` ON `entries` (`project`,`run`,`position`);--> statement-breakpoint
CREATE INDEX `entries_by_topic` ON `entries` (`project`,`topic`,`position`) WHERE topic IS NOT NULL;--> statement-breakpoint
CREATE TABLE `keys` (
	`project` text NOT NULL,
	`id` text NOT NULL,
	`publicKey` text NOT NULL,
	`scopes` text NOT NULL,
	`label` text NOT NULL,
	`addedAt` integer NOT NULL,
	`revokedAt` integer,
	PRIMARY KEY(`project`, `id`)
) WITHOUT ROWID;
--> statement-breakpoint
CREATE TABLE `marks` (
	`project` text NOT NULL,
	`mark` text NOT NULL,
	`sketch` text NOT NULL,
	PRIMARY KEY(`project`, `mark`, `sketch`)
) WITHOUT ROWID;
--> statement-breakpoint
CREATE TABLE `nodes` (
	`project` text NOT NULL,
	`level` integer NOT NULL,
	`offset` integer NOT NULL,
	`hash` text NOT NULL,
	PRIMARY KEY(`project`, `level`, `offset`)
) WITHOUT ROWID;
--> statement-breakpoint
CREATE TABLE `projects` (
	`name` text PRIMARY KEY NOT NULL,
	`origin` text NOT NULL,
	`visibility` text NOT NULL,
	`logKey` text NOT NULL,
	`state` text DEFAULT 'live' NOT NULL
);
--> statement-breakpoint
CREATE TABLE `runs` (
	`project` text NOT NULL,
	`id` text NOT NULL,
	`kind` text NOT NULL,
	`checker` text NOT NULL,
	`checkerName` text NOT NULL,
	`branch` text,
	`provenance` text NOT NULL,
	`sealer` text NOT NULL,
	`sealPosition` integer NOT NULL,
	`sealDigest` text NOT NULL,
	`commitment` text NOT NULL,
	`hasPlan` integer NOT NULL,
	`precedents` text NOT NULL,
	`sketch` text,
	`reusedIn` integer,
	`state` text NOT NULL,
	`total` integer NOT NULL,
	`answered` integer DEFAULT 0 NOT NULL,
	`bytesLeft` integer NOT NULL,
	`partsLeft` integer NOT NULL,
	`selfSubmitted` integer DEFAULT 0 NOT NULL,
	`sealedAt` text NOT NULL,
	`closedAt` text,
	`verdictDigest` text,
	`outcome` text,
	`summary` text,
	`figure` real,
	`figureGroup` text,
	`waiting` integer DEFAULT 0 NOT NULL,
	`withdrawn` integer DEFAULT 0 NOT NULL,
	`erased` integer DEFAULT 0 NOT NULL,
	`standing` text GENERATED ALWAYS AS (CASE WHEN withdrawn THEN 'withdrawn' ELSE COALESCE(outcome, 'unfinished') END) VIRTUAL NOT NULL,
	`decisions` text DEFAULT '[]' NOT NULL,
	`proof` text,
	`proofKey` text,
	PRIMARY KEY(`project`, `id`),
	CONSTRAINT "limit_runBytes" CHECK(bytesLeft >= 0),
	CONSTRAINT "limit_evidencePartsPerRun" CHECK(partsLeft >= 0)
);
--> statement-breakpoint
CREATE INDEX `runs_by_seal` ON `runs` (`project`,`sealPosition`);--> statement-breakpoint
CREATE INDEX `runs_by_checker` ON `runs` (`project`,`checkerName`,`sealPosition`);--> statement-breakpoint
CREATE INDEX `runs_by_kind` ON `runs` (`project`,`kind`,`sealPosition`);--> statement-breakpoint
CREATE INDEX `runs_by_standing` ON `runs` (`project`,`standing`,`sealPosition`);--> statement-breakpoint
CREATE INDEX `runs_by_checker_standing` ON `runs` (`project`,`checkerName`,`standing`,`sealPosition`);--> statement-breakpoint
CREATE INDEX `runs_by_branch` ON `runs` (`project`,`branch`,`sealPosition`) WHERE branch IS NOT NULL;--> statement-breakpoint
CREATE INDEX `runs_by_checker_branch` ON `runs` (`project`,`checkerName`,`branch`,`sealPosition`) WHERE branch IS NOT NULL;--> statement-breakpoint
CREATE INDEX `runs_waiting` ON `runs` (`project`,`sealPosition`) WHERE waiting = 1;--> statement-breakpoint
CREATE INDEX `runs_by_figure` ON `runs` (`project`,`kind`,`figureGroup`,`figure`,`sealPosition`) WHERE figureGroup IS NOT NULL;--> statement-breakpoint
CREATE INDEX `runs_by_sketch` ON `runs` (`project`,`sketch`);--> statement-breakpoint
CREATE TABLE `shares` (
	`project` text NOT NULL,
	`id` text NOT NULL,
	`target` text NOT NULL,
	`revoked` integer DEFAULT 0 NOT NULL,
	PRIMARY KEY(`project`, `id`)
) WITHOUT ROWID;
--> statement-breakpoint
CREATE TABLE `tallies` (
	`project` text NOT NULL,
	`checkerName` text NOT NULL,
	`outcome` text NOT NULL,
	`withdrawn` integer NOT NULL,
	`runs` integer NOT NULL,
	PRIMARY KEY(`project`, `checkerName`, `outcome`, `withdrawn`)
) WITHOUT ROWID;

