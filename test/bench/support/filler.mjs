const ENTRIES_PER_RUN = 4;

/**
 * Grows the only log in a database to `size` entries, past the API but through the triggers. Its
 * runs are copies of the one real run. `all` runs a statement and gives its rows.
 */
export async function fillLog(all, size) {
  const [{ first }] = await all("SELECT COUNT(*) AS first FROM entries");
  const positions = `WITH RECURSIVE each(n) AS
    (SELECT ${first} UNION ALL SELECT n + 1 FROM each WHERE n + 1 < ${size})`;
  const run = `printf('run_%020x', n / ${ENTRIES_PER_RUN} * 2654435761 % 4294967296)`;
  const copied = (await all("PRAGMA table_info('runs')"))
    .map(({ name }) => name)
    .filter((name) => !["id", "sealPosition", "proof"].includes(name));
  await all(`${positions} INSERT INTO entries
    (project, position, action, run, keyId, digest, bodyDigest, identity, envelope)
    SELECT project, n, 'seal', ${run}, keyId, lower(hex(randomblob(32))), bodyDigest,
      hex(randomblob(32)), '{}'
    FROM each CROSS JOIN (SELECT * FROM entries WHERE action = 'seal' LIMIT 1)`);
  await all(`${positions} INSERT INTO runs (id, sealPosition, ${copied})
    SELECT ${run}, n, ${copied} FROM each CROSS JOIN (SELECT * FROM runs LIMIT 1)
    WHERE n % ${ENTRIES_PER_RUN} = 0`);
}
