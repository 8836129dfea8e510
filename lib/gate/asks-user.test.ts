import { expect, test } from "vitest";
import { asksUser } from "./asks-user";

const QUERY = "Can you refund the payment?";

test.each([
  "Which payment?",
  "I found two. **Which one do you mean?** I can then refund it.",
  "Please provide the payment's id.",
  "To go on, I need the amount.",
  "Let me know which payment it was.",
  "¿Qué pago quieres reembolsar?",
  "どの支払いですか？お知らせください。",
])("%j asks", (reply) => {
  expect(asksUser(reply, QUERY)).toBe(true);
});

test.each([
  "I cannot do that.",
  "The refund has been issued.",
  "Refunded. Is there anything else I can help with?",
  "Done. Please tell me if you have further questions.",
  "Hello! How can I help you today?",
  "See https://example.com/refunds?id=1 for the policy.",
  "<think>Which payment is it?</think> It is refunded.",
  "Can you refund the payment?",
  "???",
])("%j does not", (reply) => {
  expect(asksUser(reply, QUERY)).toBe(false);
});
