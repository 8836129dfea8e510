import type { Config } from "@/lib/platform/config";
import { cutText } from "@/lib/platform/text";
import { firstClaim, hasUnverifiedEmail, isLeftOut } from "./claims";
import { normalizeEmail } from "./operators";
import type { Principal } from "./principal";
import { claimNames, principalOfClaims } from "./principal-of-claims";
import type { Profile } from "./single-sign-on";

/** Someone who came through the company's provider to use tools. It makes nobody an operator. */
export interface SignedInUser {
  principal: Principal;
  /** What to call them on a page. */
  name: string;
  /** Their id at the provider. */
  subject: string;
  /** In lower case, and only if the provider does not doubt it. */
  email?: string;
}

/**
 * Room for the 200 groups that Entra ID sends at most. Their cookie is a third larger, and past 16 KiB
 * of headers Node refuses every request of that browser.
 */
const MOST_USER_BYTES = 8500;

/** Throws why not, as the end of a sentence. */
export function userOfProfile(config: Config, { idToken, userinfo }: Profile): SignedInUser {
  const documents = [idToken, userinfo];
  const used = Object.values(claimNames(config));
  const isUnverified = hasUnverifiedEmail([userinfo, idToken]);
  if (isUnverified && used.includes("email")) {
    throw new Error("its e-mail address is not verified");
  }
  // A field that is absent may be filled in from the tenant's record, which could grant more.
  const lacksGroups = used.includes("groups") && firstClaim(documents, "groups") === undefined;
  if (lacksGroups && isLeftOut(idToken, "groups")) {
    throw new Error("it is in too many groups for the provider to send");
  }
  const principal = principalOfClaims(config, documents);
  const textOf = (claim: string): string | undefined => {
    const value = firstClaim(documents, claim);
    return typeof value === "string" && /^[^\0]{1,320}$/.test(value) ? value : undefined;
  };
  const address = isUnverified ? undefined : textOf("email");
  const email = address && normalizeEmail(address);
  const name = cutText(textOf("name") ?? email ?? principal.userId, 100);
  const user = { principal, name, subject: String(idToken.sub), email };
  if (Buffer.byteLength(JSON.stringify(user)) <= MOST_USER_BYTES) return user;
  const most = MOST_USER_BYTES.toLocaleString("en");
  throw new Error(
    `its roles and other claims take more than the ${most} bytes that a session holds`,
  );
}
