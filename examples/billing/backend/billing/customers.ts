import { z } from "zod";
import { add, byId, isOverdue, Refusal, totalCents, where } from "../books";
import { customerId, email, line } from "../fields";
import { customerSchema } from "../records";
import { listOf, type Operation, operation } from "./operation";

const params = z.object({ customerId });
const details = z.strictObject({
  name: line.describe("The company's name."),
  billingEmail: email,
  taxId: line.optional(),
  country: z.string().length(2).describe("A two-letter ISO code."),
});

export const customerOperations: Operation[] = [
  operation({
    id: "customers_search",
    method: "GET",
    path: "/customers",
    summary: "Search customers by part of the company name, or list them all.",
    params: z.object({ name: line.optional() }),
    returns: listOf(customerSchema),
    handle({ books, params }) {
      const part = params.name?.toLowerCase() ?? "";
      return { items: books.customers.filter(({ name }) => name.toLowerCase().includes(part)) };
    },
  }),
  operation({
    id: "customers_get",
    method: "GET",
    path: "/customers/{customerId}",
    summary: "Get one customer by id.",
    params,
    returns: customerSchema,
    handle: ({ books, params }) => byId(books.customers, params.customerId),
  }),
  operation({
    id: "customers_find_by_tax_id",
    method: "GET",
    path: "/tax-ids/{taxId}/customers",
    summary: "Find the customers registered under a tax id.",
    params: z.object({ taxId: line }),
    returns: listOf(customerSchema),
    handle: ({ books, params }) => ({
      items: books.customers.filter(
        (one) => one.taxId?.toUpperCase() === params.taxId.toUpperCase(),
      ),
    }),
  }),
  operation({
    id: "customers_get_balance",
    method: "GET",
    path: "/customers/{customerId}/balance",
    summary: "Get what a customer owes, how much of it is overdue, and their credit.",
    params,
    returns: z.object({ owedCents: z.int(), overdueCents: z.int(), creditCents: z.int() }),
    handle({ books, params }) {
      const customerId = byId(books.customers, params.customerId).id;
      const open = where(books.invoices, { customerId, status: "open" });
      return {
        owedCents: totalCents(open),
        overdueCents: totalCents(open.filter(isOverdue)),
        creditCents: totalCents(where(books.creditNotes, { customerId })),
      };
    },
  }),
  operation({
    id: "customers_create",
    method: "POST",
    path: "/customers",
    summary: "Create a customer.",
    body: details,
    returns: customerSchema,
    handle: ({ books, body }) => add(books, books.customers, "cus", body),
  }),
  operation({
    id: "customers_update",
    method: "PATCH",
    path: "/customers/{customerId}",
    summary: "Change a customer's name, billing email, tax id or country.",
    params,
    // Like many APIs, it passes over a field that it does not know. A strict overlay refuses one.
    body: z.object(details.shape).partial(),
    returns: customerSchema,
    handle: ({ books, params, body }) =>
      Object.assign(byId(books.customers, params.customerId), body),
  }),
  operation({
    id: "customers_erase",
    method: "DELETE",
    path: "/customers/{customerId}",
    summary: "Erase a customer's details, tickets and messages for good. Their invoices are kept.",
    params,
    returns: customerSchema,
    handle({ books, params: { customerId } }) {
      const customer = byId(books.customers, customerId);
      if (where(books.subscriptions, { customerId }).some((one) => one.status !== "canceled")) {
        throw new Refusal(409, `Cancel the subscriptions of ${customerId} first.`);
      }
      books.tickets = books.tickets.filter((one) => one.customerId !== customerId);
      books.messages = books.messages.filter((one) => one.customerId !== customerId);
      return Object.assign(customer, { name: "Erased", billingEmail: "", taxId: undefined });
    },
  }),
];
