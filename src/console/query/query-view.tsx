// The query view: the sidebar, the editor with its toolbar, and the results.
import { useEffect, useState } from "preact/hooks";
import { queryLink } from "../common/route.ts";
import { Results } from "../results/results.tsx";
import { currentRun } from "./run.ts";
import { Sidebar } from "./sidebar.tsx";
import { editor, multiStage, submit, text, timeoutSeconds } from "./workspace.ts";

const MODIFIER = /Mac|iP/.test(navigator.platform) ? "⌘" : "Ctrl";
const COPIED_MS = 1500;

export function QueryView({ hidden }: Readonly<{ hidden: boolean }>) {
  useEffect(() => {
    if (hidden) return;
    editor.view.focus();
    addEventListener("keydown", onShortcut);
    return () => removeEventListener("keydown", onShortcut);
  }, [hidden]);
  return (
    <main class="with-sidebar" hidden={hidden}>
      <Sidebar />
      <div class="workspace">
        <div class="editor" ref={mountEditor} />
        <Toolbar />
        <Results />
      </div>
    </main>
  );
}

function mountEditor(element: HTMLElement | null): void {
  element?.append(editor.view.dom);
}

function onShortcut(event: KeyboardEvent): void {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) void submit(event.shiftKey);
  // The editor uses Escape first, to close its list of completions.
  if (event.key === "Escape" && !event.defaultPrevented) currentRun.value?.cancel?.();
}

function Toolbar() {
  const cancel = currentRun.value?.cancel;
  return (
    <div class="toolbar">
      <button
        type="button"
        class="primary"
        onClick={() => submit(false)}
        title="Runs the selection, or else all the text"
      >
        Run <kbd>{MODIFIER} ↵</kbd>
      </button>
      <button type="button" onClick={() => submit(true)} title={`${MODIFIER}+Shift+Enter`}>
        Explain
      </button>
      <button type="button" onClick={cancel} disabled={!cancel} title="Escape">
        Cancel
      </button>
      <label title="Without it, queries are in the single-stage dialect: no joins, and LIMIT 10 by default">
        <input
          type="checkbox"
          checked={multiStage.value}
          onChange={({ currentTarget }) => {
            multiStage.value = currentTarget.checked;
          }}
        />
        Use Multi-Stage Engine
      </label>
      <label>
        Timeout
        <input
          type="number"
          min="1"
          placeholder="default"
          value={timeoutSeconds.value}
          onInput={({ currentTarget }) => {
            timeoutSeconds.value = currentTarget.value;
          }}
        />
        s
      </label>
      <CopyLink />
    </div>
  );
}

function CopyLink() {
  const [isCopied, setCopied] = useState(false);

  async function copy(): Promise<void> {
    const link = new URL(queryLink({ sql: text.value, multiStage: multiStage.value }), location.href).href;
    // Only pages on HTTPS or loopback have a clipboard.
    if (!isSecureContext) return void prompt("A link to this query:", link);
    await navigator.clipboard.writeText(link);
    setCopied(true);
    setTimeout(() => setCopied(false), COPIED_MS);
  }

  return (
    <button type="button" class="quiet last" onClick={copy}>
      {isCopied ? "Copied" : "Copy link"}
    </button>
  );
}
