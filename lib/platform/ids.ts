import { randomBytes } from "node:crypto";

type IdPrefix =
  | "run"
  | "call"
  | "req"
  | "log"
  | "key"
  | "op"
  | "apr"
  | "ask"
  | "sync"
  | "alert"
  | "eval"
  | "conn"
  | "auth"
  | "grant"
  | "res"
  | "cap"
  | "job";

export function newId(prefix: IdPrefix): string {
  return `${prefix}_${crypto.randomUUID().replaceAll("-", "")}`;
}

/** 192 random bits: too many to guess, so a fast hash is enough to store one. */
export function newSecret(prefix: string): string {
  return `${prefix}_${randomBytes(24).toString("base64url")}`;
}
