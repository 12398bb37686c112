// What the user is writing, and the commands on it.
import { effect, signal, untracked } from "@preact/signals";
import { type Draft, route } from "../common/route.ts";
import { storedSignal } from "../common/stored.ts";
import { Editor } from "./editor.ts";
import { currentRun, startRun } from "./run.ts";

export const RESULT_TABS = ["Rows", "Chart", "Plan"] as const;

export const text = storedSignal(sessionStorage, "sql", "");
export const multiStage = storedSignal(sessionStorage, "multiStage", true);
export const timeoutSeconds = storedSignal(localStorage, "timeoutSeconds", "");
export const resultTab = signal<(typeof RESULT_TABS)[number]>("Rows");

export const editor = new Editor(text.value, (changed) => {
  text.value = changed;
});

export function openDraft(draft: Draft): void {
  location.hash = "#/query";
  editor.replace(draft.sql);
  multiStage.value = draft.multiStage;
}

export function openAndRun(sql: string): void {
  openDraft({ sql, multiStage: true });
  void submit(false);
}

export async function submit(explains: boolean): Promise<void> {
  const chosen = editor.chosenText();
  if (chosen.sql.trim() === "") return;
  if (explains) resultTab.value = "Plan";
  else if (currentRun.value?.request.explains) resultTab.value = "Rows";
  editor.showFailure(undefined);
  await startRun({ ...chosen, explains, multiStage: multiStage.value, timeoutSeconds: Number(timeoutSeconds.value) });
  editor.showFailure(currentRun.value);
}

// A link only fills the editor: whoever follows it decides whether to run it.
effect(() => {
  const { draft } = route.value;
  if (!draft) return;
  // The address would go stale with the first edit, and a reload would then undo that edit.
  history.replaceState(null, "", "#/query");
  untracked(() => openDraft(draft));
});
