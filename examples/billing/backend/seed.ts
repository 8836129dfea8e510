import { byId, daysFromToday, monthlyCents } from "./books";
import type { Books, Subscription } from "./records";

/** How a customer's latest invoice stands. The three before it are paid. */
type Standing = "paid" | "open" | "overdue" | "declined" | "refunded" | "canceled";
type Account = [name: string, country: string, priceId: string, seats: number, Standing];

const ACME: Account[] = [
  ["Harbor Cargo Lines", "US", "price_business", 40, "refunded"],
  ["Juniper Labs", "DE", "price_team", 12, "declined"],
  ["Copperleaf Studio", "GB", "price_basic", 5, "overdue"],
  ["Harbor Dental Group", "US", "price_team", 18, "open"],
  ["Tundra Analytics", "CA", "price_business", 75, "paid"],
  ["Paper Kite Press", "AU", "price_basic", 3, "canceled"],
];

const GLOBEX: Account[] = [
  ["Saltmarsh Brewing", "IE", "price_team", 8, "refunded"],
  ["Orchard Robotics", "NL", "price_basic", 6, "declined"],
  ["Bluestem Logistics", "US", "price_team", 22, "overdue"],
];

const TICKETS: Partial<Record<Standing, [subject: string, text: string]>> = {
  refunded: [
    "Charged for seats we removed",
    "Our last invoice still has two seats that we removed.",
  ],
  declined: ["Card was declined", "We have raised the limit on the card. Can you try it again?"],
  overdue: ["Thinking of leaving", "We hardly use the product now. What happens if we cancel?"],
};

export function seedTenants(): Record<string, Books> {
  return { acme: seedBooks(ACME, 100), globex: seedBooks(GLOBEX, 500) };
}

/** Ids count up from `base`, so that no two tenants share one. */
function seedBooks(accounts: Account[], base: number): Books {
  const books: Books = {
    lastId: base * 1000,
    prices: [
      { id: "price_basic", name: "Basic", centsPerSeat: 900 },
      { id: "price_team", name: "Team", centsPerSeat: 2400 },
      { id: "price_business", name: "Business", centsPerSeat: 4900 },
    ],
    coupons: [
      { id: "LOYAL10", name: "Loyalty discount", percentOff: 10 },
      { id: "NONPROFIT30", name: "Non-profit discount", percentOff: 30 },
    ],
    customers: [],
    subscriptions: [],
    invoices: [],
    payments: [],
    refunds: [],
    creditNotes: [],
    tickets: [],
    messages: [],
  };
  for (const [index, account] of accounts.entries()) seedAccount(books, account, base + index + 1);
  return books;
}

function seedAccount(books: Books, account: Account, n: number): void {
  const [name, country, priceId, seats, standing] = account;
  const customerId = `cus_${n}`;
  const billingEmail = `billing@${name.toLowerCase().replaceAll(" ", "-")}.example`;
  books.customers.push({ id: customerId, name, billingEmail, taxId: `${country}900${n}`, country });

  const subscription: Subscription = {
    id: `sub_${n}`,
    customerId,
    priceId,
    seats,
    startedOn: daysFromToday(-110),
    ...(standing === "canceled"
      ? { status: "canceled", canceledOn: daysFromToday(-5) }
      : { status: "active" }),
  };
  books.subscriptions.push(subscription);
  seedInvoice(books, subscription, `${n}0`, 110, "paid");
  seedInvoice(books, subscription, `${n}1`, 80, "paid");
  seedInvoice(books, subscription, `${n}2`, 50, "paid");
  seedInvoice(books, subscription, `${n}3`, standing === "open" ? 4 : 20, standing);

  if (standing === "refunded") {
    books.refunds.push({
      id: `re_${n}`,
      customerId,
      paymentId: `pay_${n}2`,
      amountCents: 2 * byId(books.prices, priceId).centsPerSeat,
      reason: "Two seats were billed after their removal.",
      issuedBy: "finance-1",
      issuedOn: daysFromToday(-45),
    });
  }
  const [subject, text] = TICKETS[standing] ?? [];
  if (subject && text) {
    const thread = [{ from: billingEmail, text, internal: false }];
    books.tickets.push({ id: `tkt_${n}`, customerId, subject, status: "open", thread });
  }
}

function seedInvoice(
  books: Books,
  subscription: Subscription,
  n: string,
  daysAgo: number,
  standing: Standing,
): void {
  const { customerId, priceId, seats } = subscription;
  const charge = { customerId, amountCents: monthlyCents(books, subscription) };
  const issuedOn = daysFromToday(-daysAgo);
  const isPaid = !["open", "overdue", "declined"].includes(standing);
  books.invoices.push({
    id: `inv_${n}`,
    ...charge,
    description: `${byId(books.prices, priceId).name}, ${seats} seats`,
    status: isPaid ? "paid" : "open",
    issuedOn,
    dueOn: daysFromToday(14 - daysAgo),
  });
  if (!isPaid && standing !== "declined") return;
  books.payments.push({
    id: `pay_${n}`,
    ...charge,
    invoiceId: `inv_${n}`,
    method: "card",
    madeOn: issuedOn,
    ...(isPaid ? { status: "succeeded" } : { status: "failed", failureReason: "Over card limit" }),
  });
}
