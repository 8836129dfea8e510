import type { SearchDocument } from "@/lib/discovery/ranking/document";

/** Each line is a name, a summary, the arguments that it needs, and the others. */
const OPERATIONS = `
  listTickets | List a queue's tickets | queue_id | state=open/closed/all labels q page limit
  searchTickets | Search for tickets across all queues | q | state=open/closed page limit
  getTicket | Get a ticket | ticket_id |
  createTicket | Create a ticket | queue_id | title text assignees labels priority
  editTicket | Edit a ticket. Only fields that are set will be changed | ticket_id | title text state assignees priority due_date
  deleteTicket | Delete a ticket | ticket_id |
  createTicketLock | Lock a ticket | ticket_id | reason
  listTicketComments | List all comments on a ticket | ticket_id | since page limit
  createTicketComment | Add a comment to a ticket | ticket_id | text
  editTicketComment | Edit a comment | comment_id | text
  deleteTicketComment | Delete a comment | comment_id |
  listTicketAttachments | List a ticket's attachments | ticket_id |
  createTicketAttachment | Create a ticket attachment | ticket_id | name file
  deleteTicketAttachment | Delete a ticket attachment | ticket_id attachment_id |
  createTicketCommentAttachment | Create a ticket comment attachment | comment_id | name file
  getTicketCommentAttachment | Get a ticket comment attachment | comment_id attachment_id |
  listTicketWatchers | List the users who watch a ticket | ticket_id | page limit
  createTicketTemplate | Create a ticket template | queue_id | name text
  listQueues | List the queues of an organization | org | page limit
  listCurrentUserQueues | List the queues that the authenticated user owns | | page limit
  listUserQueues | List the queues owned by the given user | username | page limit
  adminListQueues | List all queues | | page limit
  getQueue | Get a queue | queue_id |
  createQueue | Create a queue | org | name private
  editQueue | Edit a queue's properties | queue_id | name description private archived default_assignee
  deleteQueue | Delete a queue | queue_id |
  getQueueArchive | Get an archive of a queue | queue_id | format=zip/tar
  listQueueMembers | List a queue's members | queue_id | page limit
  deleteQueueMember | Remove a member from a queue | queue_id username |
  createQueueHook | Create a hook | queue_id | url events active
  deleteQueueHook | Delete a hook in a queue | queue_id hook_id |
  listCurrentUserTokens | List the authenticated user's access tokens | | page limit
  adminListTokens | List all access tokens | | page limit
  createCurrentUserToken | Create an access token | | name scopes
  adminCreateToken | Create an access token on behalf of a user | username | name scopes
  getCurrentUser | Get the authenticated user | |
  adminEditUser | Edit an existing user | username | email active admin
  getCustomer | Get a customer | customer_id |
  listCustomers | List customers | | email page limit
  createCustomer | Create a customer | | name email phone
  editCustomer | Update a customer | customer_id | name email phone address
  deleteCustomer | Delete a customer | customer_id |
  listRefunds | List a customer's refunds | customer_id | page limit
  getRefund | Get a refund | refund_id |
  createRefund | Create a refund | customer_id | amount reason`;

function classOf(name: string): SearchDocument["sideEffect"] {
  if (/^(admin)?(list|get|search)/i.test(name)) return "read";
  return name.startsWith("delete") ? "destructive" : "write";
}

/** A small API with the traps of a large one: long relatives, general edits and admin twins. */
export const HELP_DESK: SearchDocument[] = OPERATIONS.trim()
  .split("\n")
  .map((line) => {
    const [name = "", description = "", needs = "", takes = ""] = line
      .split("|")
      .map((cell) => cell.trim());
    const parameters = `${needs} ${takes}`.split(" ").filter(Boolean);
    const properties = parameters.map((parameter) => {
      const [key = "", values] = parameter.split("=");
      return [key, { enum: values?.split("/") ?? [] }] as const;
    });
    const inputSchema = { properties: Object.fromEntries(properties), required: needs.split(" ") };
    return {
      id: `desk.${name}`,
      name: `desk__${name}`,
      description,
      inputSchema,
      sideEffect: classOf(name),
    };
  });
