import { expect, test } from "vitest";
import { readConfig } from "@/lib/platform/config";
import { checkHost } from "./check-host";

const config = readConfig({
  HOST: "0.0.0.0",
  TOOLCRIB_PUBLIC_URL: "https://tools.example.com",
  TOOLCRIB_ALLOWED_HOSTS: "toolcrib:3000, https://App.example.com",
});

test.each([
  { host: "localhost:3000" },
  { host: "[::1]:3000", origin: "http://127.0.0.1:6274" },
  { host: "TOOLS.example.com", origin: "https://app.example.com" },
  { host: "toolcrib" },
])("%j is let in", (headers) => {
  expect(() => checkHost(config, new Headers(headers))).not.toThrow();
});

test.each([
  { host: "other.example" },
  { host: "tools.example.com.other.example" },
  { host: "localhost@other.example" },
  { host: "" },
  { host: "localhost", origin: "https://other.example" },
  { host: "localhost", origin: "null" },
])("%j is refused", (headers) => {
  expect(() => checkHost(config, new Headers(headers))).toThrow("is not allowed");
});
