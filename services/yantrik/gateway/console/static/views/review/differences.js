// Marking the words in which two texts differ.

import { h } from "../../dom.js";

const segmenter = new Intl.Segmenter(undefined, { granularity: "word" });
const wordsOf = (text) => [...segmenter.segment(text)];
const folded = ({ segment }) => segment.toLowerCase();

/** Returns `text` with a mark on each run of words that `other` lacks, if the two are alike. */
export function marked(text, other) {
  const [parts, theirs] = [wordsOf(text), new Set(wordsOf(other).map(folded))];
  const isOwn = (part) => part?.isWordLike && !theirs.has(folded(part));
  const words = parts.filter((part) => part.isWordLike);
  if (words.filter(isOwn).length > words.length / 2) return text;
  const runs = [];
  parts.forEach((part, n) => {
    const differs = Boolean(part.isWordLike ? isOwn(part) : isOwn(parts[n - 1]) && isOwn(parts[n + 1]));
    if (runs.at(-1)?.differs !== differs) runs.push({ differs, text: "" });
    runs.at(-1).text += part.segment;
  });
  return runs.map((run) => (run.differs ? h("mark", run.text) : run.text));
}
