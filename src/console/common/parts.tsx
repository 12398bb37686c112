// Small pieces that several views share.
import type { ComponentChildren, RefObject } from "preact";
import { useEffect, useState } from "preact/hooks";
import { messageOf } from "./session.ts";

type Children = Readonly<{ children: ComponentChildren }>;

export function Notice({ tone, children }: Children & Readonly<{ tone: "error" | "warning" }>) {
  return (
    <p class={`notice ${tone}`} role="alert">
      {children}
    </p>
  );
}

export function Empty({ children }: Children) {
  return <div class="empty">{children}</div>;
}

type TabsProps<Name> = Readonly<{ names: readonly Name[]; chosen: Name; onChoose(name: NoInfer<Name>): void }>;

export function Tabs<Name extends string>({ names, chosen, onChoose }: TabsProps<Name>) {
  return (
    <div class="tabs" role="tablist">
      {names.map((name) => (
        <button key={name} type="button" role="tab" aria-selected={name === chosen} onClick={() => onChoose(name)}>
          {name}
        </button>
      ))}
    </div>
  );
}

/** A heading that ends in `#` is over a column of numbers. */
export function Listing({ headings, children }: Children & Readonly<{ headings: readonly string[] }>) {
  return (
    <table class="listing">
      <thead>
        <tr>
          {headings.map((heading) => (
            <th key={heading} class={heading.endsWith("#") ? "number" : undefined}>
              {heading.replace(/#$/, "")}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>{children}</tbody>
    </table>
  );
}

/** Calls `load` whenever it changes and, with `everyMs`, again that long after each answer. */
export function useLoaded<Value>(load: () => Promise<Value>, everyMs?: number): { value?: Value; problem?: string } {
  const [state, setState] = useState<{ value?: Value; problem?: string }>({});
  useEffect(() => {
    let isWanted = true;
    async function refresh(): Promise<void> {
      if (!isWanted) return;
      const next = await load().then(
        (value) => ({ value }),
        (error) => ({ problem: messageOf(error) }),
      );
      if (isWanted) setState(next);
      if (everyMs) setTimeout(refresh, everyMs);
    }
    void refresh();
    return () => {
      isWanted = false;
    };
  }, [load, everyMs]);
  return state;
}

export function useSize(element: RefObject<HTMLElement | null>): Readonly<{ width: number; height: number }> {
  const [size, setSize] = useState({ width: 0, height: 0 });
  useEffect(() => {
    const observer = new ResizeObserver(([{ target }]) =>
      setSize({ width: target.clientWidth, height: target.clientHeight }),
    );
    if (element.current) observer.observe(element.current);
    return () => observer.disconnect();
  }, [element]);
  return size;
}
