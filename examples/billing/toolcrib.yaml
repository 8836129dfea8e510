# The billing example's catalog. `npm run demo` starts the back office, sets the variables used
# here, and names this file in TOOLCRIB_CONFIG.

sources:
  billing:
    type: openapi
    specUrl: ${BACK_OFFICE_URL}/billing/openapi.json
    baseUrl: ${BACK_OFFICE_URL}/billing
    access: { scopes: ["billing:read"] }
    # The trace of a call that fails has its arguments and the back office's answer.
    capture: errors
  support:
    type: mcp
    url: ${BACK_OFFICE_URL}/support/mcp
    access: { roles: [support, finance, admin] }
  # Each call carries its own user's token, which the product pushed or the user signed in for.
  calendar:
    type: openapi
    specUrl: ${BACK_OFFICE_URL}/calendar/openapi.json
    baseUrl: ${BACK_OFFICE_URL}/calendar/us
    connections:
      per: user
      baseUrls:
        - ${BACK_OFFICE_URL}/calendar/*
      oauth:
        authorizationUrl: ${BACK_OFFICE_URL}/calendar/oauth/authorize
        tokenUrl: ${BACK_OFFICE_URL}/calendar/oauth/token
        clientId: toolcrib
        clientSecret: ${CALENDAR_CLIENT_SECRET}
      confirmUrl: ${BACK_OFFICE_URL}/connected
    access: { roles: [support, finance, admin] }
  reporting:
    type: functions
    path: ./tools/reporting.ts
    env:
      BACK_OFFICE_FILE: ${BACK_OFFICE_FILE}
    access: { roles: [finance, admin], plans: [enterprise] }
  exports:
    type: functions
    path: ./tools/exports.ts
    env:
      BACK_OFFICE_FILE: ${BACK_OFFICE_FILE}
    access: { roles: [finance, admin] }

policies:
  # This also guards whichever destructive operation the billing API gains next.
  destructive-billing:
    description: Erasing, canceling and voiding cannot be undone.
    tools: [billing.*]
    sideEffects: [destructive]
    approval: true
  # The product shows the message to the user whose agent wrote it. No operator is needed.
  customer-email:
    description: Whoever sends a customer an email reads it first.
    tools: [support.send_message]
    approval: true
    approver: user

agents:
  billing-assistant:
    system_prompt: |
      You help a company's staff with their customers' billing. Search for a tool whenever you need
      one that you do not have. Look records up and never guess an id. Amounts are in US cents. If
      there is no tool for the task, or a call is refused or awaits approval, say so plainly.
    # A longer result is shortened, and a search gives one schema and a line for each other match.
    limits: { result_tokens: 1000, schemas: 1 }
    tools:
      - billing.customers_search
      - billing.invoices_get
    discoverable_tools:
      - billing.*
      - support.*
      - calendar.*
      - reporting.*
      - exports.*: context.exports_enabled == true
    fallback_tools:
      - billing.invoices_list
      - billing.subscriptions_list

  collections:
    system_prompt: |
      You chase unpaid invoices. Check what is owed and what has already been sent before you
      contact a customer, and show the user each message before you send it.
    limits: { result_tokens: 1000, schemas: 1 }
    tools:
      - billing.invoices_list
    discoverable_tools:
      - billing.customers_get*
      - billing.payments_*
      - billing.invoices_send
      - support.draft_payment_reminder
      - support.list_sent_messages
      - support.send_message
      - reporting.aged_receivables

# A tool's `access` applies on top of its source's. Cards are searched, and never sent to a model.
tools:
  # Four ways to find a customer, and the writes that sound like them.
  billing.customers_search:
    card:
      job: Find a customer's account when all you have is the company's name.
      domain: customers
      entities: [customer]
      phrases: [look up a company by name, list all our customers]
      synonyms: [client, account, organization]
      notFor: [finding a customer from an email address or a tax number]
      useInstead: [support.find_customer_by_email, billing.customers_find_by_tax_id]
  billing.customers_get:
    card:
      job: Show a customer's details when you already have their id.
      domain: customers
      entities: [customer]
      preconditions: [You have an id that starts with cus_]
      phrases: [open a customer record, what address and country are on file]
      synonyms: [client, account, profile]
  billing.customers_find_by_tax_id:
    card:
      job: Identify a company from its tax registration.
      domain: customers
      entities: [customer, tax id]
      phrases: [whose VAT number is this]
      synonyms: [VAT, EIN, GST, tax number]
  support.find_customer_by_email:
    card:
      job: Identify which customer wrote in, from the sender's address.
      domain: customers
      entities: [customer, email address]
      phrases: [who sent this email, match a sender to an account]
  billing.customers_get_balance:
    card:
      job: Say how much one customer owes right now.
      domain: customers
      entities: [customer, balance]
      phrases: [outstanding amount, is the account in good standing]
      synonyms: [debt, arrears]
  billing.customers_create:
    access: &writers { scopes: ["billing:write"] }
    card:
      job: Add a new company as a customer.
      domain: customers
      phrases: [onboard a new client, set up an account]
      notFor: [finding an existing customer]
      useInstead: [billing.customers_search]
  billing.customers_update:
    access: *writers
    # The back office would ignore a misnamed field, change nothing, and report success.
    overlay: { strict: true }
    card:
      job: Correct a customer's details.
      domain: customers
      phrases: [change where invoices are emailed, rename a company, fix a VAT number]
  billing.customers_erase:
    access: { roles: [admin] }
    card:
      job: Carry out a request to erase a customer's data.
      domain: customers
      preconditions: [Every subscription is canceled]
      phrases: [right to be forgotten, delete an account permanently]
      synonyms: [GDPR, wipe, purge]
      notFor: [ending a subscription]
      useInstead: [billing.subscriptions_cancel]

  # Subscriptions
  billing.prices_list:
    card:
      job: Show the price list.
      domain: subscriptions
      phrases: [how much does each plan cost]
      synonyms: [pricing, tiers, rates]
  billing.subscriptions_list:
    card:
      job: See which plan a customer is on, or who is active, paused or canceled.
      domain: subscriptions
      entities: [subscription, plan]
      phrases: [what are they subscribed to]
  billing.subscriptions_get:
    card:
      job: Show one subscription's plan, seats, coupon and status.
      domain: subscriptions
      preconditions: [You have an id that starts with sub_]
      synonyms: [licenses]
  billing.subscriptions_create:
    access: *writers
    card:
      job: Sign an existing customer up for a plan.
      domain: subscriptions
      phrases: [subscribe a customer]
  billing.subscriptions_preview_change:
    card:
      job: Quote an upgrade or downgrade before anyone commits to it.
      domain: subscriptions
      phrases: [what would it cost to switch, estimate the price of more seats]
      synonyms: [licenses]
  billing.subscriptions_change:
    access: *writers
    card:
      job: Upgrade or downgrade a subscription, or add and remove seats.
      domain: subscriptions
      synonyms: [switch, licenses]
      notFor: [quoting what a change would cost]
      useInstead: [billing.subscriptions_preview_change]
  billing.subscriptions_pause:
    access: *writers
    card:
      job: Stop billing for a while without canceling.
      domain: subscriptions
      phrases: [put an account on hold, take a break]
      synonyms: [suspend, freeze]
  billing.subscriptions_resume:
    access: *writers
    card:
      job: Start billing again after a pause.
      domain: subscriptions
      synonyms: [unpause, reactivate, restart]
  billing.subscriptions_cancel:
    access: *writers
    card:
      job: End a customer's subscription for good.
      domain: subscriptions
      entities: [subscription]
      preconditions: [The customer has confirmed]
      synonyms: [terminate, unsubscribe]
      notFor: [drafting or writing a message about a cancellation, a temporary break]
      useInstead: [support.draft_cancellation_message, billing.subscriptions_pause]
  billing.coupons_list:
    card:
      job: See which discounts can be offered.
      domain: subscriptions
      synonyms: [promo codes, vouchers, offers]
  billing.coupons_apply:
    access: *writers
    card:
      job: Give a subscription a percentage discount.
      domain: subscriptions
      synonyms: [promo code, voucher, redeem]
      notFor: [seeing which discounts exist]
      useInstead: [billing.coupons_list]

  # Invoices
  billing.invoices_list:
    card:
      job: See a customer's invoices, or all that are unpaid or overdue.
      domain: invoices
      entities: [invoice]
      phrases: [billing history, who is late paying]
      synonyms: [bills, past due]
  billing.invoices_get:
    card:
      job: Check whether one invoice has been paid and when it is due.
      domain: invoices
      preconditions: [You have an id that starts with inv_]
      synonyms: [bill]
  billing.invoices_preview_next:
    card:
      job: Tell a customer what they will be charged next.
      domain: invoices
      phrases: [upcoming bill, cost of the next renewal]
  billing.invoices_create:
    access: *writers
    # Payment terms are each tenant's policy, so the model neither sees nor sets them.
    overlay:
      pinned:
        /body/dueInDays: 'principal.tenantId == "acme" ? 30 : 14'
    card:
      job: Bill a customer once, outside their subscription.
      domain: invoices
      phrases: [raise an invoice, charge a setup or consulting fee]
      notFor: [previewing the next invoice]
      useInstead: [billing.invoices_preview_next]
  billing.invoices_send:
    card:
      job: Send a customer an invoice, or another copy of one.
      domain: invoices
      synonyms: [resend, bill]
  billing.invoices_mark_paid:
    access: *writers
    card:
      job: Settle an invoice whose money arrived outside the card system.
      domain: invoices
      synonyms: [wire, ACH, reconcile]
      notFor: [checking whether an invoice is paid]
      useInstead: [billing.invoices_get]
  billing.invoices_void:
    access: *writers
    card:
      job: Withdraw an invoice that should not have been issued.
      domain: invoices
      phrases: [cancel a duplicate invoice, billed by mistake, an invoice went to the wrong company]
      notFor: [returning money that was already paid]
      useInstead: [billing.refunds_issue]

  # Payments, refunds and credit
  billing.payments_list:
    card:
      job: See the charges made to a customer, or all that failed.
      domain: payments
      phrases: [payment history, declined cards]
      synonyms: [transactions]
  billing.payments_get:
    card:
      job: See whether one payment went through, and why not.
      domain: payments
      preconditions: [You have an id that starts with pay_]
      phrases: [their card did not go through, what error did the bank give]
      synonyms: [charge, transaction, declined]
  billing.payments_retry:
    card:
      job: Try a declined card again.
      domain: payments
      phrases: [reattempt a charge]
      notFor: [finding out why a payment failed]
      useInstead: [billing.payments_get]
  billing.refunds_list:
    card:
      job: See what has already been refunded.
      domain: payments
      entities: [refund]
      phrases: [refund history, latest refund, did they get their money back]
  billing.refunds_get:
    card:
      job: See the details of one refund.
      domain: payments
      preconditions: [You have an id that starts with re_]
  billing.refunds_issue:
    access: { scopes: ["refunds:write"] }
    # Only finance and admins may refund over $100, and anything over $500 waits for an operator.
    allowIf: arguments.body.amountCents <= 10000 || "finance" in principal.roles || "admin" in principal.roles
    approval: arguments.body.amountCents > 50000
    card:
      job: Give a customer their money back.
      domain: payments
      entities: [refund, payment]
      preconditions: [The payment succeeded]
      synonyms: [reimburse, repay, reverse a charge]
      notFor: [showing or checking past refunds, account credit]
      useInstead: [billing.refunds_list, billing.credit_notes_issue]
  billing.credit_notes_list:
    card:
      job: See the credit a customer has been given.
      domain: payments
      synonyms: [credit memos]
  billing.credit_notes_issue:
    access: *writers
    card:
      job: Compensate a customer with account credit instead of cash.
      domain: payments
      phrases: [goodwill gesture]
      synonyms: [credit memo]

  # The support desk
  support.list_tickets:
    card:
      job: See the support queue, or one customer's tickets.
      domain: support
      synonyms: [cases, complaints, requests]
  support.get_ticket:
    card:
      job: Catch up on the conversation in a ticket.
      domain: support
      preconditions: [You have an id that starts with tkt_]
  support.create_ticket:
    access: &desk { roles: [support, admin] }
    card:
      job: Log a new problem that a customer reported.
      domain: support
      synonyms: [file a case, complaint]
  support.reply_to_ticket:
    access: *desk
    card:
      job: Answer the customer on their ticket.
      domain: support
      phrases: [write back to the customer]
      synonyms: [respond]
      notFor: [notes that the customer must not see]
      useInstead: [support.add_internal_note]
  support.add_internal_note:
    # The desk answers with the ticket's whole thread.
    overlay:
      select: "{ticketId: id, status: status, note: thread[-1].text}"
    card:
      job: Leave colleagues a private comment on a ticket.
      domain: support
  support.escalate_ticket:
    access: { roles: [support, admin], plans: [enterprise] }
    card:
      job: Hand an urgent ticket to senior staff.
      domain: support
      phrases: [this needs someone senior]
      synonyms: [second line, tier 2]
  support.close_ticket:
    access: *desk
    card:
      job: Mark a ticket as resolved.
      domain: support
      synonyms: [solved, done]
  support.draft_cancellation_message:
    card:
      job: Write the wording for a customer who is leaving, for someone to review.
      domain: support
      entities: [message, subscription]
      phrases: [prepare a goodbye email]
  support.draft_payment_reminder:
    card:
      job: Write the wording to chase a late payment, for someone to review.
      domain: support
      entities: [message, invoice]
      synonyms: [dunning letter, nudge]
  support.send_message:
    card:
      job: Send a finished email to a customer.
      domain: support
      notFor: [drafting a message, checking what was already sent]
      useInstead:
        - support.draft_cancellation_message
        - support.draft_payment_reminder
        - support.list_sent_messages
  support.list_sent_messages:
    card:
      job: Check whether and when a customer was contacted.
      domain: support
      synonyms: [outbox, correspondence]

  # Each user's own calendar
  calendar.meetings_list:
    card:
      job: See which meetings are on your own calendar.
      domain: calendar
      synonyms: [agenda, appointments]
  calendar.whoami:
    card:
      job: Check which calendar account you are connected as.
      domain: calendar
      phrases: [who am I]

  # Reports and exports
  reporting.recurring_revenue:
    card:
      job: Say how much subscriptions bring in each month.
      domain: reporting
      synonyms: [MRR, ARR, run rate, income]
  reporting.aged_receivables:
    card:
      job: Say how much all customers owe together, and how late it is.
      domain: reporting
      synonyms: [AR aging, debtors]
  reporting.churn:
    card:
      job: Report which customers left and what that cost.
      domain: reporting
      synonyms: [attrition, cancellations]
  reporting.top_customers:
    card:
      job: Rank customers by what they have spent.
      domain: reporting
      phrases: [biggest accounts]
  exports.create_invoice_export:
    card:
      job: Give the accountants a month's invoices as a file.
      domain: reporting
      synonyms: [download, spreadsheet, Excel]
  exports.create_customer_export:
    access: { tenants: [acme] }
    card:
      job: Get the whole customer list as a file.
      domain: reporting
      synonyms: [download, spreadsheet, Excel]
