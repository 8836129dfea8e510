import { useQueryClient } from "@tanstack/react-query";
import { useEffect } from "react";

const CONTROL = "button, a, label, summary, tr";

/**
 * The second half of a double click counts only on the control that got the first. Anything else
 * has come under the pointer since: the next row of a list, or a button of a dialog that opened.
 * If the first began a change, the second counts nowhere: it can come before the button is disabled.
 */
export function useSteadyClicks(): void {
  const changes = useQueryClient().getMutationCache();
  useEffect(() => {
    let aimedAt: Element | null = null;
    function onClick(event: MouseEvent): void {
      const control = event.target instanceof Element ? event.target.closest(CONTROL) : null;
      if (event.detail === 1) aimedAt = control;
      if (event.detail < 2 || control === null || control === aimedAt) return;
      event.preventDefault();
      event.stopPropagation();
    }
    const unsubscribe = changes.subscribe(({ type }) => {
      if (type === "added") aimedAt = null;
    });
    addEventListener("click", onClick, true);
    return () => {
      unsubscribe();
      removeEventListener("click", onClick, true);
    };
  }, [changes]);
}
