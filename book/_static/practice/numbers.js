// Read a number as people type it.

window.mlcoursePractice = { variants: {} };

(() => {
  const HOW = "Type one number, such as 0.25, 1/4 or 2.5e-3.";
  // Each way of writing digits, with the signs in it that only group thousands.
  const FORMS = [
    [/^(\d+[.,]?\d*|[.,]\d+)$/, / /g],
    [/^[1-9]\d{0,2}(,\d{3})+(\.\d*)?$/, /,/g],
    [/^[1-9]\d{0,2}(\.\d{3})+(,\d*)?$/, /\./g],
    [/^[1-9]\d{0,2}([ ']\d{3})+([.,]\d*)?$/, /[ ']/g],
  ];

  function decimal(text) {
    const [, sign, digits, power = "0"] = text.match(/^([-+]?) ?(.*?)(?: ?(?:e|[x×*] ?10\^\(?)([-+]?\d+)\)?)?$/i);
    if (/^[1-9]\d{0,2},\d{3}$/.test(digits)) {
      const [whole, fraction] = ["", "."].map((point) => digits.replace(",", point));
      throw new RangeError(`Does ${digits} mean ${whole} or ${fraction}? Type the one that you mean.`);
    }
    const grouping = FORMS.find(([form]) => form.test(digits))?.[1];
    return grouping ? Number(`${sign}${digits.replace(grouping, "").replace(",", ".")}e${power}`) : NaN;
  }

  /** Return the value typed for a part with this unit, or throw a RangeError that says what to do. */
  window.mlcoursePractice.readNumber = (typed, unit) => {
    if (typed.length > 40) throw new RangeError(HOW);
    const text = typed.replace(/[−\p{Pd}]/gu, "-").replace(/\s+/g, " ").replace(/^ ?[=≈]/, "").trim();
    const percent = text.endsWith("%");
    const [top, bottom = 1, extra] = text.replace(/ ?%$/, "").split(/ ?\/ ?/).map(decimal);
    const value = top / bottom;
    if (!Number.isFinite(value) || extra !== undefined) throw new RangeError(HOW);
    if (percent && !unit) throw new RangeError("This answer is not a percentage. Type a plain number.");
    const isFraction = text.includes("/") && !percent;
    const scale = unit === "percent" && isFraction ? 100 : unit === "proportion" && percent ? 0.01 : 1;
    return Number((value * scale).toPrecision(14)); // so that 7% is 0.07 exactly
  };
})();
