import { expect, onTestFinished, test } from "vitest";
import { startTestNode } from "@/test/support/test-node";

test("a key is found by any part of its name, however many keys share that part", async () => {
  const { admin, ctx, stop } = await startTestNode();
  onTestFinished(stop);
  const { id } = await admin.ok("POST", "keys", { kind: "service", name: "Laptop 100%" });
  await admin.ok("DELETE", `keys/${id}`);
  await admin.ok("POST", "keys", { kind: "service", name: "Desk 1000" });
  // More than a statement can have parameters.
  await ctx.pool.query(`BEGIN; SET LOCAL session_replication_role = replica;
    INSERT INTO api_keys (id, kind, name, hash, hint)
    SELECT n, 'service', 'laptop', n, '' FROM generate_series(1, 33000) n; COMMIT`);

  for (const q of ["LAPTOP", "100%25"]) {
    expect((await admin.ok("GET", `audit?q=${q}`)).items).toMatchObject([
      { action: "key.revoke", subject: id, subjectName: "Laptop 100%" },
      { action: "key.create", subject: id, subjectName: "Laptop 100%" },
    ]);
  }
});
