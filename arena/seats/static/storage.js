// What this browser remembers. It may refuse to, and the pages work all the same.

function shelf(open) {
  return {
    get(key) {
      try {
        return JSON.parse(open().getItem(`arena ${key}`));
      } catch {
        return null;
      }
    },
    set(key, value) {
      try {
        open().setItem(`arena ${key}`, JSON.stringify(value));
      } catch {
        // Storage is off or full.
      }
    },
  };
}

export const forGood = shelf(() => localStorage);
export const forThisTab = shelf(() => sessionStorage);
