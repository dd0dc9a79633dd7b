// Light or dark follows the system, until the person picks the other.

const KEY = "yantrik-theme";
const root = document.documentElement;

export function switchTheme() {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const wanted = (root.style.colorScheme || system) === "dark" ? "light" : "dark";
  root.style.colorScheme = wanted === system ? "" : wanted;
  localStorage.setItem(KEY, root.style.colorScheme);
}

root.style.colorScheme = localStorage.getItem(KEY) ?? "";
