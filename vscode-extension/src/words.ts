export function count(number: number, noun: string): string {
  return `${number} ${noun}${number === 1 ? "" : noun.endsWith("h") ? "es" : "s"}`;
}

/** VS Code makes `[text](command:...)` in a message a link, and messages quote the project's own text. */
export function withoutLinks(message: string): string {
  return message.replaceAll("](", "] (");
}
