import type { SignedInUser } from "@/lib/identity/signed-in-user";
import { hasDocument } from "@/lib/oauth/authorization";
import type { Destination, Invalid, Valid } from "@/lib/oauth/authorize";
import { USER_PAGE } from "@/lib/platform/config";
import { framedPage } from "./notice-page";
import type { WholeReply } from "./outgoing";
import { USER_SIGN_OUT } from "./user-session";

const STYLE = `
  body { padding-top: 9dvh }
  main { max-width: 29rem }
  .question { color: inherit }
  dl { display: grid; grid-template-columns: auto 1fr; gap: 10px 16px; margin: 16px 0 0; padding: 16px 0;
    border-block: 1px solid light-dark(#e5e5ea, #27272f) }
  dd { margin: 0; font-weight: 500 }
  dt, small, .aside { color: light-dark(#62626e, #9d9daa) }
  small { display: block; font-size: 13px; font-weight: 400 }
  .warning { margin-top: 16px; padding: 10px 12px; border-radius: 6px;
    background: light-dark(#fdf3dc, #33270d); color: light-dark(#6f4700, #f2c469) }
  .answers { display: flex; gap: 8px; margin-top: 20px }
  button { font: inherit; color: inherit; cursor: pointer }
  .answers button { flex: 1; height: 38px; font-weight: 500; border-radius: 6px; background: none;
    border: 1px solid light-dark(#cfcfd8, #3a3a45) }
  .answers .allow { border-color: transparent; background: light-dark(#4f52d9, #5a5de0); color: #fff }
  .answers button:hover { filter: brightness(1.12) }
  .aside { margin-top: 16px; font-size: 13px }
  a, .aside button { padding: 0; border: 0; background: none; text-decoration: underline;
    color: light-dark(#4649cc, #9fa2ff) }`;

const DESTINATIONS: Record<Destination["kind"], string> = {
  loopback: "A program on this computer",
  app: "An app on this computer",
  site: "A website",
};

function fact(term: string, value: string, note: string): object[] {
  return [{ dt: term }, { dd: { bdi: value, small: note } }];
}

function warningOf({ kind, name }: Destination): string {
  return kind === "site"
    ? `Any website could ask under this name. Allow only if you have just begun to connect from ${name}, and trust it.`
    : "Any program on this computer could ask under this name. Allow only if you have just begun to connect it yourself.";
}

interface Question extends Valid {
  user: SignedInUser;
  /** Where the answer is posted, and what proves that it came from this page. */
  action: string;
  ticket: string;
  days: number;
}

export function consentPage(question: Question): WholeReply {
  const { client, destination, user, action, ticket, days } = question;
  const { userId, tenantId } = user.principal;
  const whoseName = hasDocument(client.clientId)
    ? `As published by ${client.host}`
    : "Its own name, which nobody has checked";
  const answer = (value: string, label: string): object => ({
    "@name": "decision",
    "@value": value,
    "@class": value,
    "#text": label,
  });
  const link = (href: string, text: string): object => ({ a: { "@href": href, "#text": text } });
  const content = [
    { h1: { "@class": "question", "#text": `Let “${client.clientName}” use tools as you?` } },
    { p: "It will be able to find and call the tools that you may use, in your name." },
    {
      dl: {
        "#text": [
          ...fact("You", user.name, `${user.email ?? userId} in ${tenantId}`),
          ...fact("Client", client.clientName, whoseName),
          ...fact("Access goes to", destination.name, DESTINATIONS[destination.kind]),
        ],
      },
    },
    { p: { "@class": "warning", "#text": warningOf(destination) } },
    {
      form: {
        "@class": "answers",
        "@method": "post",
        "@action": action,
        input: { "@type": "hidden", "@name": "ticket", "@value": ticket },
        button: [answer("deny", "Deny"), answer("allow", "Allow")],
      },
    },
    {
      form: {
        "@class": "aside",
        "@method": "post",
        "@action": USER_SIGN_OUT,
        "#text": [
          `This lasts ${days === 1 ? "a day" : `${days} days`}, or until you end it on `,
          link(USER_PAGE, "your page"),
          ". Not you? ",
          { button: "Sign out" },
        ],
      },
    },
  ];
  return framedPage(200, "Connect a client", { "#text": content }, STYLE);
}

/** The way back is a link: a redirect would let anyone who registers send people on in our name. */
export function refusalPage(
  status: number,
  { title, paragraphs, location }: { title: string; paragraphs: string[]; location?: string },
): WholeReply {
  const url = location && new URL(location);
  const back = url && {
    "@href": location,
    "#text": `Go back to ${url.host || url.protocol}`,
  };
  const content = [
    { h1: { "@class": "failed", "#text": title } },
    { p: paragraphs },
    ...(back ? [{ p: { a: back } }] : []),
  ];
  return framedPage(status, title, { "#text": content }, STYLE);
}

export function invalidRequestPage({ error, description, location }: Invalid): WholeReply {
  const paragraphs = [
    "Toolcrib cannot accept the request that your client sent you here with. Remove Toolcrib from the client and add it again. If that does not help, show this to your administrator.",
    `${error}: ${description}`,
  ];
  return refusalPage(400, { title: "The client is not connected", paragraphs, location });
}
