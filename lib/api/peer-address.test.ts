import { expect, test } from "vitest";
import { readConfig } from "@/lib/platform/config";
import { peerAddress } from "./peer-address";

function counted(hops: string, proxies = 0): string {
  const config = readConfig({ TOOLCRIB_TRUSTED_PROXIES: String(proxies) });
  return peerAddress(config, new Headers({ "x-forwarded-for": hops }));
}

test.each([
  ["192.0.2.9, 192.0.2.1", 0],
  ["192.0.2.9, 192.0.2.1, 10.0.0.1", 1],
  ["192.0.2.1:51000, 10.0.0.1", 1],
  ["::ffff:192.0.2.1", 2],
])("%s behind %i proxies counts as 192.0.2.1", (hops, proxies) => {
  expect(counted(hops, proxies)).toBe("192.0.2.1");
});

test("the addresses of one IPv6 network count as one", () => {
  expect(counted("2001:db8:0:1::1")).toBe(counted("[2001:db8:0:1:f::2]:443"));
  expect(counted("2001:db8:0:1::1")).not.toBe(counted("2001:db8:0:2::1"));
});
