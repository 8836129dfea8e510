"use client";

import { Plus, X } from "lucide-react";
import { type ReactNode, useId, useRef } from "react";
import { CelInput } from "@/components/access/cel-input";
import { problemAt } from "@/components/api/problems";
import { Allowed } from "@/components/ui/allowed";
import { Button } from "@/components/ui/button";
import { Id } from "@/components/ui/code";
import { Input, Select } from "@/components/ui/input";
import { Menu, MenuItem, MenuSeparator } from "@/components/ui/menu";
import { celOf, isCoveredBy, LABELS, type PinDraft, PRESETS, pointerOf } from "./overlay-draft";
import { Part, Problem } from "./part";
import type { OverlayEdit } from "./use-overlay-edit";
import type { Preview, Verdict } from "./use-overlay-preview";

const { true: yes, false: no, ...OF_PRINCIPAL } = PRESETS;
const KINDS = {
  ...OF_PRINCIPAL,
  text: "A fixed text",
  number: "A fixed number",
  true: yes,
  false: no,
  cel: "A CEL expression",
};

interface PinsProps {
  edit: OverlayEdit;
  offered: Preview["arguments"];
  verdict: Verdict;
}

export function Pins({ edit, offered, verdict }: PinsProps): ReactNode {
  const { pins, hidden } = edit.draft;
  const suggestionsId = useId();
  const list = useRef<HTMLUListElement>(null);
  const wasAdded = useRef(false);
  const pointers = pins.map(pointerOf);
  const free = offered.filter(({ pointer }) => !isCoveredBy([...pointers, ...hidden], pointer));

  function add(pointer: string): void {
    const id = (pins.at(-1)?.id ?? 0) + 1;
    wasAdded.current = true;
    edit.update({ pins: [...pins, { id, pointer, kind: "", typed: "" }] });
  }
  function focusAdded(event: Event): void {
    if (!wasAdded.current) return;
    wasAdded.current = false;
    event.preventDefault();
    const next = pins.at(-1)?.pointer ? "select" : "input";
    list.current?.lastElementChild?.querySelector<HTMLElement>(next)?.focus();
  }

  const trigger = (
    <Button size="sm">
      <Plus /> Pin an argument
    </Button>
  );
  const menu = (
    <Allowed to="PATCH /api/v1/tools/{id}">
      <Menu trigger={trigger} onCloseAutoFocus={focusAdded}>
        {free.map(({ pointer, required }) => (
          <MenuItem key={pointer} className="justify-between gap-6" onSelect={() => add(pointer)}>
            <span className="max-w-60 truncate font-mono text-xs">{pointer}</span>
            {required && <span className="text-muted text-xs">Required</span>}
          </MenuItem>
        ))}
        {free.length > 0 && <MenuSeparator />}
        <MenuItem onSelect={() => add("")}>Type a pointer</MenuItem>
      </Menu>
    </Allowed>
  );
  return (
    <Part
      title={LABELS.pinned}
      hint="Toolcrib fills these in on every call. The model neither sees nor chooses them."
      action={menu}
    >
      <ul ref={list} className="flex flex-col gap-3 empty:hidden">
        {pins.map((pin, at) => (
          <Pin
            key={pin.id}
            pin={pin}
            isRepeat={pin.pointer !== "" && pointers.indexOf(pointerOf(pin)) < at}
            suggestionsId={suggestionsId}
            verdict={verdict}
            onChange={(next) =>
              edit.update({ pins: pins.flatMap((one) => (one === pin ? next : one)) })
            }
          />
        ))}
      </ul>
      <datalist id={suggestionsId}>
        {free.map(({ pointer }) => (
          <option key={pointer} value={pointer} />
        ))}
      </datalist>
    </Part>
  );
}

interface PinProps {
  pin: PinDraft;
  isRepeat: boolean;
  suggestionsId: string;
  verdict: Verdict;
  /** An empty list removes the pin. */
  onChange: (pin: PinDraft | []) => void;
}

function Pin({ pin, isRepeat, suggestionsId, verdict, onChange }: PinProps): ReactNode {
  const { kind, typed } = pin;
  const pointer = pointerOf(pin);
  const name = pointer || "this pin";
  const field = `pinned.${pointer}`;
  const found = problemAt(verdict.refusal, field);
  const refused = found?.field === field ? found : undefined;
  const isOfExpression = kind === "cel" && refused?.position !== undefined;
  const misfit = verdict.preview?.problems.find(
    (problem) => problem.field === "pinned" && problem.pointer === pointer,
  );
  // An overlay has one value for a pointer, so the server never sees the repeat.
  const repeat = isRepeat ? "This argument is pinned above already." : "";
  const problem =
    repeat || misfit?.message || (refused && !isOfExpression ? `This ${refused.message}.` : "");
  return (
    <li
      aria-label={`Pin ${pointer}`}
      className="flex items-start gap-2 max-sm:border-l-2 max-sm:pl-2.5"
    >
      <div className="grid min-w-0 flex-1 gap-2 sm:grid-cols-3">
        <Input
          ref={(input) => input?.setCustomValidity(repeat)}
          aria-label="Argument"
          aria-invalid={Boolean(problem)}
          list={suggestionsId}
          placeholder="e.g. /body/branch"
          className="font-mono text-xs"
          required
          autoComplete="off"
          autoCapitalize="none"
          spellCheck={false}
          value={pin.pointer}
          onChange={(event) => onChange({ ...pin, pointer: event.target.value })}
        />
        <Select
          aria-label={`Value of ${name}`}
          required
          value={kind}
          onChange={({ target }) => {
            const chosen = target.value as PinDraft["kind"];
            onChange({ ...pin, kind: chosen, typed: chosen === "cel" ? celOf(pin) : "" });
          }}
        >
          {kind === "" && <option value="">Choose its value…</option>}
          {Object.entries(KINDS).map(([value, label]) => (
            <option key={value} value={value}>
              {label}
            </option>
          ))}
        </Select>
        {(kind === "text" || kind === "number") && (
          <Input
            aria-label={`Fixed ${kind} for ${name}`}
            {...(kind === "text"
              ? { placeholder: "e.g. main" }
              : { placeholder: "e.g. 50", required: true, pattern: "-?\\d+(\\.\\d+)?" })}
            className="font-mono text-xs"
            autoCapitalize="none"
            spellCheck={false}
            value={typed}
            onChange={(event) => onChange({ ...pin, typed: event.target.value })}
          />
        )}
        {kind in OF_PRINCIPAL && <Id className="self-center text-muted text-xs">{kind}</Id>}
        {kind === "cel" && (
          <div className="col-span-full">
            <CelInput
              aria-label={`Expression for ${name}`}
              placeholder="Over principal, context and input, e.g. context.repo. If it throws, the call is refused."
              field={field}
              value={typed}
              onChange={(next) => onChange({ ...pin, typed: next })}
              error={isOfExpression ? verdict.refusal : null}
            />
          </div>
        )}
        <div className="col-span-full empty:hidden">
          <Problem>{problem}</Problem>
        </div>
      </div>
      <Allowed to="PATCH /api/v1/tools/{id}">
        <Button
          variant="ghost"
          size="icon"
          className="mt-0.5"
          aria-label={`Unpin ${name}`}
          onClick={() => onChange([])}
        >
          <X />
        </Button>
      </Allowed>
    </li>
  );
}
