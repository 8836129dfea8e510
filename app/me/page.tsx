import type { Metadata } from "next";
import { headers } from "next/headers";
import { notFound, redirect } from "next/navigation";
import type { ReactNode } from "react";
import { urlOf } from "@/components/api/request";
import { UserPage } from "@/components/me/user-page";
import { sessionUser, USER_SIGN_OUT, userSignInPath } from "@/lib/api/user-session";
import { publicUrl, USER_PAGE } from "@/lib/platform/config";
import { currentPlatform } from "@/lib/platform/platform";

export const metadata: Metadata = { title: "Your tools" };

export default async function Me(props: {
  searchParams: Promise<Record<string, string | string[]>>;
}): Promise<ReactNode> {
  const query = await props.searchParams;
  const ctx = currentPlatform();
  if (!ctx.config.TOOLCRIB_MCP_SIGN_IN || ctx.config.TOOLCRIB_ROLE === "discovery") notFound();
  const cookie = (await headers()).get("cookie") ?? "";
  const user = await sessionUser(ctx, new Request(publicUrl(ctx.config), { headers: { cookie } }));
  if (!user) redirect(userSignInPath(urlOf(USER_PAGE, { query })));
  return <UserPage signOutPath={USER_SIGN_OUT} />;
}
