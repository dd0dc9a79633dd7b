// Showing a passage: its matching words, its place and who said it.

import { h } from "../../dom.js";
import { day, lastPart } from "../../format.js";
import { tag } from "../../parts/controls.js";

export const COMPANION = "yantrik:companion";

// In Markdown a line break is only a space, unless a list, a quotation or a table goes on after it.
const SOFT_BREAK = /(?<!\n)\n(?!\s*([-*+>|\n]|\d+[.)]))[ \t]*/g;

export function marked({ pieces, path, is_code: isCode }) {
  const flows = !isCode && /\.(md|markdown)$/i.test(path);
  const plain = (piece) => (flows ? piece.replace(SOFT_BREAK, " ") : piece);
  return pieces.map((piece, place) => (place % 2 ? h("mark", piece) : plain(piece)));
}

const isCompanions = ({ path }) => path.startsWith(`${COMPANION}/`);

/** A transcript's file name says nothing, so a conversation goes by its title or its project. */
export function fileName(passage) {
  const { role, heading, project, path } = passage;
  if (!role) return lastPart(path);
  if (isCompanions(passage)) return "Conversation with the companion";
  return heading || `Conversation in ${lastPart(project ?? path)}`;
}

export const speaker = (passage) =>
  passage.role === "user" ? "You" : isCompanions(passage) ? "Companion" : "Assistant";

/** A heading starts with its file's name, which is shown anyway. */
export const headingOf = (passage) => passage.heading?.split(" > ").slice(1).join(" › ") ?? "";

export const classTag = ({ sensitivity }) =>
  sensitivity !== "ordinary" && tag(sensitivity, "private", "Only minds with this grant see it.");

export function placeOf(passage) {
  const { role, line, page, at } = passage;
  const place = role ? `from ${speaker(passage).toLowerCase()}` : page ? `page ${page}` : line && `line ${line}`;
  const notes = [headingOf(passage), place, day(at)].filter(Boolean);
  return [notes.map((note) => h("bdi", note)), classTag(passage)];
}
