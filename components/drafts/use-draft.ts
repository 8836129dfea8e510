import { isSame } from "./changes";
import { useKept } from "./use-kept";

export interface KeptDraft<Draft> {
  draft: Draft;
  update: (fields: Partial<Draft>) => void;
  isDirty: boolean;
  discard: () => void;
}

/** A form's draft of something new, which outlasts the form. To change a record, see `useEdit`. */
export function useDraft<Draft extends object>(
  name: string,
  blank: Draft,
  options?: { secret?: boolean },
): KeptDraft<Draft> {
  const [kept, setKept] = useKept<Draft>(name, options);
  return {
    draft: kept ?? blank,
    update: (fields) =>
      setKept((now = blank) => {
        const next = { ...now, ...fields };
        return isSame(next, blank) ? undefined : next;
      }),
    isDirty: kept !== undefined,
    discard: () => setKept(undefined),
  };
}
