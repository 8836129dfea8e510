// A quick check of the shipped weights with the default model. No weight is fitted on it.
import { afterAll, beforeAll, expect, test } from "vitest";
import { declined, meanOf } from "@/bench/search-quality/metrics";
import { meaningOf, productAnswers, snapshotOf } from "@/bench/search-quality/product";
import { offTopicRequests } from "@/bench/search-quality/sets";
import { calibrate } from "@/lib/discovery/embedding/calibrate";
import { openLocalModel } from "@/lib/discovery/embedding/local-model";
import { DEFAULT_MODEL } from "@/lib/discovery/embedding/model";
import { readQuery } from "@/lib/discovery/ranking/query";
import { rank } from "@/lib/discovery/ranking/rank";
import { HELP_DESK } from "./help-desk";

const embedder = openLocalModel(DEFAULT_MODEL);
let model;
let desk;

beforeAll(async () => {
  model = { embedder, scale: (await calibrate(embedder)).scale };
  desk = await snapshotOf(HELP_DESK, model);
}, 180_000);
afterAll(() => embedder.close());

async function firstFor(members, query) {
  const [answer] = await productAnswers(members, [{ query }], model);
  return answer[0]?.slice("desk.".length);
}

const KINDS = {
  "what an edit does through an argument": {
    "close the ticket": "editTicket",
    "reopen this ticket": "editTicket",
    "reassign the ticket to a colleague": "editTicket",
    "push back the due date of a ticket": "editTicket",
    "archive the old queue": "editQueue",
    "unarchive a queue": "editQueue",
    "make the queue private": "editQueue",
    "deactivate a user": "adminEditUser",
  },
  "the plain operation among its longer relatives": {
    "open a new ticket": "createTicket",
    "raise a ticket for the outage": "createTicket",
    "show me ticket 482": "getTicket",
    "permanently remove a queue": "deleteQueue",
    "attach a screenshot to the ticket": "createTicketAttachment",
    "leave a comment on the ticket": "createTicketComment",
  },
  "the caller's own things": {
    "my queues": "listCurrentUserQueues",
    "which queues are mine": "listCurrentUserQueues",
    "list my access tokens": "listCurrentUserTokens",
    "make an access token for my script": "createCurrentUserToken",
    "who am I": "getCurrentUser",
  },
  "idioms, and reads that name a write": {
    "take down the customer's phone number": "editCustomer",
    "get the customer a refund": "createRefund",
    "get the customer's refunds": "listRefunds",
    "closed tickets in this queue": "listTickets",
    "who is watching the ticket": "listTicketWatchers",
    "set up a webhook for the queue": "createQueueHook",
  },
};

test.each(Object.entries(KINDS))("search finds %s", async (_, wanted) => {
  const found = {};
  for (const query of Object.keys(wanted)) found[query] = await firstFor(desk, query);
  expect(found).toEqual(wanted);
});

const WAYS = ["could you $& for me today", "I want to $& before my trip", "please $& right now"];
const WHENS = ["", " at home", " this weekend", " for my family", " on Friday"];

function withPhrases(count) {
  const documents = HELP_DESK.map((tool) => {
    const ways = WAYS.map((way) => tool.description.toLowerCase().replace(/.+/, way));
    const phrases = WHENS.flatMap((when) => ways.map((way) => way + when)).slice(0, count);
    return { ...tool, card: { phrases } };
  });
  return snapshotOf(documents, model);
}

test.each([0, 3, 15])(
  "with %i phrases a tool, nine in ten off-topic requests are declined",
  async (count) => {
    const members = await withPhrases(count);
    const offTopic = offTopicRequests();
    const answers = await productAnswers(members, offTopic, model);
    expect(meanOf(declined, answers, offTopic)).toBeGreaterThanOrEqual(0.9);
    expect(await firstFor(members, "open a new ticket")).toBe("createTicket");
  },
);

test("one tool's phrase finds it for words that no definition has, and costs the others nothing", async () => {
  const query = "is anybody keeping an eye on this";
  expect(await firstFor(desk, query)).toBeUndefined();
  const card = { phrases: ["is somebody keeping an eye on it"] };
  const documents = HELP_DESK.map((tool) =>
    tool.id.endsWith("Watchers") ? { ...tool, card } : tool,
  );
  const members = await snapshotOf(documents, model);
  expect(await firstFor(members, query)).toBe("listTicketWatchers");
  for (const [request, name] of Object.values(KINDS).flatMap(Object.entries)) {
    expect(await firstFor(members, request), request).toBe(name);
  }
});

test("a long text is not relevant for being long", async () => {
  const story = `a slow winter walk past frozen Lake Bled towards old castle walls with 2 tired dogs
    under grey Alpine clouds beside 3 wooden boats near Villa Rosa where warm cream cake waited for
    4 hungry cousins from Graz Linz Trieste Zagreb who sang folk songs about brave shepherds`;
  expect(await firstFor(desk, story.replace(/\s+/g, " "))).toBeUndefined();
});

test("a huge snapshot declines no sooner than a large one", async () => {
  const relevances = [];
  for (const copies of [50, 400]) {
    const documents = Array.from({ length: copies }, () => HELP_DESK).flat();
    const members = await snapshotOf(documents, model);
    const query = readQuery(members, "raise a ticket for the outage");
    const meaning = await meaningOf(query, model);
    relevances.push(rank(members, query, { limit: 1, meaning }).relevance);
  }
  // Copies crowd the shortlist, which costs a little.
  expect(relevances[0] - relevances[1]).toBeLessThan(0.3);
});
