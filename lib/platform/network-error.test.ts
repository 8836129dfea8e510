import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { request } from "undici";
import { expect, onTestFinished, test } from "vitest";
import { describeNetworkError } from "./network-error";

test.each([
  [
    "https to a plain port",
    "https",
    "HTTP/1.1 400 Bad\r\n\r\n",
    "check that the port serves https",
  ],
  ["another protocol", "http", "SSH-2.0-OpenSSH_9.2\r\n", "is not valid HTTP"],
  [
    "half an answer",
    "http",
    "HTTP/1.1 200 OK\r\ncontent-length: 9\r\n\r\n{",
    "connection was lost",
  ],
])("says what went wrong with %s, without a code", async (_, scheme, answer, words) => {
  const server = createServer((socket) => socket.once("data", () => socket.end(answer)));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  const url = `${scheme}://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const said = await request(url)
    .then(({ body }) => body.text())
    .catch(describeNetworkError);
  expect(said).toContain(words);
});

test.each([
  ["DEPTH_ZERO_SELF_SIGNED_CERT", "is not trusted"],
  ["CERT_HAS_EXPIRED", "is out of date"],
  ["ERR_TLS_CERT_ALTNAME_INVALID", "for another host name"],
  ["A_CODE_OF_TOMORROW", "check the address"],
])("words %s", (code, words) => {
  const error = new TypeError("fetch failed", { cause: Object.assign(new Error(), { code }) });
  expect(describeNetworkError(error)).toContain(words);
  expect(describeNetworkError(error)).not.toContain(code);
});
