// The exercises' code editor. A page loads it when an exercise comes near the screen.

import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { pythonLanguage } from "@codemirror/lang-python";
import { bracketMatching, indentOnInput, indentUnit, syntaxHighlighting } from "@codemirror/language";
import { EditorView, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";

// Put an editor in a textarea's place, with its text, selection and focus.
window.mlcourseEditor = (textarea, { onChange, onRun }) => {
  const run = () => (onRun(), true);
  const view = new EditorView({
    doc: textarea.value,
    selection: { anchor: textarea.selectionStart, head: textarea.selectionEnd },
    extensions: [
      pythonLanguage,
      syntaxHighlighting(classHighlighter),
      indentUnit.of("    "),
      indentOnInput(),
      bracketMatching(),
      lineNumbers(),
      history(),
      highlightSpecialChars({ addSpecialChars: /[\u00a0\u2009\u202f]/ }),
      // Code that is copied from a web page may be indented with no-break spaces.
      EditorView.clipboardInputFilter.of((text) => text.replaceAll("\u00a0", " ")),
      keymap.of([
        { key: "Shift-Enter", run },
        { key: "Mod-Enter", run },
        indentWithTab,
        ...defaultKeymap,
        ...historyKeymap,
      ]),
      EditorView.contentAttributes.of({ "aria-label": textarea.ariaLabel, tabindex: 0 }),
      EditorView.updateListener.of((update) => update.docChanged && onChange()),
    ],
  });
  // Tab passes through until the reader starts work here, so that the page can be crossed by keys.
  view.setTabFocusMode(true);
  view.dom.addEventListener("focusout", () => view.setTabFocusMode(true));
  view.dom.addEventListener("click", () => view.setTabFocusMode(false));
  view.dom.addEventListener("keydown", (event) => {
    if (!["Tab", "Shift", "Escape"].includes(event.key)) view.setTabFocusMode(false);
    event.stopPropagation(); // the theme would take "/" for search, and arrows to turn the page
  });
  const focused = document.activeElement === textarea;
  textarea.replaceWith(view.dom);
  if (focused) view.focus();
  return {
    get value() {
      return view.state.doc.toString();
    },
    set value(text) {
      view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert: text } });
    },
  };
};
