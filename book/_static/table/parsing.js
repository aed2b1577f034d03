// Turn a reader's file, or what they pasted, into rows of text. Python tells what the cells mean.

window.mlcourseParsing = (() => {
  const MOST_BYTES = 10e6;
  const TOO_LARGE = "The page takes at most 10 MB. Use a notebook, as the rest of this page does.";
  const PASTE = "Open it in your spreadsheet, copy the cells and paste them here, or save it as “CSV UTF-8”.";

  async function textOf(file) {
    if (/\.(xls[xmb]?|ods|numbers)$/i.test(file.name)) throw new Error(`That file is a workbook. ${PASTE}`);
    if (file.size > MOST_BYTES) throw new Error(TOO_LARGE);
    const text = await file.text();
    if (text.includes("\ufffd") || text.includes("\0")) throw new Error(`That file is not UTF-8 text. ${PASTE}`);
    return text;
  }

  // How many of the first rows a separator cuts into equally many cells.
  // Papa Parse's own guess takes decimal commas for separators when a title comes first.
  function agreement(text, delimiter) {
    const { data } = window.Papa.parse(text.slice(0, 1e5), { delimiter, preview: 50 });
    const widths = data.map((row) => row.length).filter((width) => width > 1);
    return Math.max(0, ...widths.map((width) => widths.filter((other) => other === width).length));
  }

  function rowsOf(text) {
    if (text.length > MOST_BYTES) throw new Error(TOO_LARGE);
    const lines = text.replace(/\r\n?/g, "\n");
    const separators = ["\t", ";", "|", ","];
    const scores = separators.map((separator) => agreement(lines, separator));
    const best = Math.max(...scores);
    const separator = best ? separators[scores.indexOf(best)] : ",";
    const { data, errors } = window.Papa.parse(lines.replace(/\n$/, ""), { delimiter: separator });
    if (errors.length) throw new Error(`A quotation mark in row ${errors[0].row + 1} is out of place, or never closed.`);
    return { rows: data, separator };
  }

  return { textOf, rowsOf };
})();
