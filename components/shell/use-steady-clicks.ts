import { useEffect } from "react";

const CONTROL = "button, a, label, summary, tr";

/**
 * The second half of a double click counts only on the control that got the first. Anything else
 * has come under the pointer since: the next row of a list, or a button of a dialog that opened.
 */
export function useSteadyClicks(): void {
  useEffect(() => {
    let aimedAt: Element | null = null;
    function onClick(event: MouseEvent): void {
      const control = event.target instanceof Element ? event.target.closest(CONTROL) : null;
      if (event.detail === 1) aimedAt = control;
      if (event.detail < 2 || control === null || control === aimedAt) return;
      event.preventDefault();
      event.stopPropagation();
    }
    addEventListener("click", onClick, true);
    return () => removeEventListener("click", onClick, true);
  }, []);
}
