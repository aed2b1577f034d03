// Try a question's first variants on the Practice page as a reader would, and return what is wrong.

async ([id, count]) => {
  /* global mlcourseProgress, mlcoursePractice */
  const question = mlcourseProgress.questions().find((each) => each.id === id);
  const card = document.createElement("div");
  document.querySelector(".practice-stage").replaceChildren(card);
  await mlcoursePractice.mount(card, question, 0);
  const [check, reveal, another] = card.querySelectorAll("button");
  const status = card.querySelector("[role=status]");
  const frame = () => new Promise(requestAnimationFrame);
  const faults = new Set();

  function prose(element) {
    const copy = element.cloneNode(true);
    copy.querySelectorAll("code, pre, .math").forEach((part) => part.remove());
    return copy.textContent;
  }

  function inspect(note) {
    for (const formula of card.querySelectorAll(".math")) {
      const broken = !formula.querySelector("mjx-math") || formula.querySelector("mjx-merror, [style*=': red']");
      if (broken) note(`bad mathematics: ${formula.textContent}`);
    }
    for (const { nextSibling, textContent } of card.querySelectorAll(".unbroken")) {
      if (/^[.,;:?)]/.test(nextSibling?.data ?? "")) note(`a line may break after ${textContent}`);
    }
    for (const formula of card.querySelectorAll(".too-wide")) note(`partly hidden: ${formula.textContent}`);
    const raw = prose(card).match(/.{0,30}(\\[a-z([]|\$[^\d]|\*\*|[_^]\{|\]\().{0,30}/);
    if (raw) note(`raw markup: ${raw[0]}`);
    for (const { scrollWidth, clientWidth } of [card, document.documentElement]) {
      if (scrollWidth > clientWidth) note(`${scrollWidth - clientWidth} px too wide`);
    }
  }

  for (const [number, { parts }] of mlcoursePractice.variants[id].slice(0, count).entries()) {
    const note = (fault) => faults.add(`${id}, variant ${number}: ${fault}`);
    const fields = card.querySelectorAll(".question-part");
    const give = (i, answer) => {
      const inputs = fields[i].querySelectorAll("input");
      if (parts[i].options) inputs[answer].checked = true;
      else inputs[0].value = answer;
    };
    reveal.click();
    await Promise.all([...card.querySelectorAll("img")].map((img) => img.decode().catch(() => note("no figure"))));
    await document.fonts.ready;
    for (let wait = 0; wait < 3; wait++) await frame(); // scrolling.js lets wide formulas scroll

    const shown = [...card.querySelectorAll(".question-answer")].map((p) => p.textContent.replace(/^\(.\) /, ""));
    const keys = parts.map((part, i) => (part.options ? part.right : shown[i]));
    keys.forEach((key, i) => give(i, key));
    check.click();
    if (!status.textContent.startsWith("✓")) note(`the key ${keys} gets ${status.textContent}`);
    inspect(note);

    parts.forEach((part, i) => {
      const slips = part.options
        ? part.options.map(([, why], option) => [option, why]).filter(([option]) => option !== part.right)
        : part.slips.map(([low, high, why]) => [((low + high) / 2).toFixed(part.places), why]);
      for (const [answer, why] of slips) {
        give(i, answer);
        check.click();
        const expected = prose(mlcourseProgress.element("span", { innerHTML: why }));
        const told = prose(status);
        if (!told.startsWith("✗") || !told.includes(expected)) note(`${answer} gets ${told}, not ${expected}`);
        inspect(note);
      }
      give(i, keys[i]);
    });

    if (number + 1 < count) another.click();
    while (number + 1 < count && fields[0].isConnected) await frame();
  }
  return [...faults];
};
