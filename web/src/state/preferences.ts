// A browser that blocks storage throws at any use of it. The app then simply forgets.

export function recall(name: string) {
  try {
    return localStorage.getItem(`linnet.${name}`);
  } catch {
    return null;
  }
}

export function remember(name: string, value: string) {
  try {
    localStorage.setItem(`linnet.${name}`, value);
  } catch {}
}
