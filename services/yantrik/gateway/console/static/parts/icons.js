import { svg } from "../dom.js";

const PATHS = {
  memories: "M12 3l9 9-9 9-9-9zM12 9l3 3-3 3-3-3z",
  sources: "M6 3h8l4 4v14H6zM14 3v4h4M9 12h6M9 16h6",
  projects: "M7 8v8M5 6a2 2 0 1 0 4 0 2 2 0 1 0-4 0M5 18a2 2 0 1 0 4 0 2 2 0 1 0-4 0M15 7a2 2 0 1 0 4 0 2 2 0 1 0-4 0M17 9c0 5-10 2-10 7",
  folder: "M3 5h6l2 3h10v11H3z",
  review: "M4 5h6v14H4zM14 5h6v14h-6z",
  minds: "M4 4h6v6H4zM14 4h6v6h-6zM4 14h6v6H4zM14 17h6M17 14v6",
  fixes: "M4 5h16v14H4zM8 10l3 2-3 2M13 15h3",
  brain: "M6 16v-5a6 6 0 0 1 12 0v5l2 2H4zM10 21h4",
  health: "M3 12h4l3-7 4 14 3-7h4",
  chat: "M4 5h16v11H10l-4 4v-4H4z",
  search: "M4 11a7 7 0 1 0 14 0 7 7 0 1 0-14 0M16 16l5 5",
  incognito: "M3 12s3-6 9-6 9 6 9 6-3 6-9 6-9-6-9-6zM5 20L19 4",
  theme: "M4 12a8 8 0 1 0 16 0 8 8 0 1 0-16 0M12 4v16M12 9h7M12 15h7",
  keys: "M3 6h18v12H3zM7 10h.1M12 10h.1M17 10h.1M8 14h8",
  leave: "M10 4H5v16h5M10 12h10M16 8l4 4-4 4",
  close: "M6 6l12 12M18 6L6 18",
  yes: "M5 13l4 4L19 7",
  waiting: "M4 12a8 8 0 1 0 16 0 8 8 0 1 0-16 0M12 8v4l3 2",
};

export const icon = (name) =>
  svg("svg.icon", { viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d: PATHS[name] }));
