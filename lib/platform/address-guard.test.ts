import { expect, test } from "vitest";
import { isForbiddenAddress } from "./address-guard";

test.each([
  "169.254.169.254",
  "169.254.0.1",
  "100.100.100.200",
  "168.63.129.16",
  "192.0.0.192",
  "fe80::1",
  "FEBF::1%eth0",
  "[fe80::1]",
  "fd00:ec2::254",
  "fd20:ce::254",
  "::ffff:169.254.169.254",
  "[::ffff:a9fe:a9fe]",
  "64:ff9b::a9fe:a9fe",
])("%s is forbidden", (address) => {
  expect(isForbiddenAddress(address)).toBe(true);
});

test.each(["2852039166", "0xa9fea9fe", "0251.0376.0251.0376", "169.254.43518"])(
  "%s is forbidden once it is a URL's host",
  (host) => {
    expect(isForbiddenAddress(new URL(`http://${host}/`).hostname)).toBe(true);
  },
);

test.each([
  "127.0.0.1",
  "::1",
  "10.1.2.3",
  "172.16.0.1",
  "192.168.1.1",
  "169.253.255.255",
  "169.255.0.0",
  "100.100.100.201",
  "fd12:3456::1",
  "2001:db8::1",
  "billing.internal",
])("%s is allowed", (address) => {
  expect(isForbiddenAddress(address)).toBe(false);
});
