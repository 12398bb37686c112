// The SQL editor.
import {
  acceptCompletion,
  autocompletion,
  closeBrackets,
  closeBracketsKeymap,
  insertBracket,
} from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching, syntaxHighlighting } from "@codemirror/language";
import { setDiagnostics } from "@codemirror/lint";
import { drawSelection, EditorView, keymap, lineNumbers, placeholder } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import { completionSources, dialect } from "./completion.ts";
import type { Run } from "./run.ts";

export class Editor {
  readonly view: EditorView;

  constructor(text: string, onChange: (text: string) => void) {
    const extensions = [
      EditorView.cspNonce.of(document.querySelector("link[nonce]" as "link")?.nonce ?? ""),
      EditorView.contentAttributes.of({ "aria-label": "SQL" }),
      EditorView.updateListener.of(({ docChanged, state }) => docChanged && onChange(state.doc.toString())),
      // The view runs the query on Mod-Enter, so that must not add a line.
      keymap.of([
        { key: "Mod-Enter", run: () => true },
        { key: "Tab", run: acceptCompletion },
      ]),
      keymap.of([...closeBracketsKeymap, ...defaultKeymap, ...historyKeymap]),
      EditorView.domEventHandlers({ beforeinput: typeOverSelection }),
      dialect.language,
      syntaxHighlighting(classHighlighter),
      autocompletion({ override: completionSources, icons: false }),
      placeholder("SELECT …"),
      ...[lineNumbers(), history(), drawSelection(), bracketMatching(), closeBrackets()],
    ];
    this.view = new EditorView({ doc: text, extensions });
  }

  /** The selection, or else the whole text. */
  chosenText(): Readonly<{ sql: string; offset: number }> {
    const { state } = this.view;
    const { from, to, empty } = state.selection.main;
    return empty ? { sql: state.doc.toString(), offset: 0 } : { sql: state.sliceDoc(from, to), offset: from };
  }

  /** It can be undone. */
  replace(text: string): void {
    this.view.dispatch({ changes: { from: 0, to: this.view.state.doc.length, insert: text } });
    this.view.dispatch({ selection: { anchor: this.view.state.doc.length } });
    this.showFailure(undefined);
    this.view.focus();
  }

  insert(text: string): void {
    this.view.dispatch(this.view.state.replaceSelection(text));
    this.view.focus();
  }

  /** Underlines the text at fault, unless it has been edited since the query began. */
  showFailure(run: Run | undefined): void {
    const { state } = this.view;
    const { span, message = "" } = run?.failure ?? {};
    const { sql = "", offset = 0 } = run?.request ?? {};
    if (!span || state.sliceDoc(offset, offset + sql.length) !== sql) {
      this.view.dispatch(setDiagnostics(state, []));
      return;
    }
    const [from, to] = [span.start, span.end].map((position) => offset + Math.min(position, sql.length));
    this.view.dispatch(setDiagnostics(state, [{ from, to, message, severity: "error" }]), {
      effects: EditorView.scrollIntoView(from),
    });
  }
}

/** Left to itself, Chromium gives the new text the old text's colour in a style attribute, which the page forbids. */
function typeOverSelection({ inputType, data }: InputEvent, view: EditorView): boolean {
  const { state } = view;
  if (inputType !== "insertText" || !data || state.selection.main.empty) return false;
  view.dispatch(insertBracket(state, data) ?? state.update(state.replaceSelection(data), { userEvent: "input.type" }));
  return true;
}
