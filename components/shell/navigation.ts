import {
  Activity,
  ArrowLeftRight,
  BookOpen,
  Bot,
  Building2,
  Cable,
  FlaskConical,
  Inbox,
  KeyRound,
  LayoutDashboard,
  type LucideIcon,
  Plug,
  ScanEye,
  ScrollText,
  ShieldCheck,
  ShieldHalf,
  Users,
  Wrench,
  Zap,
} from "lucide-react";
import type { Route } from "@/components/api/routes";

export interface Destination {
  href: string;
  label: string;
  icon: LucideIcon;
  /** Pressed after `g`, it goes there. */
  key: string;
  /** It is offered only to those who may use this route. */
  needs?: Route;
}

export const NAVIGATION: { heading?: string; pages: Destination[] }[] = [
  {
    pages: [
      { href: "/", label: "Overview", icon: LayoutDashboard, key: "h" },
      { href: "/inbox", label: "Inbox", icon: Inbox, key: "i", needs: "GET /api/v1/inbox" },
      {
        href: "/approvals",
        label: "Approvals",
        icon: ShieldCheck,
        key: "v",
        needs: "GET /api/v1/approvals",
      },
    ],
  },
  {
    heading: "Catalog",
    pages: [
      { href: "/tools", label: "Tools", icon: Wrench, key: "t", needs: "GET /api/v1/tool-search" },
      { href: "/sources", label: "Sources", icon: Plug, key: "s", needs: "GET /api/v1/sources" },
      {
        href: "/policies",
        label: "Policies",
        icon: ShieldHalf,
        key: "y",
        needs: "GET /api/v1/policies",
      },
      { href: "/agents", label: "Agents", icon: Bot, key: "a", needs: "GET /api/v1/agents" },
    ],
  },
  {
    heading: "Inspect",
    pages: [
      { href: "/runs", label: "Runs", icon: Activity, key: "r", needs: "GET /api/v1/runs" },
      {
        href: "/calls",
        label: "Calls",
        icon: ArrowLeftRight,
        key: "u",
        needs: "GET /api/v1/calls",
      },
      {
        href: "/preview",
        label: "Preview",
        icon: ScanEye,
        key: "p",
        needs: "POST /api/v1/snapshots/preview",
      },
      { href: "/preview", label: "Playground", icon: Zap, key: "p", needs: "POST /api/v1/runs" },
      {
        href: "/evals",
        label: "Evals",
        icon: FlaskConical,
        key: "e",
        needs: "GET /api/v1/datasets",
      },
      {
        href: "/audit",
        label: "Audit log",
        icon: ScrollText,
        key: "l",
        needs: "GET /api/v1/audit",
      },
    ],
  },
  {
    heading: "Access",
    pages: [
      {
        href: "/directory",
        label: "Directory",
        icon: Building2,
        key: "d",
        needs: "GET /api/v1/directory",
      },
      { href: "/keys", label: "Keys", icon: KeyRound, key: "k", needs: "GET /api/v1/keys" },
      {
        href: "/operators",
        label: "Operators",
        icon: Users,
        key: "o",
        needs: "GET /api/v1/operators",
      },
    ],
  },
  {
    heading: "Develop",
    pages: [
      { href: "/connect", label: "Connect", icon: Cable, key: "c", needs: "GET /api/v1/agents" },
      { href: "/reference", label: "API reference", icon: BookOpen, key: "f" },
    ],
  },
];

export const DESTINATIONS = NAVIGATION.flatMap((group) => group.pages);

/** The page of the navigation that a path belongs to. */
export function areaOf(path: string): string {
  return `/${path.split("/")[1]}`;
}

export function toolHref(toolId: string): string {
  return `/tools/${encodeURIComponent(toolId)}`;
}

export function overlayHref(toolId: string): string {
  return `${toolHref(toolId)}?tab=overlay`;
}

export function runHref(runId: string): string {
  return `/runs/${encodeURIComponent(runId)}`;
}

export function reopenHref(run: string, source: string, capture: string): string {
  return `/preview/reopen?${new URLSearchParams({ run, source, capture })}`;
}

export function approvalHref(id: string): string {
  return `/approvals?approval=${encodeURIComponent(id)}`;
}

export function sourceHref(name: string): string {
  return `/sources/${encodeURIComponent(name)}`;
}

export function draftsHref(source: string): string {
  return `${sourceHref(source)}?tab=drafts`;
}

export function connectionsHref(source: string, tenant?: string): string {
  const only = tenant ? `&tenant=${encodeURIComponent(tenant)}` : "";
  return `${sourceHref(source)}?tab=connections${only}`;
}

export function policyHref(name: string): string {
  return `/policies/${encodeURIComponent(name)}`;
}

export function agentHref(name: string): string {
  return `/agents/${encodeURIComponent(name)}`;
}
