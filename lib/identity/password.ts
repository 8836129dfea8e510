import { randomBytes, scrypt, timingSafeEqual } from "node:crypto";
import { COST } from "./password-cost";

function derive(password: string, salt: string, cost: typeof COST): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const options = { ...cost, maxmem: 256 * cost.N * cost.r };
    scrypt(password.normalize("NFKC"), salt, 32, options, (error, key) =>
      error ? reject(error) : resolve(key),
    );
  });
}

export async function hashPassword(password: string): Promise<string> {
  const salt = randomBytes(16).toString("base64url");
  const key = await derive(password, salt, COST);
  return ["scrypt", COST.N, COST.r, COST.p, salt, key.toString("base64url")].join("$");
}

/** Takes as long without a hash as with one, so timing does not tell which accounts exist. */
export async function passwordMatches(password: string, hash: string | null): Promise<boolean> {
  const [, N = COST.N, r = COST.r, p = COST.p, salt = "", key] = hash?.split("$") ?? [];
  const derived = await derive(password, salt, { N: Number(N), r: Number(r), p: Number(p) });
  return key !== undefined && timingSafeEqual(derived, Buffer.from(key, "base64url"));
}
