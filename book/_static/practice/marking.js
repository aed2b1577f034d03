// Mark one part of a question. The page only compares a number with ranges that the build supplies.

(() => {
  const practice = window.mlcoursePractice;
  const within = (value, [low, high]) => low <= value && value <= high;

  function markNumber(part, value) {
    if (within(value, part.range)) return { right: true };
    const notes = [...part.slips.keys()].filter((slip) => within(value, part.slips[slip]));
    if (notes.length) return { right: false, notes };
    const key = (part.range[0] + part.range[1]) / 2;
    if (part.places > 1 && value === Number(key.toFixed(part.places - 1))) {
      return { words: `Give this ${part.precision}.` };
    }
    if (part.unit === "percent" && within(value * 100, part.range)) {
      return { words: "This asks for a percentage. Multiply by 100." };
    }
    if (part.unit === "proportion" && within(value / 100, part.range)) {
      return { words: "If you mean a percentage, type the % sign." };
    }
    const words = within(-value, part.range)
      ? "The size is right, but the sign is wrong."
      : "That is not the answer. Go over your working, or open the solution.";
    return { right: false, words };
  }

  /**
   * Return { right, notes, words }. `right` is undefined where the answer cannot be marked yet, and
   * then nothing is held against the reader. `notes` numbers the option that they chose, or each
   * slip that would give their answer.
   */
  practice.mark = (part, answer) => {
    if (!answer.trim()) return { words: part.options ? "Choose an answer." : "Type an answer." };
    if (part.options) {
      return Number(answer) === part.right ? { right: true } : { right: false, notes: [Number(answer)] };
    }
    try {
      return markNumber(part, practice.readNumber(answer, part.unit));
    } catch (error) {
      return { words: error.message };
    }
  };
})();
