import pg, { type Client } from "pg";
import { applyMigration } from "../migrate";

const TIMES_IN_UTC = "0006_times_in_utc";

const WRITTEN_BY_PRISMA = `
  SELECT table_name AS table, column_name AS column FROM information_schema.columns
  WHERE table_schema = current_schema() AND udt_name = 'timestamptz' AND table_name NOT IN
    ('_prisma_migrations', 'activity_counts', 'calls', 'inbox_sightings', 'runs', 'trace_events')`;

/**
 * In a backup from before that migration, a time that Prisma wrote has the clock reading of UTC and
 * the offset of the old database's zone. The migration would go by this database's zone, so it is
 * run while there are no rows, and `load` fills columns that drop the offset.
 */
export async function withTimesInUtc<T>(
  client: Client,
  migrations: string[],
  load: () => Promise<T>,
): Promise<T> {
  if (migrations.includes(TIMES_IN_UTC)) return load();
  await applyMigration(client, TIMES_IN_UTC);
  await client.query("SET LOCAL TimeZone = 'UTC'");
  const { rows } = await client.query<{ table: string; column: string }>(WRITTEN_BY_PRISMA);
  async function changeTo(type: string): Promise<void> {
    for (const { table, column } of rows) {
      await client.query(
        `ALTER TABLE ${pg.escapeIdentifier(table)} ALTER ${pg.escapeIdentifier(column)} TYPE ${type}`,
      );
    }
  }
  await changeTo("timestamp(3)");
  const loaded = await load();
  await changeTo("timestamptz(3)");
  return loaded;
}
