import { create } from "xmlbuilder";
import type { WholeReply } from "./outgoing";

// The console's colours. These pages are for people who may never see it, and load none of it.
const STYLE = `
  :root { color-scheme: light dark }
  body { margin: 0; padding: 16dvh 16px 32px; font: 14px/1.55 system-ui, sans-serif;
    background: light-dark(#f7f7f8, #0c0c0f); color: light-dark(#1b1b21, #ececf1) }
  header { display: flex; justify-content: center; align-items: center; gap: 8px; font-size: 16px; font-weight: 600 }
  main { box-sizing: border-box; max-width: 26rem; margin: 24px auto; padding: 24px; overflow-wrap: anywhere;
    border: 1px solid light-dark(#e5e5ea, #27272f); border-radius: 8px; background: light-dark(#fff, #131317) }
  h1 { margin: 0; font-size: 18px; line-height: 1.3; font-weight: 600; color: light-dark(#17713f, #5fcf8d) }
  .failed { color: light-dark(#bb2530, #ff8b8f) }
  p { margin: 12px 0 0 }
  p + p { color: light-dark(#62626e, #9d9daa) }`;

/** `main` is in xmlbuilder's notation, which keeps text as text. */
export function framedPage(status: number, title: string, main: object, style = ""): WholeReply {
  const html = {
    "@lang": "en",
    head: {
      meta: { "@name": "viewport", "@content": "width=device-width, initial-scale=1" },
      link: { "@rel": "icon", "@href": "/icon.svg" },
      title: `${title} · Toolcrib`,
      style: STYLE + style,
    },
    body: {
      header: {
        img: { "@src": "/icon.svg", "@alt": "", "@width": 22, "@height": 22 },
        span: "Toolcrib",
      },
      main,
    },
  };
  const whole = `<!doctype html>${create({ html }, { headless: true, invalidCharReplacement: " " }).end()}`;
  return { status, headers: { "content-type": "text/html; charset=utf-8" }, whole };
}

/** A page that says one thing, under the status that goes with it. */
export function noticePage(status: number, title: string, paragraphs: string[]): WholeReply {
  const h1 = { "@class": status < 400 ? "done" : "failed", "#text": title };
  return framedPage(status, title, { h1, p: paragraphs });
}
