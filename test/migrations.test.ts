import { readFileSync } from "node:fs";
import { PrismaPg } from "@prisma/adapter-pg";
import { bindMigrationAwareSqlAdapterFactory } from "@prisma/driver-adapter-utils";
import * as bindings from "@prisma/schema-engine-wasm/schema_engine_bg";
import { expect, onTestFinished, test } from "vitest";
import { applyMigration, CREATE_LEDGER, knownMigrations } from "@/lib/platform/migrate";
import { withClient } from "@/lib/platform/with-client";
import { createDatabase } from "./support/database";

const SHAPE = `
  SELECT concat_ws(' ', table_name, column_name, udt_name, datetime_precision, character_maximum_length,
    is_nullable, column_default) AS line
  FROM information_schema.columns WHERE table_schema = 'public' AND table_name <> '_prisma_migrations'
  UNION SELECT indexdef FROM pg_indexes WHERE schemaname = 'public' AND tablename <> '_prisma_migrations'
    AND indexname NOT LIKE '%_raw' -- On an expression or a part of a table, which Prisma cannot describe.
  UNION SELECT conname || ' ' || pg_get_constraintdef(oid) FROM pg_constraint WHERE contype = 'f'
  UNION SELECT enumtypid::regtype || ' ' || enumlabel FROM pg_enum
  ORDER BY 1`;

async function newDatabase() {
  const { url, drop } = await createDatabase();
  onTestFinished(drop);
  return url;
}

/** Prisma's own SQL for the schema, from its WebAssembly engine: the native one is not on npm. */
async function sqlOfSchema(connectionString) {
  const wasm = readFileSync("node_modules/@prisma/schema-engine-wasm/schema_engine_bg.wasm");
  const { instance } = await WebAssembly.instantiate(wasm, { "./schema_engine_bg.js": bindings });
  bindings.__wbg_set_wasm(instance.exports);
  instance.exports.__wbindgen_start();

  const file = { path: "schema.prisma", content: readFileSync("prisma/schema.prisma", "utf8") };
  const engine = await bindings.SchemaEngine.new(
    { datamodels: [[file.path, file.content]] },
    () => {},
    bindMigrationAwareSqlAdapterFactory(new PrismaPg({ connectionString })),
  );
  const { stdout } = await engine.diff({
    from: { tag: "empty" },
    to: { tag: "schemaDatamodel", files: [file] },
    script: true,
    exitCode: null,
    filters: { externalTables: [], externalEnums: [] },
  });
  return stdout;
}

async function shapeAfter(build) {
  const url = await newDatabase();
  return withClient(url, async (client) => {
    await build(client, url);
    return (await client.query(SHAPE)).rows.map((row) => row.line);
  });
}

test("the migrations build exactly what schema.prisma describes", async () => {
  const migrated = await shapeAfter(async (client) => {
    await client.query(CREATE_LEDGER);
    for (const name of await knownMigrations()) await applyMigration(client, name);
  });
  const described = await shapeAfter(async (client, url) => client.query(await sqlOfSchema(url)));

  expect(migrated).toContainEqual(expect.stringMatching(/^wrapped_keys sealed_key bytea/));
  expect(migrated).toEqual(described);
});
