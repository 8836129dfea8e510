import { type ReactNode, useId } from "react";

interface PartProps {
  title: string;
  /** One line on what it does. */
  hint: string;
  action?: ReactNode;
  children?: ReactNode;
}

/** One of the things that an overlay can change. */
export function Part({ title, hint, action, children }: PartProps): ReactNode {
  const id = useId();
  return (
    // biome-ignore lint/a11y/useSemanticElements: a legend cannot share its line with a button
    <div role="group" aria-labelledby={id} className="flex min-w-0 flex-col gap-2.5 p-4">
      <div className="flex flex-wrap items-center justify-between gap-x-4 gap-y-2">
        <div className="min-w-0 flex-1 basis-48">
          <h3 id={id} className="font-medium">
            {title}
          </h3>
          <p className="text-muted text-xs">{hint}</p>
        </div>
        {action}
      </div>
      {children}
    </div>
  );
}

export function Problem({ children }: { children: string | undefined }): ReactNode {
  return (
    children && (
      <p role="alert" className="wrap-anywhere text-danger text-xs">
        {children}
      </p>
    )
  );
}
