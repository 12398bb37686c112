// Loads files that are dropped on the page or chosen, each into a table that the user confirms.
import { signal } from "@preact/signals";
import { useEffect, useRef, useState } from "preact/hooks";
import { tableNameFor } from "../../catalog/file-names.ts";
import { previewOf, refreshCatalog, tables } from "../common/catalog.ts";
import { counted, formatBytes } from "../common/format.ts";
import { Notice } from "../common/parts.tsx";
import { callController, messageOf } from "../common/session.ts";
import { openAndRun } from "../query/workspace.ts";

type Receipt = Readonly<{ numRows: number; notes?: readonly string[] }>;

const waiting = signal<readonly File[]>([]);
const isDragging = signal(false);

export function LoadButton() {
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      <button type="button" onClick={() => input.current?.click()}>
        Load a file…
      </button>
      <input
        type="file"
        multiple
        hidden
        ref={input}
        onChange={({ currentTarget }) => {
          enqueue(currentTarget.files);
          currentTarget.value = "";
        }}
      />
    </>
  );
}

export function Uploads() {
  useEffect(() => {
    const events = ["dragover", "dragleave", "drop"] as const;
    // Captured, or the editor would take a dropped file as text.
    for (const name of events) addEventListener(name, onDrag, true);
    return () => {
      for (const name of events) removeEventListener(name, onDrag, true);
    };
  }, []);
  const [file] = waiting.value;
  return (
    <>
      {isDragging.value && <div class="drop-target">Drop to load into a table</div>}
      {file && <UploadDialog key={file} file={file} />}
    </>
  );
}

function onDrag(event: DragEvent): void {
  if (!event.dataTransfer?.types.includes("Files")) return;
  event.preventDefault();
  event.stopPropagation();
  isDragging.value = event.type === "dragover";
  if (event.type === "drop") enqueue(event.dataTransfer.files);
}

function enqueue(files: FileList | null): void {
  waiting.value = [...waiting.value, ...(files ?? [])];
}

function UploadDialog({ file }: Readonly<{ file: File }>) {
  const dialog = useRef<HTMLDialogElement>(null);
  const [stop] = useState(() => new AbortController());
  const [table, setTable] = useState(tableNameFor(file.name));
  const [state, setState] = useState<{ isLoading?: boolean; receipt?: Receipt; problem?: string }>({});
  useEffect(() => dialog.current?.showModal(), []);
  const exists = tables.value?.some(({ name }) => name === table) ?? false;
  const close = () => dialog.current?.close();

  async function submit(event: SubmitEvent): Promise<void> {
    event.preventDefault();
    if (state.receipt) {
      close();
      return openAndRun(previewOf(table));
    }
    setState({ isLoading: true });
    const fields = new URLSearchParams({ tableNameWithType: table, fileName: file.name, createTable: String(!exists) });
    try {
      setState({
        receipt: await callController(`ingestFromFile?${fields}`, { method: "POST", body: file, signal: stop.signal }),
      });
    } catch (error) {
      setState({ problem: messageOf(error) });
    }
    await refreshCatalog();
  }

  function onClose(): void {
    stop.abort();
    waiting.value = waiting.value.slice(1);
  }

  const action = exists ? "Add rows" : "Create table";
  return (
    <dialog ref={dialog} onClose={onClose} aria-label="Load a file">
      <form class="card" onSubmit={submit}>
        <h2>
          {file.name} <small>{formatBytes(file.size)}</small>
        </h2>
        {state.receipt ? (
          <output>
            Loaded {counted(state.receipt.numRows, "row")} into {table}. {state.receipt.notes?.join(" ")}
          </output>
        ) : (
          <label>
            Table
            <input
              required
              value={table}
              disabled={state.isLoading}
              onInput={({ currentTarget }) => setTable(currentTarget.value)}
            />
            <small>
              {exists ? "It exists, so the file's rows are added to it." : "Its schema is inferred from the file."}
            </small>
          </label>
        )}
        {state.problem && <Notice tone="error">{state.problem}</Notice>}
        <div class="actions">
          <button type="button" onClick={close}>
            {state.receipt ? "Close" : "Cancel"}
          </button>
          <button type="submit" class="primary" disabled={state.isLoading}>
            {state.receipt ? "Preview rows" : state.isLoading ? "Loading…" : action}
          </button>
        </div>
      </form>
    </dialog>
  );
}
