/** A set of versions, one bit for each `VersionRecord.slot`: 12 KB at 100,000. */
export type SlotSet = Uint32Array;

/** A slot is given once, so a bit can never come to mean another version. */
export interface Slots {
  nextSlot: number;
  /** Every set that a cache or a request may still hold. The mirror keeps their versions. */
  slotSets: Set<WeakRef<SlotSet>>;
}

export function slotSetOf(versions: Iterable<{ slot: number }>, slots: Slots): SlotSet {
  const set = new Uint32Array(Math.ceil(slots.nextSlot / 32));
  for (const { slot } of versions) set[slot >>> 5] = (set[slot >>> 5] ?? 0) | (1 << (slot & 31));
  slots.slotSets.add(new WeakRef(set));
  return set;
}

export function hasSlot(set: SlotSet, slot: number): boolean {
  return ((set[slot >>> 5] ?? 0) & (1 << (slot & 31))) !== 0;
}

export function sameSlots(one: SlotSet, other: SlotSet): boolean {
  const [longer, shorter] = one.length < other.length ? [other, one] : [one, other];
  return longer.every((word, at) => word === (shorter[at] ?? 0));
}

/** The union of the sets that have not been collected. */
export function slotsInUse({ nextSlot, slotSets }: Slots): SlotSet {
  const union = new Uint32Array(Math.ceil(nextSlot / 32));
  for (const reference of slotSets) {
    const set = reference.deref();
    if (!set) slotSets.delete(reference);
    else for (let at = 0; at < set.length; at++) union[at] = (union[at] ?? 0) | (set[at] ?? 0);
  }
  return union;
}
