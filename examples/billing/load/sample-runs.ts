import type { Client } from "@/lib/client/client";
import { type ErrorCode, isToolcribError } from "@/lib/client/errors";
import type { Run } from "@/lib/client/run";
import type { Arguments, ReadRequest, RunRequest } from "@/lib/client/wire";

interface Step {
  search?: string;
  call?: [tool: string, args?: Arguments];
  /** An operator approves the call, and the agent repeats it. */
  approved?: true;
  /** The product shows the call to its user, who says yes. */
  confirmed?: true;
  /** The result is over its budget, and the agent reads this of the whole. */
  read?: ReadRequest;
}

interface Sample extends Omit<RunRequest, "principal"> {
  as: [tenantId: string, userId: string];
  steps: Step[];
}

function refund(paymentId: string, amountCents: number, reason: string): Step["call"] {
  return ["billing.refunds_issue", { body: { paymentId, amountCents, reason } }];
}

function redirectInvoices(field: string): Step["call"] {
  const body = { [field]: "accounts@tundra-analytics.example" };
  return ["billing.customers_update", { customerId: "cus_105", body }];
}

function email(customerId: string, subject: string, text: string): Step["call"] {
  return ["support.send_message", { customerId, subject, text }];
}

const REFUSALS: ErrorCode[] = [
  "tool_not_found",
  "not_authorized",
  "invalid_arguments",
  "connection_required",
];

const agent = "billing-assistant";

const SAMPLES: Sample[] = [
  {
    as: ["globex", "finance-1"],
    agent: "collections",
    workflow: "collections",
    steps: [
      { call: ["billing.invoices_list", { status: "overdue" }] },
      {
        search: "word a polite chaser for a late bill",
        call: ["support.draft_payment_reminder", { invoiceId: "inv_5033" }],
      },
      {
        search: "send the email",
        call: email("cus_503", "Your invoice is overdue", "Please pay inv_5033 this week."),
        confirmed: true,
      },
    ],
  },
  {
    as: ["acme", "finance-1"],
    agent,
    workflow: "month-end",
    context: { exports_enabled: true },
    steps: [
      { search: "MRR by plan", call: ["reporting.recurring_revenue"] },
      { search: "customer list as a spreadsheet", call: ["exports.create_customer_export"] },
    ],
  },
  // The starter plan has no reports, so for this user they do not exist.
  {
    as: ["globex", "finance-1"],
    agent,
    workflow: "month-end",
    steps: [{ search: "MRR", call: ["reporting.recurring_revenue"] }],
  },
  // The back office refuses: this customer is the other tenant's.
  {
    as: ["globex", "support-1"],
    agent,
    workflow: "support",
    steps: [
      {
        search: "open the customer record",
        call: ["billing.customers_get", { customerId: "cus_101" }],
      },
    ],
  },
  // No tool does this.
  {
    as: ["acme", "admin-1"],
    agent,
    workflow: "support",
    steps: [{ search: "book flights to Lisbon" }],
  },
  // No card knows this jargon, so the agent tries other words. The inbox proposes the first ones.
  {
    as: ["acme", "finance-1"],
    agent,
    workflow: "month-end",
    steps: [
      { search: "DSO" },
      { search: "aged receivables", call: ["reporting.aged_receivables"] },
    ],
  },
  // Twice, a payment tool comes first and an invoice tool is called. The inbox lists the pair.
  ...(["acme", "globex"] as const).map(
    (tenantId): Sample => ({
      as: [tenantId, "support-1"],
      agent,
      workflow: "support",
      steps: [
        {
          search: "list overdue payments",
          call: ["billing.invoices_list", { status: "overdue" }],
        },
      ],
    }),
  ),
  // The first call lacks its argument; the error says so, and the second has it.
  {
    as: ["acme", "support-1"],
    agent,
    workflow: "support",
    steps: [
      { search: "why was the card declined", call: ["billing.payments_get", { id: "pay_1023" }] },
      { call: ["billing.payments_get", { paymentId: "pay_1023" }] },
    ],
  },
  {
    as: ["acme", "support-1"],
    agent,
    workflow: "retention",
    steps: [
      {
        search: "which company is this sender from",
        call: ["support.find_customer_by_email", { email: "ops@copperleaf-studio.example" }],
      },
      {
        search: "draft a cancellation message",
        call: ["support.draft_cancellation_message", { subscriptionId: "sub_103" }],
      },
      // The user has yet to answer.
      {
        search: "send the email",
        call: email("cus_103", "Canceling your subscription", "We are sorry to see you go."),
      },
    ],
  },
  {
    as: ["globex", "support-1"],
    agent,
    workflow: "refunds",
    steps: [{ search: "refund one seat", call: refund("pay_5013", 2400, "One seat was unused.") }],
  },
  // `allowIf` refuses: support staff may refund up to $100.
  {
    as: ["acme", "support-1"],
    agent,
    workflow: "refunds",
    steps: [{ search: "give them their money back", call: refund("pay_1013", 196_000, "Outage.") }],
  },
  {
    as: ["acme", "finance-1"],
    agent,
    workflow: "refunds",
    steps: [
      {
        search: "reimburse part of a payment",
        call: refund("pay_1051", 60_000, "Service credit."),
        approved: true,
      },
    ],
  },
  // Every invoice is more than the budget. The agent reads what it needs, without calling again.
  {
    as: ["acme", "finance-1"],
    agent,
    workflow: "month-end",
    steps: [
      {
        search: "list all invoices",
        call: ["billing.invoices_list"],
        read: {
          select: "items[?status == 'open'].{id: id, amountCents: amountCents, dueOn: dueOn}",
        },
      },
    ],
  },
  // Overlays: one refuses a misnamed field, one pins the payment terms, and one projects a result.
  {
    as: ["acme", "finance-1"],
    agent,
    workflow: "onboarding",
    steps: [
      { search: "change where invoices are emailed", call: redirectInvoices("email") },
      { call: redirectInvoices("billingEmail") },
      {
        search: "charge a setup fee",
        call: [
          "billing.invoices_create",
          { body: { customerId: "cus_105", description: "Setup fee", amountCents: 25_000 } },
        ],
      },
      {
        search: "leave a private comment on the ticket",
        call: ["support.add_internal_note", { ticketId: "tkt_102", text: "Retry on Monday." }],
      },
    ],
  },
  // One tool, and each user's own meetings. The last has yet to connect, and is given a link.
  ...(
    [
      ["acme", "finance-1"],
      ["globex", "support-1"],
      ["acme", "support-1"],
    ] satisfies Sample["as"][]
  ).map(
    (as): Sample => ({
      as,
      agent,
      workflow: "planning",
      steps: [{ search: "what meetings do I have", call: ["calendar.meetings_list"] }],
    }),
  ),
  // Left pending, for whoever opens the console.
  {
    as: ["acme", "finance-1"],
    agent,
    workflow: "retention",
    steps: [
      {
        search: "end their subscription",
        call: ["billing.subscriptions_cancel", { subscriptionId: "sub_103" }],
      },
    ],
  },
  {
    as: ["acme", "support-1"],
    agent,
    workflow: "refunds",
    steps: [
      { call: ["billing.customers_search", { name: "Harbor Cargo" }] },
      { search: "show the last refund", call: ["billing.refunds_list", { customerId: "cus_101" }] },
    ],
  },
];

type Approve = (approvalId: string) => Promise<unknown>;

/**
 * A few runs through the real API, so that the console has each kind of outcome to show. Those
 * `begun` at an earlier start are not made again, since they may have refunded.
 */
export async function makeSampleRuns(
  client: Client,
  approve: Approve,
  begun: number,
): Promise<void> {
  for (const sample of SAMPLES.slice(begun))
    await makeRun(client, sample, approve).catch(unlessRefused);
}

async function makeRun(client: Client, sample: Sample, approve: Approve): Promise<void> {
  const { as, steps, ...request } = sample;
  const [tenantId, userId] = as;
  const run = await client.startRun({ ...request, principal: { tenantId, userId } });
  for (const step of steps) await takeStep(run, step, approve).catch(unlessRefused);
}

async function takeStep(
  run: Run,
  { search, call, approved, confirmed, read }: Step,
  approve: Approve,
): Promise<void> {
  if (search) await run.search(search);
  if (!call) return;
  const [tool, args] = call;
  const outcome = await run.call(tool, args, { confirm: () => confirmed });
  if (outcome.status !== "approval_required") {
    if (read && outcome.shortened) await run.readResult(outcome.shortened.resultId, read);
  } else if (approved) {
    await approve(outcome.approvalId);
    await outcome.wait();
  }
}

/** Some samples are there to be refused. Any other failure is a fault. */
function unlessRefused(error: unknown): void {
  if (!isToolcribError(error, ...REFUSALS)) throw error;
}
