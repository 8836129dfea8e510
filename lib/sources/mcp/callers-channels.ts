// A server of 2025 is told once a session what it may ask, and often acts on that. So callers who cannot
// be asked share a session that declares nothing, and the others get sessions that declare their modes.
import { isFailure } from "@/lib/platform/errors";
import { countInFlight } from "@/lib/sources/in-flight";
import { MODES, type Mode } from "@/lib/sources/question";
import { type Channel, type ChannelOptions, type OneChannel, openChannel } from "./channel";
import type { Waiter } from "./converse";
import type { Patience, Session, SessionHooks } from "./session";
import { codesOf } from "./to-outcome";
import type { Reply } from "./transport";

/** Beside the common one. */
export const MOST_ASKING = { sessions: 500, processes: 8 };

/** How servers that have a single session refuse a second. */
const SECOND_REFUSED = [400, 409, 500];

export interface CallersOptions extends Omit<ChannelOptions, "connect"> {
  connect(hooks: SessionHooks, patience: Patience): Promise<Session>;
  of: keyof typeof MOST_ASKING;
  /** The source's setting. */
  elicitation: boolean | undefined;
}

function refusedSecond(error: unknown, of: CallersOptions["of"]): boolean {
  if (!isFailure(error, "backend_unavailable")) return false;
  // A program that has failed to start gives no explanation, unlike a wait that has run out.
  if (of === "processes") return !error.explanation;
  return SECOND_REFUSED.includes(codesOf(error.cause as Reply | undefined).httpStatus ?? 0);
}

export function openCallersChannels(options: CallersOptions): Channel {
  const { of, elicitation, hooks } = options;
  const common = open(elicitation ? MODES : []);
  /** By modes, and by user unless it is shared. The one used longest ago is first. */
  const asking = new Map<string, { channel: OneChannel; isShared: boolean }>();
  const ids = { last: 0 };
  const leaving = countInFlight();
  /** A process is dear and may hold state, so users share one until its program is known to ask. */
  let isPersonal = of === "sessions" || elicitation === true;
  /** Such a server is told with each call. */
  let isModern = false;
  let isClosing = false;

  function open(declared: readonly Mode[]): OneChannel {
    function onAsked(): void {
      isPersonal = true;
    }
    return openChannel({
      ...options,
      async connect(own, patience) {
        const session = await options.connect({ ...own, declared, ids, onAsked }, patience);
        isModern = session.modern;
        return session;
      },
    });
  }

  function makeRoom(): boolean {
    if (asking.size < MOST_ASKING[of]) return true;
    for (const [key, { channel }] of asking) {
      if (!channel.isIdle()) continue;
      asking.delete(key);
      leaving.enter();
      channel.close().then(leaving.leave, leaving.leave);
      return true;
    }
    return false;
  }

  function channelFor({ modes, caller: { user } }: Waiter): OneChannel {
    if (!modes || user === undefined || isModern || isClosing) return common;
    const kind = modes.join();
    const isShared = !isPersonal || Boolean(asking.get(kind)?.channel.session()?.isOnlyFor(user));
    const key = isShared ? kind : `${kind} ${user}`;
    const entry = asking.get(key) ?? (makeRoom() && { channel: open(modes), isShared });
    if (!entry) return common;
    asking.delete(key);
    asking.set(key, entry);
    return entry.channel;
  }

  /** A server that holds a port or a lock serves everyone in the session that it has. */
  async function over<Sent>(
    channel: OneChannel,
    send: (channel: Channel) => Promise<Sent>,
  ): Promise<Sent> {
    try {
      return await send(channel);
    } catch (error) {
      const shared = [...asking.values()].flatMap((one) => (one.isShared ? one.channel : []));
      const other = [common, ...shared].find((one) => one !== channel && one.session());
      if (!other || isClosing || !refusedSecond(error, of)) throw error;
      hooks.log.warn(
        "an MCP server refused a second session; set its source's elicitation to false",
      );
      return send(other);
    }
  }

  return {
    request: (build) => over(common, (channel) => channel.request(build)),
    call: (build, waiter) => over(channelFor(waiter), (channel) => channel.call(build, waiter)),
    async close() {
      isClosing = true;
      const others = [...asking.values()].map(({ channel }) => channel.close());
      await Promise.all([common.close(), ...others, leaving.idle()]);
    },
  };
}
