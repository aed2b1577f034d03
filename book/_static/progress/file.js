// The Practice page's buttons that save, load and forget the reader's progress.

(() => {
  const progress = window.mlcourseProgress;
  const LARGEST_FILE = 5e6; // a browser stores no more, and the whole book's work is far less
  const root = document.querySelector(".progress-file");
  const [save, load, forget, confirm, keep] = root.querySelectorAll("button");
  const picker = root.querySelector("input");
  const question = root.querySelector(".progress-sure");
  const say = (text) => (root.querySelector("[role=status]").textContent = text);

  async function merge(file) {
    try {
      if (file.size > LARGEST_FILE) throw new Error("is too large to be this book's progress");
      const taken = progress.load(await file.text());
      say(
        taken
          ? `Loaded ${file.name}. Where this browser had newer work, it was kept.`
          : `This browser already has everything in ${file.name}, or newer work.`,
      );
    } catch (error) {
      say(`${file.name} ${error.message}. Nothing was changed.`);
    }
  }

  function ask(open) {
    question.hidden = !open;
    (open ? keep : forget).focus();
  }

  save.addEventListener("click", () => {
    progress.download();
    say("Your progress is among your downloads. Take that file to your other device.");
  });
  load.addEventListener("click", () => picker.click());
  picker.addEventListener("change", async () => {
    if (picker.files.length) await merge(picker.files[0]);
    picker.value = ""; // or choosing the same file again would do nothing
  });
  forget.addEventListener("click", () => ask(true));
  keep.addEventListener("click", () => ask(false));
  confirm.addEventListener("click", () => {
    progress.forget();
    ask(false);
    say("This browser has forgotten your code, your results and your place.");
  });
})();
